/* Finding tables and records, and stepping through them. */
#include "core/image.h"
#include "core/text.h"

int pmutab_db_table_count(const pmutab_db *db)
{
    return (int)db->sections[PMT_SECTION_TABLES].rows;
}

const char *pmutab_db_table_name(const pmutab_db *db, int table)
{
    if (table < 0 || table >= pmutab_db_table_count(db))
        return NULL;
    return pmt_string_at(db, pmt_cell(db, PMT_SECTION_TABLES, (uint64_t)table, PMT_TABLE_NAME));
}

int pmutab_db_find_table(const pmutab_db *db, const char *name)
{
    int low = 0;
    int high = pmutab_db_table_count(db);
    while (low < high) {
        int middle = low + (high - low) / 2;
        uint64_t offset = pmt_cell(db, PMT_SECTION_TABLES, (uint64_t)middle, PMT_TABLE_NAME);
        int order = strcmp(name, pmt_string_at(db, offset));
        if (order == 0)
            return middle;
        if (order < 0)
            high = middle;
        else
            low = middle + 1;
    }
    return -1;
}

static inline bool has_names(const pmutab_db *db, int table, pmutab_kind kind)
{
    return (uint32_t)table < db->sections[PMT_SECTION_TABLES].rows &&
           (uint32_t)kind < PMT_NAMED_KINDS;
}

/* The row of RANGES that holds a table's names of one kind. */
static inline uint64_t range_of(const pmutab_db *db, int table, pmutab_kind kind)
{
    uint64_t shelf = pmt_cell(db, PMT_SECTION_TABLES, (uint64_t)table, PMT_TABLE_SHELF);
    return shelf * db->sections[PMT_SECTION_RANGES].parameter + (uint64_t)kind;
}

static inline uint64_t table_mask(const pmutab_db *db, int table)
{
    return (uint64_t)1 << pmt_cell(db, PMT_SECTION_TABLES, (uint64_t)table, PMT_TABLE_BIT) % 64;
}

/* A row number from another section, kept within the section that it refers to. */
static inline uint32_t clamp_row(const pmutab_db *db, enum pmt_section_id id, uint64_t row)
{
    return row < db->sections[id].rows ? (uint32_t)row : db->sections[id].rows;
}

static inline bool is_on_pmu(const pmutab_record *record, const char *pmu)
{
    return !pmu || strcmp(pmt_record_plain(record, PMUTAB_FIELD_PMU), pmu) == 0;
}

/* Reads heads until one belongs to the table and PMU. */
static inline bool seek_variant(pmutab_record *record, uint64_t mask, const char *pmu)
{
    do {
        pmt_read_variant(record);
        uint64_t set = pmt_class_cell(record, PMT_CLASS_SET);
        if (pmt_cell(record->db, PMT_SECTION_SETS, set, PMT_SET_TABLES) & mask &&
            is_on_pmu(record, pmu))
            return true;
    } while (!pmt_is_last_variant(record));
    return false;
}

static inline pmutab_record record_in(const pmutab_db *db, int table, pmutab_kind kind)
{
    pmutab_record record = {db, {0}};
    record.opaque[PMT_AT_TABLE] = (uint32_t)table | (uint32_t)kind << PMT_KIND_SHIFT;
    return record;
}

/* The first index row of a bucket whose fingerprint is not below the wanted one. */
static inline uint32_t search_bucket(const pmutab_db *db, uint32_t low, uint32_t end,
                                     uint32_t fingerprint)
{
    for (uint32_t count = end - low; count > 1;) {
        uint32_t half = count / 2;
        uint64_t found = pmt_cell(db, PMT_SECTION_INDEX, low + half - 1, PMT_INDEX_FINGERPRINT);
        low += half & (0U - (found < fingerprint));
        count -= half;
    }
    return low;
}

/* With `exact`, a name in the same letter case wins over the first in any. */
static bool find_name(const pmutab_db *db, int table, pmutab_kind kind, const char *pmu,
                      const char *name, size_t length, bool exact, pmutab_record *result)
{
    if (!has_names(db, table, kind) || length == 0 || length > PMT_NAME_MAX)
        return false;
    uint64_t range = range_of(db, table, kind);
    uint32_t first = (uint32_t)pmt_cell(db, PMT_SECTION_RANGES, range, PMT_RANGE_BUCKET);
    uint32_t after = (uint32_t)pmt_cell(db, PMT_SECTION_RANGES, range + 1, PMT_RANGE_BUCKET);
    if (first >= after)
        return false;

    uint64_t hash = pmt_name_hash(name, length);
    uint64_t bucket = first + pmt_hash_bucket(hash, after - first);
    uint32_t fingerprint = pmt_hash_fingerprint(hash, db->sections[PMT_SECTION_INDEX].parameter);
    uint64_t row = pmt_cell(db, PMT_SECTION_BUCKETS, bucket, PMT_BUCKET_START);
    uint32_t end = clamp_row(db, PMT_SECTION_INDEX,
                             pmt_cell(db, PMT_SECTION_BUCKETS, bucket + 1, PMT_BUCKET_START));
    if (row >= end)
        return false;

    bool found = false;
    for (row = search_bucket(db, (uint32_t)row, end, fingerprint);
         row < end && pmt_cell(db, PMT_SECTION_INDEX, row, PMT_INDEX_FINGERPRINT) == fingerprint;
         row++) {
        char stored[PMT_NAME_BUFFER];
        pmutab_record record = record_in(db, table, kind);
        uint32_t offset = (uint32_t)pmt_cell(db, PMT_SECTION_INDEX, row, PMT_INDEX_OFFSET);
        record.opaque[PMT_AT_NAME] = offset;
        if (pmt_expand_name(db, &offset, stored) != length)
            continue;
        bool same = memcmp(stored, name, length) == 0;
        if (!same && (found || pmt_ncasecmp(stored, name, length) != 0))
            continue;
        record.opaque[PMT_AT_NEXT] = offset;
        if (!seek_variant(&record, table_mask(db, table), pmu))
            continue;
        *result = record;
        if (same || !exact)
            return true;
        found = true;
    }
    return found;
}

bool pmutab_db_find(const pmutab_db *db, int table, pmutab_kind kind, const char *pmu,
                    const char *name, pmutab_record *record)
{
    /* Events are stored in lower case, so no two of them differ by case alone. */
    return find_name(db, table, kind, pmu, name, strlen(name), kind != PMUTAB_KIND_EVENT, record);
}

bool pmt_db_find_first(const pmutab_db *db, int table, pmutab_kind kind, const char *name,
                       size_t length, pmutab_record *record)
{
    return find_name(db, table, kind, NULL, name, length, false, record);
}

static uint32_t block_offset(const pmutab_db *db, uint64_t block)
{
    uint64_t offset = pmt_cell(db, PMT_SECTION_BLOCKS, block, PMT_BLOCK_OFFSET);
    return pmt_string_offset(db, pmt_string_bytes(db, offset));
}

static uint32_t range_block(const pmutab_db *db, uint64_t range)
{
    return clamp_row(db, PMT_SECTION_BLOCKS,
                     pmt_cell(db, PMT_SECTION_RANGES, range, PMT_RANGE_BLOCK));
}

/* Orders the start of the stored name at `offset` against some text, in any case. */
static int compare_name(const pmutab_db *db, uint32_t offset, const char *text, size_t length)
{
    char name[PMT_NAME_BUFFER];
    pmt_expand_name(db, &offset, name);
    return pmt_ncasecmp(name, text, length);
}

/* Moves to the first variant, of the name at `offset`, that belongs to the table and PMU. */
static bool enter_name(pmutab_record *record, uint32_t offset, uint64_t mask, const char *pmu)
{
    record->opaque[PMT_AT_NAME] = offset;
    record->opaque[PMT_AT_NEXT] = pmt_after_entry(record->db, offset);
    return seek_variant(record, mask, pmu);
}

bool pmt_record_next_namesake(pmutab_record *record)
{
    const pmutab_db *db = record->db;
    int table = pmt_record_table(record);
    pmutab_kind kind = pmutab_record_kind(record);
    uint64_t mask = table_mask(db, table);
    pmutab_record next = *record;
    bool found = !pmt_is_last_variant(&next) && seek_variant(&next, mask, NULL);
    if (!found && kind != PMUTAB_KIND_EVENT) {
        char name[PMT_NAME_BUFFER];
        uint32_t offset = record->opaque[PMT_AT_NAME];
        uint32_t end = block_offset(db, range_block(db, range_of(db, table, kind) + 1));
        size_t length = pmt_expand_name(db, &offset, name);
        while (!found && (offset = pmt_after_name(db, next.opaque[PMT_AT_NAME])) < end &&
               compare_name(db, offset, name, length + 1) == 0)
            found = enter_name(&next, offset, mask, NULL);
    }
    if (found)
        *record = next;
    return found;
}

/* The last block that starts before every name with the prefix. */
static uint32_t search_blocks(const pmutab_db *db, uint32_t low, uint32_t high, const char *prefix,
                              size_t length)
{
    while (low + 1 < high) {
        uint32_t middle = low + (high - low) / 2;
        if (compare_name(db, block_offset(db, middle), prefix, length) < 0)
            low = middle;
        else
            high = middle;
    }
    return low;
}

static bool next_named(const pmutab_db *db, int table, pmutab_kind kind, const char *pmu,
                       const char *prefix, pmutab_record *record)
{
    uint64_t range = range_of(db, table, kind);
    uint64_t mask = table_mask(db, table);
    uint32_t end = range_block(db, range + 1);
    size_t length = strlen(prefix);
    uint32_t block = record->opaque[PMT_AT_BLOCK];
    uint32_t offset = 0;
    if (!record->db) {
        *record = record_in(db, table, kind);
        block = range_block(db, range);
        block = length ? search_blocks(db, block, end, prefix, length) : block;
    } else if (!pmt_is_last_variant(record) && seek_variant(record, mask, pmu)) {
        return true;
    } else {
        offset = pmt_after_name(db, record->opaque[PMT_AT_NAME]);
    }

    for (; block < end; block++) {
        if (!(pmt_cell(db, PMT_SECTION_BLOCKS, block, PMT_BLOCK_TABLES) & mask))
            continue;
        /* Never moving back keeps the walk linear, even if the blocks are damaged. */
        uint32_t start = block_offset(db, block);
        uint32_t stop = block_offset(db, block + 1);
        for (offset = offset > start ? offset : start; offset < stop;
             offset = pmt_after_name(db, offset)) {
            int order = length ? compare_name(db, offset, prefix, length) : 0;
            if (order > 0)
                return false;
            if (order == 0 && enter_name(record, offset, mask, pmu)) {
                record->opaque[PMT_AT_BLOCK] = block;
                return true;
            }
        }
    }
    return false;
}

static bool next_map_row(const pmutab_db *db, int table, const char *prefix, pmutab_record *record)
{
    uint32_t row = record->db ? record->opaque[PMT_AT_CLASS] + 1 : 0;
    for (; row < db->sections[PMT_SECTION_MAP_ROWS].rows; row++) {
        *record = pmt_map_row(db, row);
        const char *pattern = pmt_record_plain(record, PMUTAB_FIELD_NAME);
        if ((table == -1 || table == pmt_record_table(record)) &&
            pmt_ncasecmp(pattern, prefix, strlen(prefix)) == 0)
            return true;
    }
    return false;
}

bool pmutab_db_next(const pmutab_db *db, int table, pmutab_kind kind, const char *pmu,
                    const char *prefix, pmutab_record *record)
{
    pmutab_record next = *record;
    bool found = false;
    if (next.db && next.db != db)
        return false;
    if (kind == PMUTAB_KIND_MAP_ROW)
        found = next_map_row(db, table, prefix ? prefix : "", &next);
    else if (has_names(db, table, kind))
        found = next_named(db, table, kind, pmu, prefix ? prefix : "", &next);
    if (found)
        *record = next;
    return found;
}
