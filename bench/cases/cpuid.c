/* cpuid MODEL IMAGE CPUID */
#include "tables.h"
#include "tables_perf.h"
#include "timing.h"

#include <string.h>

struct question {
    const pmutab_db *db;
    const char *cpuid;
};

static size_t our_pass(void *context)
{
    const struct question *question = context;
    return (size_t)tables_match(question->db, question->cpuid);
}

static size_t peer_pass(void *context)
{
    const struct question *question = context;
    return (size_t)peer_match(question->cpuid);
}

/* perf's tables have no names, so they are recognised by their size. */
static void check_same_table(const struct question *question, const char *model)
{
    int table = tables_match(question->db, question->cpuid);
    const char *name = pmutab_db_table_name(question->db, table);
    if (strcmp(name + strlen("x86/"), model) != 0)
        bench_fail("%s gives %s, not %s", question->cpuid, name, model);

    size_t count = 0;
    pmutab_record record = {0};
    while (pmutab_db_next(question->db, table, PMUTAB_KIND_EVENT, NULL, NULL, &record))
        count++;
    const struct pmu_events_table *theirs = peer_match(question->cpuid);
    if (!theirs || peer_event_count(theirs) != count)
        bench_fail("perf does not give %s for %s", model, question->cpuid);
}

int main(int argc, char **argv)
{
    if (argc != 4)
        bench_fail("usage: cpuid MODEL IMAGE CPUID");
    pmutab_db *db = tables_open(argv[2]);
    struct question question = {db, argv[3]};
    check_same_table(&question, argv[1]);
    bench_compare(argv[1], 1, (struct bench_side){our_pass, &question},
                  (struct bench_side){peer_pass, &question});
    pmutab_db_close(db);
    return 0;
}
