/* Whether some events can be on a PMU's counters at the same time. */
#ifndef PMT_COUNT_CAPACITY_H
#define PMT_COUNT_CAPACITY_H

#include "encode/attrs.h"

enum {
    PMT_PLANNED_GROUP_MAX = 64 /* members of a group that the planner makes */
};

/* Sets of counters are bit masks, with the general counters from bit 0 and fixed ones from 32. */
struct pmt_capacity {
    const struct pmt_target *target;
    bool known;          /* else `general` is a guess that is safe on most PMUs */
    bool has_fixed;      /* cycles and instructions have counters of their own */
    bool watchdog;       /* the NMI watchdog counts cycles on it */
    uint64_t general;    /* counters that take an event with no list of its own */
    uint64_t configs[2]; /* of cycles and instructions as raw events; 0 if unknown */
};

/* Reads what the tables and sysfs say of an attr's PMU. */
pmutab_status pmt_capacity_read(const pmutab_machine *machine, const struct pmt_attr *attr,
                                bool watchdog, struct pmt_capacity *capacity, pmutab_error *error);

/* For at most PMT_PLANNED_GROUP_MAX attrs of that PMU. */
bool pmt_capacity_holds(const struct pmt_capacity *capacity, const struct pmt_attr *const *attrs,
                        size_t count);

#endif
