/* The tool events that measure time: duration_time, user_time and system_time. */
#include "count/counters.h"

#include "linux/task.h"

#include <stdlib.h>

size_t pmt_times_count(const pmutab_counters *counters)
{
    const pmutab_plan *plan = counters->plan;
    return plan->target == PMUTAB_TARGET_CPUS ? plan->cpus.count : counters->ids.count;
}

pmutab_status pmt_times_open(pmutab_counters *counters, pmutab_error *error)
{
    for (size_t i = 0; i < counters->plan->part_count; i++) {
        const struct pmt_attr *attr = &counters->plan->parts[i].attr;
        uint64_t mode = attr->attr.fields.config - PMT_TOOL_USER;
        if (!(attr->flags & PMT_ATTR_TOOL) || mode > PMT_MODE_SYSTEM || counters->cpu_times[mode])
            continue;
        size_t count = pmt_times_count(counters) + 1;
        counters->cpu_times[mode] = calloc(count, sizeof(struct pmt_stopwatch));
        if (!counters->clocks)
            counters->clocks = calloc(count, sizeof *counters->clocks);
        if (!counters->cpu_times[mode] || !counters->clocks)
            return pmt_fail_memory(error);
    }
    return PMUTAB_OK;
}

static void advance(struct pmt_stopwatch *watch, bool started, uint64_t clock)
{
    if (watch->works && clock < watch->clock)
        return;
    if (watch->works && started)
        watch->total += clock - watch->clock;
    watch->clock = clock;
    watch->works = true;
}

static bool read_task_clock(pmutab_target target, int id, enum pmt_mode mode, uint64_t *clock)
{
    if (target == PMUTAB_TARGET_THREAD)
        return pmt_thread_time(id, mode, clock);
    if (target == PMUTAB_TARGET_PROCESS)
        return pmt_process_time(id, mode, clock);
    /* Waiting for a child moves its time from /proc to the caller's account. */
    if (!pmt_process_time(id, mode, clock))
        *clock = 0;
    *clock += pmt_children_time(mode);
    return true;
}

static void advance_mode(pmutab_counters *counters, enum pmt_mode mode)
{
    const pmutab_plan *plan = counters->plan;
    struct pmt_stopwatch *watches = counters->cpu_times[mode];
    size_t count = pmt_times_count(counters);
    bool of_cpus = plan->target == PMUTAB_TARGET_CPUS;
    if (of_cpus && !pmt_cpu_times(plan->cpus.cpus, count, mode, counters->clocks))
        return;
    for (size_t i = 0; i < count; i++)
        if (of_cpus ||
            read_task_clock(plan->target, counters->ids.cpus[i], mode, &counters->clocks[i]))
            advance(&watches[i], counters->started, counters->clocks[i]);
}

void pmt_times_advance(pmutab_counters *counters)
{
    for (int mode = PMT_MODE_USER; mode <= PMT_MODE_SYSTEM; mode++)
        if (counters->cpu_times[mode])
            advance_mode(counters, mode);
    advance(&counters->duration, counters->started, pmt_monotonic_time());
}

static void take(struct pmt_stopwatch *watch, bool reset)
{
    watch->last = watch->total;
    if (reset)
        watch->total = 0;
}

void pmt_times_take(pmutab_counters *counters, bool reset)
{
    take(&counters->duration, reset);
    for (int mode = PMT_MODE_USER; mode <= PMT_MODE_SYSTEM; mode++)
        for (size_t i = 0; counters->cpu_times[mode] && i < pmt_times_count(counters); i++)
            take(&counters->cpu_times[mode][i], reset);
}
