#include "../output.h"

#include <string.h>
#include <util/header.h>
#include <util/pmu.h>

char *const *standin_cpuids;

struct perf_cpu perf_cpu_map__min(const struct perf_cpu_map *cpus)
{
    return cpus->first;
}

bool pmu__name_match(const struct perf_pmu *pmu, const char *pattern)
{
    return strcmp(pattern, pmu->name) == 0 ||
           (pmu->is_core && strcmp(pattern, "default_core") == 0);
}

bool perf_pmu__name_wildcard_match(const struct perf_pmu *pmu, const char *pattern)
{
    return pmu__name_match(pmu, pattern);
}

char *get_cpuid_allow_env_override(struct perf_cpu cpu)
{
    return strdup(standin_cpuids[cpu.cpu < 0 ? 0 : cpu.cpu]);
}

char *perf_pmu__getcpuid(struct perf_pmu *pmu)
{
    return get_cpuid_allow_env_override(pmu ? pmu->cpus->first : (struct perf_cpu){-1});
}

int strcmp_cpuid_str(const char *pattern, const char *cpuid)
{
    begin_record("map_row");
    put_text("arch", cpuid);
    put_text("name", pattern);
    return 1;
}
