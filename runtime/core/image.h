/* An open image, and bounds-checked access to its sections. Whatever lies out of bounds reads as
 * zero, so a damaged image gives wrong answers and nothing worse. */
#ifndef PMT_CORE_IMAGE_H
#define PMT_CORE_IMAGE_H

#include "core/db.h"
#include "core/image_format.h"
#include "core/limits.h"

struct pmt_section {
    const unsigned char *bytes;
    uint32_t size; /* without the padding */
    uint32_t rows;
    uint32_t row_size;
    uint32_t parameter;
    uint32_t column_starts[PMT_COLUMNS];
    uint64_t column_masks[PMT_COLUMNS];
};

struct pmutab_db {
    struct pmt_section sections[PMT_SECTION_COUNT];
    const unsigned char *image;
    size_t size;
    void (*release)(const void *image, size_t size); /* NULL if the bytes are the caller's */
};

/* Checks the header and directory, and fills in a db that owns nothing. */
pmutab_status pmt_image_open(pmutab_db *db, const void *image, size_t size, pmutab_error *error);

/* The first 64 bits of a row. */
static inline uint64_t pmt_row(const pmutab_db *db, enum pmt_section_id id, uint64_t row)
{
    const struct pmt_section *section = &db->sections[id];
    if (__builtin_expect(row >= section->rows, 0))
        return 0;
    return pmt_load64(section->bytes + row * section->row_size);
}

/* Takes from pmt_row a column that opening has found to lie within those bits. */
static inline uint64_t pmt_column(const pmutab_db *db, enum pmt_section_id id, uint64_t bits,
                                  int column)
{
    const struct pmt_section *section = &db->sections[id];
    return (column ? bits >> section->column_starts[column] : bits) & section->column_masks[column];
}

static inline uint64_t pmt_cell(const pmutab_db *db, enum pmt_section_id id, uint64_t row,
                                int column)
{
    const struct pmt_section *section = &db->sections[id];
    if (__builtin_expect(row >= section->rows, 0))
        return 0;
    uint32_t bit = column ? section->column_starts[column] : 0;
    return pmt_load64(section->bytes + row * section->row_size + bit / 8) >> bit % 8 &
           section->column_masks[column];
}

/* A place in the big string. PMT_SECTION_PADDING bytes from it may be read. */
static inline const unsigned char *pmt_string_bytes(const pmutab_db *db, uint64_t offset)
{
    const struct pmt_section *string = &db->sections[PMT_SECTION_STRING];
    return string->bytes + (offset < string->size ? offset : string->size);
}

static inline const char *pmt_string_at(const pmutab_db *db, uint64_t offset)
{
    return (const char *)pmt_string_bytes(db, offset);
}

static inline uint32_t pmt_string_offset(const pmutab_db *db, const unsigned char *at)
{
    return (uint32_t)(at - db->sections[PMT_SECTION_STRING].bytes);
}

#endif
