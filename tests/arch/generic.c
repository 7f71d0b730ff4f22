/* The generic events have the numbers that the kernel's header gives them. */
#include "check.h"

#include <linux/perf_event.h>
#include <pmutab.h>

struct code {
    const char *name;
    unsigned value;
};

static const struct code hardware[] = {
    {"cycles", PERF_COUNT_HW_CPU_CYCLES},
    {"cpu-cycles", PERF_COUNT_HW_CPU_CYCLES},
    {"instructions", PERF_COUNT_HW_INSTRUCTIONS},
    {"cache-references", PERF_COUNT_HW_CACHE_REFERENCES},
    {"cache-misses", PERF_COUNT_HW_CACHE_MISSES},
    {"branches", PERF_COUNT_HW_BRANCH_INSTRUCTIONS},
    {"branch-instructions", PERF_COUNT_HW_BRANCH_INSTRUCTIONS},
    {"branch-misses", PERF_COUNT_HW_BRANCH_MISSES},
    {"bus-cycles", PERF_COUNT_HW_BUS_CYCLES},
    {"stalled-cycles-frontend", PERF_COUNT_HW_STALLED_CYCLES_FRONTEND},
    {"idle-cycles-frontend", PERF_COUNT_HW_STALLED_CYCLES_FRONTEND},
    {"stalled-cycles-backend", PERF_COUNT_HW_STALLED_CYCLES_BACKEND},
    {"idle-cycles-backend", PERF_COUNT_HW_STALLED_CYCLES_BACKEND},
    {"ref-cycles", PERF_COUNT_HW_REF_CPU_CYCLES},
    {0},
};

static const struct code software[] = {
    {"cpu-clock", PERF_COUNT_SW_CPU_CLOCK},
    {"task-clock", PERF_COUNT_SW_TASK_CLOCK},
    {"page-faults", PERF_COUNT_SW_PAGE_FAULTS},
    {"faults", PERF_COUNT_SW_PAGE_FAULTS},
    {"context-switches", PERF_COUNT_SW_CONTEXT_SWITCHES},
    {"cs", PERF_COUNT_SW_CONTEXT_SWITCHES},
    {"cpu-migrations", PERF_COUNT_SW_CPU_MIGRATIONS},
    {"migrations", PERF_COUNT_SW_CPU_MIGRATIONS},
    {"minor-faults", PERF_COUNT_SW_PAGE_FAULTS_MIN},
    {"major-faults", PERF_COUNT_SW_PAGE_FAULTS_MAJ},
    {"alignment-faults", PERF_COUNT_SW_ALIGNMENT_FAULTS},
    {"emulation-faults", PERF_COUNT_SW_EMULATION_FAULTS},
    {"dummy", PERF_COUNT_SW_DUMMY},
    {"bpf-output", PERF_COUNT_SW_BPF_OUTPUT},
    {"cgroup-switches", PERF_COUNT_SW_CGROUP_SWITCHES},
    {0},
};

static const struct code caches[] = {
    {"L1-dcache", PERF_COUNT_HW_CACHE_L1D}, {"L1-icache", PERF_COUNT_HW_CACHE_L1I},
    {"LLC", PERF_COUNT_HW_CACHE_LL},        {"dTLB", PERF_COUNT_HW_CACHE_DTLB},
    {"iTLB", PERF_COUNT_HW_CACHE_ITLB},     {"branch", PERF_COUNT_HW_CACHE_BPU},
    {"node", PERF_COUNT_HW_CACHE_NODE},     {0},
};

#define ACCESS(operation, result)                                                                  \
    (PERF_COUNT_HW_CACHE_OP_##operation << 8 | PERF_COUNT_HW_CACHE_RESULT_##result << 16)

static const struct code accesses[] = {
    {"loads", ACCESS(READ, ACCESS)},
    {"load-misses", ACCESS(READ, MISS)},
    {"stores", ACCESS(WRITE, ACCESS)},
    {"store-misses", ACCESS(WRITE, MISS)},
    {"prefetches", ACCESS(PREFETCH, ACCESS)},
    {"prefetch-misses", ACCESS(PREFETCH, MISS)},
    {0},
};

static bool has_event(const pmutab_db *db, const char *pmu, const char *name, const char *term,
                      unsigned value)
{
    int table = pmutab_db_find_table(db, "common/common");
    pmutab_record record;
    if (!pmutab_db_find(db, table, PMUTAB_KIND_EVENT, pmu, name, &record))
        return false;
    char encoding[64];
    char *end = NULL;
    pmutab_record_text(&record, PMUTAB_FIELD_ENCODING, encoding, sizeof encoding);
    printf("%s: %s\n", name, encoding);
    CHECK(strncmp(encoding, term, strlen(term)) == 0);
    CHECK_NUMBER(strtoull(encoding + strlen(term), &end, 0), value);
    CHECK_TEXT(end, "");
    return true;
}

int main(void)
{
    pmutab_db *db = pmutab_db_open_builtin(NULL);
    CHECK(db);
    for (const struct code *code = hardware; code->name; code++)
        CHECK(has_event(db, "default_core", code->name, "legacy-hardware-config=", code->value));
    for (const struct code *code = software; code->name; code++)
        CHECK(has_event(db, "software", code->name, "config=", code->value));

    int found = 0;
    for (const struct code *cache = caches; cache->name; cache++) {
        for (const struct code *access = accesses; access->name; access++) {
            char name[64];
            snprintf(name, sizeof name, "%s-%s", cache->name, access->name);
            found += has_event(db, "default_core", name,
                               "legacy-cache-config=", cache->value | access->value);
        }
    }
    /* Nothing stores to L1-icache, and iTLB and branch have only loads. */
    CHECK_NUMBER(found, 7 * 6 - 2 - 4 - 4);
    pmutab_db_close(db);
    return 0;
}
