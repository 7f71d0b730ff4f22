#include "pack/pool.h"

#include "memory.h"

#include <stdlib.h>

uint32_t pool_add(struct pool *pool, const void *bytes, size_t length)
{
    struct map_key key = map_key(length ? bytes : "", length);
    struct pool_item *item = map_get(&pool->map, key);
    if (!item) {
        item = arena_alloc(&pool->arena, sizeof *item);
        key.bytes = arena_text(&pool->arena, key.bytes, length);
        *item = (struct pool_item){key.bytes, key.length, 0, (uint32_t)pool->count};
        *map_slot(&pool->map, key) = item;
        pool->items =
            must_reserve(pool->items, &pool->capacity, pool->count + 1, sizeof(struct pool_item *));
        pool->items[pool->count++] = item;
    }
    item->uses++;
    return item->number;
}

void pool_free(struct pool *pool)
{
    free(pool->items);
    map_free(&pool->map);
    arena_free(&pool->arena);
    *pool = (struct pool){0};
}
