/* perf's side of the benchmarks that search tables. */
#ifndef BENCH_TABLES_PERF_H
#define BENCH_TABLES_PERF_H

#include <stddef.h>

struct pmu_events_table;

/* Each gives NULL for none. */
const struct pmu_events_table *peer_match(const char *cpuid);
const char *peer_encoding(const struct pmu_events_table *table, const char *name);

size_t peer_event_count(const struct pmu_events_table *table);
size_t peer_core_event_count(const struct pmu_events_table *table);

#endif
