/* Numbers distinct strings of bytes in the order in which they come. A zeroed pool is empty. */
#ifndef GEN_PACK_POOL_H
#define GEN_PACK_POOL_H

#include "arena.h"
#include "map.h"

struct pool_item {
    const char *bytes; /* a NUL follows */
    uint32_t length;
    uint32_t uses; /* how often it was added */
    uint32_t number;
};

struct pool {
    struct pool_item **items;
    size_t count;
    size_t capacity;
    struct map map;
    struct arena arena;
};

/* Copies the bytes if they are new, and gives their number. */
uint32_t pool_add(struct pool *pool, const void *bytes, size_t length);

void pool_free(struct pool *pool);

#endif
