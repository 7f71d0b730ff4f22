/* read_tables ARCH... <GROUPS: prints all that perf's pmu-events.h gives, whoever implements it,
 * and checks that finding and counting agree with walking. */
#include "check.h"
#include "output.h"

#include <ctype.h>
#include <pmu-events/pmu-events.h>
#include <pthread.h>
#include <string.h>
#include <util/pmu.h>

/* Like perf, this keeps the strings that it is given, and reads them only after the last walk. */
struct kept {
    const char *walk;
    const struct pmu_events_table *events;
    const struct pmu_metrics_table *metrics;
    struct pmu_event event;
    struct pmu_metric metric;
    struct kept *next;
};

static struct kept *first_kept;
static struct kept **next_kept = &first_kept;

static int keep(struct kept record)
{
    *next_kept = malloc(sizeof record);
    if (!*next_kept)
        return -1;
    **next_kept = record;
    next_kept = &(*next_kept)->next;
    return 0;
}

static int keep_event(const struct pmu_event *event, const struct pmu_events_table *table,
                      void *walk)
{
    return keep((struct kept){.walk = walk, .events = table, .event = *event});
}

static int keep_metric(const struct pmu_metric *metric, const struct pmu_metrics_table *table,
                       void *walk)
{
    return keep((struct kept){.walk = walk, .metrics = table, .metric = *metric});
}

static void print_event(const struct pmu_event *event)
{
    begin_record("event");
    put_text("pmu", event->pmu);
    put_text("name", event->name);
    put_text("topic", event->topic);
    put_text("encoding", event->event);
    put_text("desc", event->desc);
    put_text("long_desc", event->long_desc);
    put_text("compat", event->compat);
    put_text("scale_unit", event->unit);
    put_text("perpkg", event->perpkg ? "1" : NULL);
    put_text("deprecated", event->deprecated ? "1" : NULL);
#ifdef PMU_METRICS__NOT_FOUND
    put_text("retirement_latency_mean", event->retirement_latency_mean);
    put_text("retirement_latency_min", event->retirement_latency_min);
    put_text("retirement_latency_max", event->retirement_latency_max);
#endif
}

static void print_metric(const struct pmu_metric *metric)
{
    static const char *const aggregations[] = {NULL, "PerChip", "PerCore"};
    static const char *const constraints[] = {NULL, "NO_GROUP_EVENTS", "NO_GROUP_EVENTS_NMI",
                                              "NO_GROUP_EVENTS_SMT", "NO_THRESHOLD_AND_NMI"};
    begin_record("metric");
    put_text("pmu", metric->pmu);
    put_text("name", metric->metric_name);
    put_text("groups", metric->metric_group);
    put_text("expr", metric->metric_expr);
    put_text("threshold", metric->metric_threshold);
    put_text("desc", metric->desc);
    put_text("long_desc", metric->long_desc);
    put_text("compat", metric->compat);
    put_text("scale_unit", metric->unit);
    put_text("no_group", metric->metricgroup_no_group);
    put_text("default_group", metric->default_metricgroup_name);
    put_text("aggregation", aggregations[metric->aggr_mode]);
    put_text("constraint", constraints[metric->event_grouping]);
#ifdef PMU_METRICS__NOT_FOUND
    put_text("default_show_events", metric->default_show_events ? "1" : NULL);
#endif
}

enum {
    STOP = 42
};

static int stop_at_event(const struct pmu_event *event, const struct pmu_events_table *table,
                         void *found)
{
    (void)table;
    *(struct pmu_event *)found = *event;
    return STOP;
}

static void check_event_is_found(const struct kept *record)
{
    struct perf_pmu pmu = {.name = record->event.pmu};
    struct pmu_event found = {0};
    char name[300];
    snprintf(name, sizeof name, "%s", record->event.name);
    name[0] = (char)toupper((unsigned char)name[0]);
    CHECK(pmu_events_table__find_event(record->events, &pmu, name, stop_at_event, &found) == STOP);
    CHECK(found.name == record->event.name && found.event == record->event.event);
    CHECK(pmu_events_table__find_event(record->events, &pmu, name, NULL, NULL) == 0);
    CHECK(pmu_events_table__find_event(record->events, &pmu, "no.such.event", NULL, NULL) ==
          PMU_EVENTS__NOT_FOUND);
}

static bool is_same_section(const struct kept *a, const struct kept *b)
{
    return a && b && a->events == b->events && strcmp(a->event.pmu, b->event.pmu) == 0;
}

static void check_section(const struct kept *first)
{
    struct perf_pmu pmu = {.name = first->event.pmu};
    struct pmu_event found = {0};
    size_t count = 0;
    for (const struct kept *record = first; is_same_section(first, record); record = record->next)
        count++;
    CHECK(pmu_events_table__num_events(first->events, &pmu) == count);
    CHECK(pmu_events_table__for_each_event(first->events, &pmu, stop_at_event, &found) == STOP);
    CHECK(found.name == first->event.name);
}

#ifdef PMU_METRICS__NOT_FOUND
static int stop_at_metric(const struct pmu_metric *metric, const struct pmu_metrics_table *table,
                          void *found)
{
    (void)table;
    *(struct pmu_metric *)found = *metric;
    return STOP;
}

static void check_metric_is_found(const struct kept *record)
{
    struct perf_pmu pmu = {.name = record->metric.pmu};
    struct pmu_metric found = {0};
    CHECK(pmu_metrics_table__find_metric(record->metrics, &pmu, record->metric.metric_name,
                                         stop_at_metric, &found) == STOP);
    CHECK(found.metric_expr == record->metric.metric_expr);
    CHECK(pmu_metrics_table__find_metric(record->metrics, NULL, "no_such_metric", NULL, NULL) ==
          PMU_METRICS__NOT_FOUND);
}

static int print_table_name(const struct pmu_metrics_table *table, void *unused)
{
    (void)unused;
    begin_record("metrics_table");
    put_text("name", pmu_metrics_table__name(table));
    return 0;
}
#endif

static void print_groups(void)
{
    char name[300];
    while (scanf(" %299[^\n]", name) == 1) {
        begin_record("group");
        put_text("name", name);
        put_text("desc", describe_metricgroup(name));
    }
}

static int add_address(const struct pmu_metric *metric, const struct pmu_metrics_table *table,
                       void *sum)
{
    (void)table;
    *(uintptr_t *)sum += (uintptr_t)metric->metric_expr;
    return 0;
}

static void *walk_metrics(void *sum)
{
    pmu_for_each_core_metric(add_address, sum);
    return NULL;
}

/* Threads that race to be first must all get the same strings. */
static void check_threads(void)
{
    enum {
        THREADS = 3
    };
    pthread_t threads[THREADS];
    uintptr_t sums[THREADS] = {0};
    for (int i = 0; i < THREADS; i++)
        CHECK(pthread_create(&threads[i], NULL, walk_metrics, &sums[i]) == 0);
    for (int i = 0; i < THREADS; i++)
        CHECK(pthread_join(threads[i], NULL) == 0 && sums[i] != 0 && sums[i] == sums[0]);
}

int main(int argc, char **argv)
{
    check_threads();
    CHECK(pmu_for_each_core_event(keep_event, "core events") == 0);
    CHECK(pmu_for_each_sys_event(keep_event, "sys events") == 0);
    CHECK(pmu_for_each_core_metric(keep_metric, "core metrics") == 0);
    CHECK(pmu_for_each_sys_metric(keep_metric, "sys metrics") == 0);

    const struct kept *previous = NULL;
    for (const struct kept *record = first_kept; record; previous = record, record = record->next) {
        if (record->events) {
            mark_table(record->walk, record->events);
            print_event(&record->event);
            check_event_is_found(record);
            if (!is_same_section(previous, record))
                check_section(record);
        } else {
            mark_table(record->walk, record->metrics);
            print_metric(&record->metric);
#ifdef PMU_METRICS__NOT_FOUND
            check_metric_is_found(record);
#endif
        }
    }
#ifdef PMU_METRICS__NOT_FOUND
    CHECK(pmu_metrics_table__iterate_tables(print_table_name, NULL) == 0);
#endif
    print_groups();
    /* jevents.py's code shows its mapfile rows to the stand-in, one by one. */
    for (int i = 1; i < argc; i++)
        CHECK(!find_core_events_table(argv[i], argv[i]));
    return 0;
}
