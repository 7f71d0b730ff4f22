/* A CPU known by its id alone: the formats kept as data against the kernel's own. */
#include "encode/attrs.h"
#include "machines.h"

static bool is_for_cores(const pmutab_record *record)
{
    char pmu[256];
    pmutab_record_text(record, PMUTAB_FIELD_PMU, pmu, sizeof pmu);
    return strcmp(pmu, "default_core") == 0 || strncmp(pmu, "cpu_", 4) == 0 ||
           strcmp(pmu, "cpum_cf") == 0;
}

/* Whether every core attr of `real` is in `described`, whose types may be unknown. */
static bool agree(const pmutab_attrs *real, const pmutab_attrs *described)
{
    for (const struct pmt_attr *a = real->items; a < real->items + real->count; a++) {
        bool found = !(a->flags & PMT_ATTR_CORE);
        for (const struct pmt_attr *b = described->items; b < described->items + described->count;
             b++)
            found |= a->attr.fields.config == b->attr.fields.config &&
                     a->attr.fields.config1 == b->attr.fields.config1 && a->flags == b->flags;
        if (!found)
            return false;
    }
    return true;
}

static void compare_with_machine(const pmutab_db *db, const char *name)
{
    char arch[64];
    char cpuid[256];
    char text[256];
    pmutab_error error;
    pmutab_machine *real = open_machine(db, name);
    pmutab_machine_text(real, PMUTAB_MACHINE_ARCH, arch, sizeof arch);
    pmutab_machine_text(real, PMUTAB_MACHINE_CPUID, cpuid, sizeof cpuid);
    pmutab_machine_model_text(real, 0, PMUTAB_MODEL_TABLE, text, sizeof text);
    int table = pmutab_db_find_table(db, text);
    const pmutab_machine_options options = {.size = sizeof options, .arch = arch, .cpuid = cpuid};
    pmutab_machine *described = need(pmutab_machine_open(db, &options, &error), &error);
    pmutab_record record = {0};
    int compared = 0;
    while (pmutab_db_next(db, table, PMUTAB_KIND_EVENT, NULL, NULL, &record)) {
        if (!is_for_cores(&record))
            continue;
        pmutab_record_text(&record, PMUTAB_FIELD_NAME, text, sizeof text);
        pmutab_attrs *wanted = pmutab_encode(real, text, NULL, NULL);
        if (!wanted)
            continue;
        pmutab_attrs *got = need(pmutab_encode(described, text, NULL, &error), &error);
        if (!agree(wanted, got))
            check_failed(__FILE__, __LINE__, text);
        compared++;
        pmutab_attrs_close(got);
        pmutab_attrs_close(wanted);
    }
    printf("%s: %d events agree\n", name, compared);
    CHECK(compared > 20);
    pmutab_machine_close(described);
    pmutab_machine_close(real);
}

/* Returns how many of a table's core events do not encode. */
static int encode_table(const pmutab_db *db, int table)
{
    char name[256];
    pmutab_error error;
    const pmutab_machine_options options = {.size = sizeof options,
                                            .table = pmutab_db_table_name(db, table)};
    pmutab_machine *machine = need(pmutab_machine_open(db, &options, &error), &error);
    pmutab_record record = {0};
    int failed = 0;
    while (pmutab_db_next(db, table, PMUTAB_KIND_EVENT, NULL, NULL, &record)) {
        if (!is_for_cores(&record))
            continue;
        pmutab_record_text(&record, PMUTAB_FIELD_NAME, name, sizeof name);
        pmutab_attrs *attrs = pmutab_encode(machine, name, NULL, &error);
        if (!attrs && failed++ < 3)
            printf("%s: %s\n", options.table, error.message);
        pmutab_attrs_close(attrs);
    }
    pmutab_machine_close(machine);
    return failed;
}

int main(void)
{
    static const char *const names[] = {"alderlake", "hip08",          "neoverse-n1",
                                        "power10",   "riscv-u74",      "s390-z16",
                                        "zen4",      "sapphirerapids", "skylakex-2s"};
    pmutab_db *db = open_linux_db();
    int failed = 0;
    for (size_t at = 0; at < sizeof names / sizeof *names; at++)
        compare_with_machine(db, names[at]);
    for (int table = 0; table < pmutab_db_table_count(db); table++) {
        pmutab_record row = {0};
        if (pmutab_db_next(db, table, PMUTAB_KIND_MAP_ROW, NULL, NULL, &row) &&
            strncmp(pmutab_db_table_name(db, table), "test/", 5) != 0)
            failed += encode_table(db, table);
    }
    pmutab_db_close(db);
    return failed != 0;
}
