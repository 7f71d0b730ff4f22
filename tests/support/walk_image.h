/* Makes every kind of call on an image that may be damaged, and checks what must hold even then. */
#ifndef TESTS_WALK_IMAGE_H
#define TESTS_WALK_IMAGE_H

#include "check.h"
#include "core/db.h"

static inline void walk_record(const pmutab_record *record)
{
    for (int field = 0; field <= PMT_FIELD_COUNT; field++) {
        char text[48];
        size_t length = pmutab_record_text(record, (pmutab_field)field, text, sizeof text);
        CHECK(strlen(text) <= length && strlen(text) < sizeof text);
    }
}

static inline void walk_kind(const pmutab_db *db, int table, pmutab_kind kind, const char *prefix)
{
    pmutab_record record = {0};
    for (int left = 40; left && pmutab_db_next(db, table, kind, NULL, prefix, &record); left--) {
        char name[256];
        pmutab_record found;
        walk_record(&record);
        size_t length = pmutab_record_text(&record, PMUTAB_FIELD_NAME, name, sizeof name);
        if (pmutab_db_find(db, table, kind, "default_core", name, &found))
            walk_record(&found);
        if (length < sizeof name && pmt_db_find_first(db, table, kind, name, length, &found))
            while (pmt_record_next_namesake(&found))
                CHECK_NUMBER(pmt_record_table(&found), table);
    }
}

/* Returns what opening or else verifying says. */
static inline pmutab_status walk_image(const void *image, size_t size)
{
    static const char *const cpus[][2] = {
        {"x86", "GenuineIntel-6-55-4"}, {"arm64", "0x00000000413fd0c1"}, {"acme", "anvil-12"}};
    pmutab_error error = {0};
    pmutab_db *db = pmutab_db_open_memory(image, size, &error);
    if (!db) {
        CHECK(error.status != PMUTAB_OK && error.message[0]);
        return error.status;
    }
    for (int table = 0; table < pmutab_db_table_count(db) && table < 8; table++) {
        CHECK(pmutab_db_find_table(db, pmutab_db_table_name(db, table)) <
              pmutab_db_table_count(db));
        for (int kind = 0; kind <= PMUTAB_KIND_MAP_ROW; kind++) {
            walk_kind(db, table, (pmutab_kind)kind, NULL);
            walk_kind(db, table, (pmutab_kind)kind, "l2");
        }
    }
    for (size_t at = 0; at < sizeof cpus / sizeof *cpus; at++) {
        int table = -1;
        if (pmutab_db_match_cpuid(db, cpus[at][0], cpus[at][1], &table, NULL, NULL) == PMUTAB_OK)
            CHECK(pmutab_db_table_name(db, table));
    }
    pmutab_status status = pmutab_db_verify(db, &error);
    pmutab_db_close(db);
    return status;
}

#endif
