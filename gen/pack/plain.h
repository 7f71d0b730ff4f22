/* The start of the big string, where entries are stored as they stand, each distinct one once. */
#ifndef GEN_PACK_PLAIN_H
#define GEN_PACK_PLAIN_H

#include "catalog.h"
#include "pack/lists.h"
#include "pack/pool.h"

struct plain {
    struct bytes *string;
    struct pool entries;
    struct numbers offsets; /* by entry */
    struct bytes profile;
    uint32_t recent[PMT_FIELD_COUNT]; /* the offset of each field's last text */
};

/* Each returns the entry's offset. The first entry must be the empty one. */
uint32_t plain_add(struct plain *plain, const void *bytes, size_t length);

/* Lists the fields that are neither compressed nor kept elsewhere. */
uint32_t plain_add_profile(struct plain *plain, const struct catalog_record *record);

void plain_free(struct plain *plain);

#endif
