/* select_tables PMU CPUID...: what a PMU gets on each CPU of a machine with these ids. */
#include "output.h"

#include <pmu-events/pmu-events.h>
#include <string.h>
#include <util/pmu.h>

static int print_event(const struct pmu_event *event, const struct pmu_events_table *table,
                       void *unused)
{
    (void)table;
    (void)unused;
    begin_record("event");
    put_text("name", event->name);
    return 0;
}

static int print_metric(const struct pmu_metric *metric, const struct pmu_metrics_table *table,
                        void *unused)
{
    (void)table;
    (void)unused;
    begin_record("metric");
    put_text("name", metric->metric_name);
    return 0;
}

int main(int argc, char **argv)
{
    standin_cpuids = argv + 2;
    for (int cpu = 0; cpu < argc - 2; cpu++) {
        struct perf_cpu_map cpus = {{cpu}};
        struct perf_pmu pmu = {argv[1], strcmp(argv[1], "cpu") == 0, &cpus};
        begin_record("table");
        put_text("walk", "events");
        pmu_events_table__for_each_event(perf_pmu__find_events_table(&pmu), &pmu, print_event,
                                         NULL);
    }
    begin_record("table");
    put_text("walk", "metrics");
#ifdef PMU_METRICS__NOT_FOUND
    const struct pmu_metrics_table *metrics = pmu_metrics_table__find();
#else
    const struct pmu_metrics_table *metrics = perf_pmu__find_metrics_table(NULL);
#endif
    return pmu_metrics_table__for_each_metric(metrics, print_metric, NULL);
}
