/* Stands in for the little that perf's tables use of the rest of perf, so that they can be read
 * without building it. The functions are those of Linux 6.12 and of 7.3. */
#ifndef STANDIN_PMU_H
#define STANDIN_PMU_H

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <strings.h>

#define ARRAY_SIZE(array) (sizeof(array) / sizeof *(array))

struct perf_cpu {
    int cpu;
};

struct perf_cpu_map {
    struct perf_cpu first;
};

struct perf_pmu {
    const char *name;
    bool is_core;
    struct perf_cpu_map *cpus;
};

/* The id of each CPU. "Any CPU" is the first. */
extern char *const *standin_cpuids;

struct perf_cpu perf_cpu_map__min(const struct perf_cpu_map *cpus);
bool pmu__name_match(const struct perf_pmu *pmu, const char *pattern);
bool perf_pmu__name_wildcard_match(const struct perf_pmu *pmu, const char *pattern);
char *perf_pmu__getcpuid(struct perf_pmu *pmu);
char *get_cpuid_allow_env_override(struct perf_cpu cpu);

#endif
