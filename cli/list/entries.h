/* What a machine offers, as `list` and `show` see it. An entry is the JSON object of a record, of
 * an event that only the kernel lists, or of a metric group. "pmus" names the machine's PMUs that
 * an event or metric is for, "pmu_absent" marks an event that has none, and "metrics" names a
 * group's members. */
#ifndef CLI_LIST_ENTRIES_H
#define CLI_LIST_ENTRIES_H

#include "record.h"

/* Appends the events, metrics or groups to an array: all, or those of `name` in any case. False
 * after reporting a failure. */
bool cli_add_entries(json_t *entries, const pmutab_machine *machine, pmutab_kind kind,
                     const char *name);

/* "" if the entry has no such text. */
const char *cli_entry_text(const json_t *entry, const char *key);

bool cli_entry_is(const json_t *entry, pmutab_kind kind);

/* Whether a glob matches, in any case, the entry's PMU pattern or one of its PMUs. */
bool cli_entry_is_on_pmu(const json_t *entry, const char *glob);

/* Whether a glob matches, in any case, one of a metric's groups. */
bool cli_entry_is_in_group(const json_t *entry, const char *glob);

/* An array of strings as "a, b, c", which the caller frees. */
char *cli_join_names(const json_t *names);

#endif
