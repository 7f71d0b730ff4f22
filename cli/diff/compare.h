/* Pairs the records of two images or two tables, and reports each difference. */
#ifndef CLI_DIFF_COMPARE_H
#define CLI_DIFF_COMPARE_H

#include "diff/change.h"

struct diff_side {
    const pmutab_db *db;
    int table;          /* -1 for all */
    const char *folder; /* the architecture whose tables count, or NULL */
};

/* Both sides have a table, or neither has. */
void diff_compare(struct diff_report *report, const struct diff_side *older,
                  const struct diff_side *newer);

#endif
