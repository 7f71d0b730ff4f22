#include "tables.h"

#include "timing.h"

#include <string.h>

static const char core_pmu[] = "default_core";

pmutab_db *tables_open(const char *path)
{
    pmutab_error error;
    pmutab_db *db = pmutab_db_open_file(path, &error);
    if (!db)
        bench_fail("%s", error.message);
    return db;
}

int tables_match(const pmutab_db *db, const char *cpuid)
{
    int table = -1;
    pmutab_error error;
    if (pmutab_db_match_cpuid(db, "x86", cpuid, &table, NULL, &error) != PMUTAB_OK)
        bench_fail("%s", error.message);
    return table;
}

static void shuffle(char **names, size_t count)
{
    unsigned short seed[3] = {1, 2, 3};
    for (size_t left = count; left > 1; left--) {
        size_t pick = (size_t)nrand48(seed) % left;
        char *name = names[pick];
        names[pick] = names[left - 1];
        names[left - 1] = name;
    }
}

struct workload workload_make(const pmutab_db *db, int table)
{
    struct workload work = {db, table, NULL, 0};
    for (pmutab_record at = {0}; pmutab_db_next(db, table, PMUTAB_KIND_EVENT, core_pmu, NULL, &at);)
        work.count++;
    if (!work.count)
        bench_fail("table %d has no core events", table);
    work.names = calloc(work.count, sizeof *work.names);
    if (!work.names)
        bench_fail("out of memory");

    pmutab_record record = {0};
    for (size_t i = 0; i < work.count; i++) {
        char name[TABLES_TEXT_SIZE];
        pmutab_db_next(db, table, PMUTAB_KIND_EVENT, core_pmu, NULL, &record);
        pmutab_record_text(&record, PMUTAB_FIELD_NAME, name, sizeof name);
        work.names[i] = strdup(name);
        if (!work.names[i])
            bench_fail("out of memory");
    }
    shuffle(work.names, work.count);
    return work;
}

void workload_free(struct workload *work)
{
    for (size_t i = 0; i < work->count; i++)
        free(work->names[i]);
    free(work->names);
}

size_t workload_encoding(const struct workload *work, const char *name,
                         char encoding[TABLES_TEXT_SIZE])
{
    pmutab_record record;
    if (!pmutab_db_find(work->db, work->table, PMUTAB_KIND_EVENT, core_pmu, name, &record))
        bench_fail("pmutab does not find %s", name);
    return pmutab_record_text(&record, PMUTAB_FIELD_ENCODING, encoding, TABLES_TEXT_SIZE);
}

size_t workload_pass(void *context)
{
    const struct workload *work = context;
    size_t total = 0;
    for (size_t i = 0; i < work->count; i++) {
        char encoding[TABLES_TEXT_SIZE];
        total += workload_encoding(work, work->names[i], encoding);
    }
    return total;
}
