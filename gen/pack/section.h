/* An image's sections while they are filled, and the image that they make. */
#ifndef GEN_PACK_SECTION_H
#define GEN_PACK_SECTION_H

#include "core/image_format.h"
#include "pack/lists.h"

typedef uint64_t section_row[PMT_COLUMNS];

/* It holds rows or bytes, never both. A zeroed section is empty. */
struct section {
    section_row *rows;
    size_t row_count;
    size_t capacity;
    struct bytes bytes;
    uint32_t parameter;
};

/* The width of a column whose largest value this is. */
static inline unsigned section_bits(uint64_t value)
{
    return value ? 64 - (unsigned)__builtin_clzll(value) : 0;
}

/* A zeroed row, valid until the next is added. */
uint64_t *section_add_row(struct section *section) __attribute__((returns_nonnull));

/* Packs each column as narrowly as its values allow, and frees the sections. */
struct bytes sections_join(struct section sections[PMT_SECTION_COUNT]);

#endif
