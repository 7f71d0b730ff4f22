#include "counts/facts.h"

#include "counts/spelling.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum tool_time tool_time_of(const char *event)
{
    struct event_spelling spelling;
    event_spelling_read(&spelling, event);
    enum tool_time time = TOOL_TIME_NONE;
    if (strcmp(spelling.terms, "duration_time") == 0)
        time = TOOL_TIME_DURATION;
    else if (strcmp(spelling.terms, "user_time") == 0 || strcmp(spelling.terms, "system_time") == 0)
        time = TOOL_TIME_OF_TASK;
    event_spelling_free(&spelling);
    return time;
}

/* Only a leader that the encoder adds comes before the event's own attrs. */
static struct event_unit unit_of_attrs(const pmutab_attrs *attrs)
{
    struct event_unit unit = {.scale = NAN};
    if (attrs) {
        int last = pmutab_attrs_count(attrs) - 1;
        unit.scale = pmutab_attrs_scale(attrs, last);
        pmutab_attrs_text(attrs, last, PMUTAB_ATTR_UNIT, unit.name, sizeof unit.name);
    }
    return unit;
}

struct event_unit event_unit_of(const pmutab_machine *machine, const char *event)
{
    pmutab_attrs *attrs = pmutab_encode(machine, event, NULL, NULL);
    struct event_unit unit = unit_of_attrs(attrs);
    pmutab_attrs_close(attrs);
    return unit;
}

static double scale_of_record(const pmutab_record *record, const char *unit)
{
    char *scale_unit = cli_record_text(record, PMUTAB_FIELD_SCALE_UNIT);
    char *own;
    double scale = strtod(scale_unit, &own);
    if (own == scale_unit || strcasecmp(own + strspn(own, " "), unit) != 0)
        scale = NAN;
    free(scale_unit);
    return scale;
}

/* Units whose scale is the same wherever perf prints them. */
static double scale_of_unit(const char *unit)
{
    static const struct {
        const char *unit;
        double scale;
    } units[] = {{"", 1}, {"ns", 1}, {"msec", 1e-6}, {"Joules", 0x1p-32}};
    for (size_t i = 0; i < sizeof units / sizeof *units; i++)
        if (strcasecmp(units[i].unit, unit) == 0)
            return units[i].scale;
    return NAN;
}

static double count_cpus(const pmutab_machine *machine, const pmutab_attrs *attrs, int index)
{
    size_t count = 0;
    for (int cpu = -1; (cpu = pmutab_attrs_next_cpu(attrs, index, cpu)) >= 0;)
        count++;
    const int *cpus;
    if (!count && pmutab_machine_cpus(machine, &cpus, &count, NULL) != PMUTAB_OK)
        return NAN;
    return (double)count;
}

struct event_facts counts_event_facts(const struct counts *counts, struct counts_index *index,
                                      const pmutab_machine *machine, uint32_t event)
{
    struct event_facts facts = {.scale = 1,
                                .pmu_count = NAN,
                                .counter_count = NAN,
                                .core = counts_event_is_core(index, event)};
    if (counts->plain)
        return facts;
    const char *unit = counts->events[event].unit;
    const pmutab_attrs *attrs = counts_event_attrs(index, event);
    pmutab_record record;
    struct event_unit own = unit_of_attrs(attrs);
    facts.scale = strcasecmp(own.name, unit) == 0 ? own.scale : NAN;
    if (isnan(facts.scale) && counts_event_record(index, event, &record))
        facts.scale = scale_of_record(&record, unit);
    if (isnan(facts.scale))
        facts.scale = scale_of_unit(unit);

    /* A machine that is only described does not know how many of a PMU there are. */
    char source[16];
    pmutab_machine_text(machine, PMUTAB_MACHINE_SOURCE, source, sizeof source);
    if (!attrs || strcmp(source, "described") == 0)
        return facts;
    facts.pmu_count = facts.counter_count = 0;
    for (int i = 0; i < pmutab_attrs_count(attrs); i++) {
        if (pmutab_attrs_number(attrs, i, PMUTAB_ATTR_EVENT) >= 0) {
            facts.pmu_count++;
            facts.counter_count += count_cpus(machine, attrs, i);
        }
    }
    return facts;
}
