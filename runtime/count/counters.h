/* Open counters. Each slot of the plan is open in several places: on its group's CPUs, for each of
 * the target's threads, or both. */
#ifndef PMT_COUNT_COUNTERS_H
#define PMT_COUNT_COUNTERS_H

#include "count/plan.h"

struct pmt_reading {
    uint64_t value;
    uint64_t enabled;
    uint64_t running;
};

/* One descriptor. The kernel's totals only grow, so a reset just remembers them. */
struct pmt_cell {
    int descriptor; /* -1 if it is not open */
    bool lost;      /* it is pinned, and was put off its counter */
    struct pmt_reading zero;
    struct pmt_reading total;
    struct pmt_reading last; /* total less zero, as of the last reading */
};

struct pmt_open_slot {
    struct pmt_cell *cells; /* one for each place */
    size_t cell_count;
    int leader;    /* a slot; this differs from the plan once a group is split */
    bool is_group; /* it leads, and reads as PERF_FORMAT_GROUP */
    bool user_only;
    pmutab_count_status status; /* of opening it */
    const char *reason;
};

/* Tells how long each thread ran on one type of core: a dummy event for each thread and CPU, which
 * runs only there and needs no counter. */
struct pmt_residence {
    struct pmt_cell *cells; /* by thread, then CPU; NULL if it is not measured */
    size_t cpu_count;
};

/* Adds up how far a clock moves while the counters are started. */
struct pmt_stopwatch {
    uint64_t clock;
    uint64_t total;
    uint64_t last; /* the total as of the last reading */
    bool works;    /* the clock has been read at least once */
};

struct pmutab_counters {
    const pmutab_plan *plan;
    struct pmt_notes notes;
    bool started;
    bool was_started;

    struct pmt_cpu_list ids;     /* as the caller gave them; like CPUs, ascending and distinct */
    struct pmt_cpu_list threads; /* what those stand for */

    struct pmt_open_slot *slots;
    struct pmt_residence *residences; /* for each of the plan's core_types */
    uint64_t *words;                  /* room for reading the largest group */

    struct pmt_stopwatch duration;
    struct pmt_stopwatch *cpu_times[2]; /* by pmt_mode, then CPU or id; NULL if not asked for */
    uint64_t *clocks;

    /* For evaluating metrics */
    int *part_slots;
    double *inputs;
    pmutab_metric_result *results;
};

/* open.c */

pmutab_status pmt_counters_open_group(pmutab_counters *counters, const struct pmt_group *group,
                                      pmutab_error *error);
pmutab_status pmt_counters_open_residences(pmutab_counters *counters, pmutab_error *error);
struct pmt_cell *pmt_cells_make(size_t count);
void pmt_cells_close(struct pmt_cell *cells, size_t count);

/* refusal.c */

/* Why the kernel gave this errno value for an attr, and what to do about it. */
pmutab_count_status pmt_explain_refusal(const pmutab_plan *plan, const struct pmt_attr *attr,
                                        int number, char *reason, size_t size);

/* times.c */

pmutab_status pmt_times_open(pmutab_counters *counters, pmutab_error *error);
size_t pmt_times_count(const pmutab_counters *counters);

/* Brings the stopwatches up to now. */
void pmt_times_advance(pmutab_counters *counters);
void pmt_times_take(pmutab_counters *counters, bool reset);

/* sum.c */

/* value * enabled / running, exactly, up to UINT64_MAX. `running` is not 0. */
uint64_t pmt_scale_count(uint64_t value, uint64_t enabled, uint64_t running);

pmutab_status pmt_scope_copy(const pmutab_plan *plan, pmutab_scope *ours,
                             const pmutab_scope *theirs, pmutab_error *error);

/* `slots` gives each part's slot; NULL for the plan's own. */
pmutab_count pmt_counters_sum(const pmutab_counters *counters, int index, const pmutab_scope *scope,
                              const int *slots);

#endif
