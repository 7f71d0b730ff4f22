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
    uint32_t row_bits;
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

static inline uint64_t pmt_cell(const pmutab_db *db, enum pmt_section_id id, uint64_t row,
                                int column)
{
    const struct pmt_section *section = &db->sections[id];
    if (__builtin_expect(row >= section->rows, 0))
        return 0;
    uint64_t bit = row * section->row_bits + section->column_starts[column];
    return pmt_load64(section->bytes + bit / 8) >> bit % 8 & section->column_masks[column];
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

/* Decodes the number at *at and moves past it. It reads at most 10 bytes, and does not move from a
 * NUL; the padding therefore stops any reader that starts inside the section. */
static inline uint64_t pmt_read_number(const unsigned char **at, uint32_t one_byte_codes)
{
    const unsigned char *bytes = *at;
    uint32_t lead = bytes[0] - 1U;
    if (__builtin_expect(lead < PMT_SHORT_LEADS, 1)) {
        uint32_t is_pair = lead >= one_byte_codes;
        uint32_t extra = (lead - one_byte_codes) * (PMT_RADIX - 1) + bytes[1] - 1U;
        *at += 1 + is_pair;
        return lead + (extra & (0U - is_pair));
    }
    if (!bytes[0])
        return 0;
    uint32_t digits = lead - PMT_SHORT_LEADS + 2;
    uint64_t value = 0;
    for (uint32_t place = 1; place <= digits; place++)
        value = value * PMT_RADIX + bytes[place] - 1U;
    *at += 1 + digits;
    return value + pmt_short_codes(one_byte_codes);
}

/* What pmutab_record.opaque holds. A mapfile row uses CLASS for its row number. */
enum {
    PMT_AT_NAME,   /* offset of the name's entry */
    PMT_AT_NEXT,   /* offset after this variant's head */
    PMT_AT_VALUES, /* offset of the values of its encoding */
    PMT_AT_CLASS,
    PMT_AT_TABLE, /* the table, and above 16 bits the kind */
    PMT_AT_BLOCK, /* while stepping through a table */
};

enum {
    PMT_KIND_SHIFT = 16
};

static inline pmutab_record pmt_map_row(const pmutab_db *db, uint32_t row)
{
    pmutab_record record = {db, {0}};
    uint16_t table = (uint16_t)pmt_cell(db, PMT_SECTION_MAP_ROWS, row, PMT_ROW_TABLE);
    record.opaque[PMT_AT_CLASS] = row;
    record.opaque[PMT_AT_TABLE] = table | (uint32_t)PMUTAB_KIND_MAP_ROW << PMT_KIND_SHIFT;
    return record;
}

/* Reads the variant whose head is at opaque[PMT_AT_NEXT] into the record. */
static inline void pmt_read_variant(pmutab_record *record)
{
    const pmutab_db *db = record->db;
    const unsigned char *at = pmt_string_bytes(db, record->opaque[PMT_AT_NEXT]);
    uint32_t row = UINT32_MAX;
    if (*at)
        row = (uint32_t)pmt_read_number(&at, db->sections[PMT_SECTION_CLASSES].parameter);
    uint64_t values = pmt_cell(db, PMT_SECTION_CLASSES, row, PMT_CLASS_VALUES);
    if (values)
        record->opaque[PMT_AT_VALUES] = pmt_string_offset(db, at);
    for (; values && *at; values--)
        pmt_read_number(&at, PMT_VALUE_ONE_BYTE_CODES);
    record->opaque[PMT_AT_CLASS] = row;
    record->opaque[PMT_AT_NEXT] = pmt_string_offset(db, at);
}

static inline uint64_t pmt_class_cell(const pmutab_record *record, int column)
{
    return pmt_cell(record->db, PMT_SECTION_CLASSES, record->opaque[PMT_AT_CLASS], column);
}

static inline bool pmt_is_last_variant(const pmutab_record *record)
{
    return record->opaque[PMT_AT_CLASS] >= record->db->sections[PMT_SECTION_CLASSES].rows ||
           pmt_class_cell(record, PMT_CLASS_LAST);
}

/* The offset after the entry, or rest of an entry, at `offset`. */
static inline uint32_t pmt_after_entry(const pmutab_db *db, uint32_t offset)
{
    const unsigned char *entry = pmt_string_bytes(db, offset);
    return pmt_string_offset(db, entry) + (uint32_t)strlen((const char *)entry) + 1;
}

/* The offset of the name that follows the one at `name`. */
uint32_t pmt_after_name(const pmutab_db *db, uint32_t name);

/* Room for a name and for the wide copies that build it. */
enum {
    PMT_NAME_BUFFER = PMT_NAME_MAX + 1 + PMT_SECTION_PADDING
};

/* Decompresses the name at *offset and moves past it. Returns its length, or 0 if it is damaged. */
size_t pmt_expand_name(const pmutab_db *db, uint32_t *offset, char name[PMT_NAME_BUFFER]);

/* Each returns the field's length, or SIZE_MAX if it is damaged. */
size_t pmt_expand_text(const pmutab_record *record, pmutab_field field, char *buffer, size_t size);
size_t pmt_expand_encoding(const pmutab_record *record, char *buffer, size_t size);

#endif
