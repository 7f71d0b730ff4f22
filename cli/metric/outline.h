/* The order in which metrics are shown: PMU by PMU, the top-down tree and then the rest. */
#ifndef CLI_METRIC_OUTLINE_H
#define CLI_METRIC_OUTLINE_H

#include "metric/display.h"

struct outline_line {
    int metric;
    int depth; /* below its top-down ancestors that are shown */
    bool top_down;
};

/* Returns the lines, which the caller frees. */
struct outline_line *metric_outline(const struct metric_report *report, int *count);

#endif
