/* Reading the fields of a record. */
#include "core/image.h"
#include "core/text.h"

#include <stdlib.h>

pmutab_kind pmutab_record_kind(const pmutab_record *record)
{
    return (pmutab_kind)(record->opaque[PMT_AT_TABLE] >> PMT_KIND_SHIFT);
}

int pmt_record_table(const pmutab_record *record)
{
    return (int)(record->opaque[PMT_AT_TABLE] & ((1U << PMT_KIND_SHIFT) - 1));
}

const char *pmt_record_plain(const pmutab_record *record, pmutab_field field)
{
    const pmutab_db *db = record->db;
    if (field == PMUTAB_FIELD_TABLE)
        return pmt_string_at(db, pmt_cell(db, PMT_SECTION_TABLES,
                                          (uint64_t)pmt_record_table(record), PMT_TABLE_NAME));
    uint64_t profile =
        pmutab_record_kind(record) == PMUTAB_KIND_MAP_ROW
            ? pmt_cell(db, PMT_SECTION_MAP_ROWS, record->opaque[PMT_AT_CLASS], PMT_ROW_PROFILE)
            : pmt_class_cell(record, PMT_CLASS_PROFILE);
    /* Fields ascend, which also bounds the walk in a damaged image. */
    const unsigned char *at = pmt_string_bytes(db, profile);
    for (unsigned previous = 0; *at > previous && *at - 1U <= (unsigned)field;) {
        previous = *at++;
        uint64_t offset = pmt_read_number(&at, 0);
        if (previous - 1U == (unsigned)field)
            return pmt_string_at(db, offset);
    }
    return "";
}

size_t pmutab_record_text(const pmutab_record *record, pmutab_field field, char *buffer,
                          size_t size)
{
    if (!record->db)
        return pmt_copy_text(buffer, size, "", 0);
    size_t length = 0;
    bool is_row = pmutab_record_kind(record) == PMUTAB_KIND_MAP_ROW;
    if (field == PMUTAB_FIELD_ENCODING && !is_row) {
        length = pmt_expand_encoding(record, buffer, size);
    } else if (field == PMUTAB_FIELD_NAME && !is_row) {
        char name[PMT_NAME_BUFFER];
        uint32_t offset = record->opaque[PMT_AT_NAME];
        length = pmt_copy_text(buffer, size, name, pmt_expand_name(record->db, &offset, name));
    } else if (pmt_text_place(field) >= 0 && !is_row) {
        length = pmt_expand_text(record, field, buffer, size);
    } else {
        const char *text = pmt_record_plain(record, field);
        length = pmt_copy_text(buffer, size, text, strnlen(text, PMT_TEXT_MAX));
    }
    return length == SIZE_MAX ? pmt_copy_text(buffer, size, "", 0) : length;
}

char *pmt_record_dup(const pmutab_record *record, pmutab_field field)
{
    char most[1024];
    size_t length = pmutab_record_text(record, field, most, sizeof most);
    char *copy = (char *)malloc(length + 1);
    if (copy && length < sizeof most)
        memcpy(copy, most, length + 1);
    else if (copy)
        pmutab_record_text(record, field, copy, length + 1);
    return copy;
}
