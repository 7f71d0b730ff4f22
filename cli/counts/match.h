/* Finds the events of a counts file that a formula's event stands for. */
#ifndef CLI_COUNTS_MATCH_H
#define CLI_COUNTS_MATCH_H

#include "counts/counts.h"

struct counts_index;

struct counts_match {
    uint32_t *events; /* to be summed; from malloc */
    uint32_t count;
    bool unmerged;  /* each event is one PMU's */
    bool stands_in; /* they have modifiers that the formula lacks */
};

/* The counts and the machine must outlive the index. */
struct counts_index *counts_index_open(const struct counts *counts, const pmutab_machine *machine);
void counts_index_close(struct counts_index *index);

/* `event` and `name` are those of an input: as it is encoded, and as the formula has it. */
struct counts_match counts_match(struct counts_index *index, const char *event, const char *name);

bool counts_hold_event(struct counts_index *index, const char *event);

/* For pmutab_metrics_options, with the index as its context. */
bool counts_has_event(void *index, const char *event);

/* Whether one of the file's events is named as one of a core PMU. */
bool counts_event_is_core(const struct counts_index *index, uint32_t event);

/* What one of the file's events is on the machine; NULL if it does not encode there. */
const pmutab_attrs *counts_event_attrs(struct counts_index *index, uint32_t event);

/* The table's record of one of the file's events, even if the machine lacks its PMU. */
bool counts_event_record(const struct counts_index *index, uint32_t event, pmutab_record *record);

#endif
