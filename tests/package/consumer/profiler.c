/* usage: profiler SYSROOT EVENT METRIC
 * Another project's program, in the common ground of C and C++. It encodes the event, evaluates the
 * metric with every count at 6, and counts its own time. */
#include <pmutab.h>

#include <linux/perf_event.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef OWN_TABLES
#include "my_tables.h"
#endif

static pmutab_error error;

static void need(bool success)
{
    if (!success) {
        fprintf(stderr, "%s\n", error.message);
        exit(1);
    }
}

static void encode(const pmutab_machine *machine, const char *event)
{
    pmutab_attrs *attrs = pmutab_encode(machine, event, NULL, &error);
    need(attrs != NULL);
    struct perf_event_attr attr;
    need(pmutab_attrs_get(attrs, 0, &attr, sizeof attr, &error) == PMUTAB_OK);
    printf("type %u config 0x%llx\n", attr.type, (unsigned long long)attr.config);
    pmutab_attrs_close(attrs);
}

static void evaluate(const pmutab_machine *machine, const char *name)
{
    pmutab_metrics *metrics = pmutab_metrics_prepare(machine, &name, 1, NULL, &error);
    need(metrics != NULL);
    need(pmutab_metrics_count(metrics, PMUTAB_METRICS_INPUTS) == 1);
    need(pmutab_metrics_count(metrics, PMUTAB_METRICS_ALL) == 1);
    double input = 6;
    pmutab_metric_result result;
    pmutab_metrics_evaluate(metrics, &input, &result);
    printf("value %g\n", result.value);
    pmutab_metrics_close(metrics);
}

static void count(const pmutab_db *db)
{
    pmutab_machine *machine = pmutab_machine_open(db, NULL, &error);
    need(machine != NULL);
    pmutab_plan *plan = pmutab_plan_prepare(machine, "task-clock", NULL, &error);
    need(plan != NULL);
    pmutab_counters *counters = pmutab_counters_open(plan, NULL, 0, &error);
    need(counters != NULL);
    need(pmutab_counters_start(counters, &error) == PMUTAB_OK);
    need(pmutab_counters_stop(counters, &error) == PMUTAB_OK);

    pmutab_count time;
    time.size = sizeof time;
    need(pmutab_counters_get(counters, 0, NULL, &time, &error) == PMUTAB_OK);
    printf("%s%s\n", time.raw > 0 ? "counted" : "refused: ", time.reason);
    pmutab_counters_close(counters);
    pmutab_plan_close(plan);
    pmutab_machine_close(machine);
}

int main(int argc, char **argv)
{
    need(argc == 4);
#ifdef OWN_TABLES
    pmutab_db *db = pmutab_db_open_memory(my_tables, my_tables_size, &error);
#else
    pmutab_db *db = pmutab_db_open_builtin(&error);
#endif
    need(db != NULL);
    pmutab_machine_options options;
    memset(&options, 0, sizeof options);
    options.size = sizeof options;
    options.sysroot = argv[1];
    options.arch = "x86";
    pmutab_machine *machine = pmutab_machine_open(db, &options, &error);
    need(machine != NULL);

    encode(machine, argv[2]);
    evaluate(machine, argv[3]);
    count(db);
    pmutab_machine_close(machine);
    pmutab_db_close(db);
    return 0;
}
