/* What perf leaves out of its rows, as far as the machine or the tables can tell. */
#ifndef CLI_COUNTS_FACTS_H
#define CLI_COUNTS_FACTS_H

#include "counts/match.h"

/* Numbers are NaN if they are not known. */
struct event_facts {
    double scale; /* from a count to the unit that it was printed in */
    double pmu_count;
    double counter_count; /* when the whole machine is counted */
    bool core;
};

struct event_facts counts_event_facts(const struct counts *counts, struct counts_index *index,
                                      const pmutab_machine *machine, uint32_t event);

struct event_unit {
    double scale; /* NaN if the event does not encode on the machine */
    char name[64];
};

struct event_unit event_unit_of(const pmutab_machine *machine, const char *event);

/* These are printed in nanoseconds, and are seconds in a formula. */
enum tool_time {
    TOOL_TIME_NONE,
    TOOL_TIME_DURATION,
    TOOL_TIME_OF_TASK,
};

enum tool_time tool_time_of(const char *event);

#endif
