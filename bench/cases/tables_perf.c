#include "tables_perf.h"

#include <pmu-events/pmu-events.h>
#include <util/pmu.h>

static struct perf_pmu core = {.name = "cpu", .is_core = true};

const struct pmu_events_table *peer_match(const char *cpuid)
{
    return find_core_events_table("x86", cpuid);
}

static int take_encoding(const struct pmu_event *event, const struct pmu_events_table *table,
                         void *encoding)
{
    (void)table;
    *(const char **)encoding = event->event;
    return 0;
}

const char *peer_encoding(const struct pmu_events_table *table, const char *name)
{
    const char *encoding = NULL;
    pmu_events_table__find_event(table, &core, name, take_encoding, &encoding);
    return encoding;
}

size_t peer_core_event_count(const struct pmu_events_table *table)
{
    return pmu_events_table__num_events(table, &core);
}

static int count_event(const struct pmu_event *event, const struct pmu_events_table *table,
                       void *count)
{
    (void)event;
    (void)table;
    ++*(size_t *)count;
    return 0;
}

size_t peer_event_count(const struct pmu_events_table *table)
{
    size_t count = 0;
    pmu_events_table__for_each_event(table, NULL, count_event, &count);
    return count;
}
