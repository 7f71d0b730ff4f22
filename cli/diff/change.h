/* What differs between two records, and how it is reported. */
#ifndef CLI_DIFF_CHANGE_H
#define CLI_DIFF_CHANGE_H

#include "output.h"

/* From the gravest to the slightest. */
enum diff_change {
    DIFF_ADDED,
    DIFF_REMOVED,
    DIFF_REENCODED, /* an event's terms or a metric's formula mean something else */
    DIFF_CHANGED,   /* another field that programs act on */
    DIFF_MOVED,     /* a mapfile row is tried in another order */
    DIFF_REWORDED,
    DIFF_SAME,
};

/* A pair of records, of which one may be NULL. */
struct diff_pair {
    const pmutab_record *older;
    const pmutab_record *newer;
};

enum diff_change diff_field_change(struct diff_pair pair, pmutab_field field);

/* The gravest change among the fields. */
enum diff_change diff_record_change(struct diff_pair pair);

enum {
    DIFF_TABLES = PMUTAB_KIND_MAP_ROW + 1, /* counted beside the kinds of record */
    DIFF_SUBJECTS
};

struct diff_report {
    bool json;
    bool summary_only;
    bool shows_wording;
    size_t counts[DIFF_SUBJECTS][DIFF_SAME];

    /* The tables being compared, or NULL for one that an image lacks; both NULL for mapfiles. */
    const char *older_table;
    const char *newer_table;
    bool has_heading;
};

/* Reports a table that only one side has. */
void diff_begin_tables(struct diff_report *report, const char *older, const char *newer);
void diff_report_change(struct diff_report *report, struct diff_pair pair, enum diff_change change);

/* Prints the summary, and returns whether anything differed. */
bool diff_finish(const struct diff_report *report);

#endif
