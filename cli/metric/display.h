/* Prints the results of a set of metrics, for `eval` and `stat`. */
#ifndef CLI_METRIC_DISPLAY_H
#define CLI_METRIC_DISPLAY_H

#include <pmutab.h>

#include <jansson.h>
#include <stdio.h>

enum {
    METRIC_REASON_SIZE = 1024,
};

struct metric_report {
    const pmutab_metrics *metrics;
    const pmutab_metric_result *results;
    /* For each input, why it is NaN: "not counted", "not supported". The array or any of its
     * members may be NULL, which reads "missing". */
    const char *const *input_problems;
    bool hides_missing; /* the table leaves out the metrics that lack an input */
};

/* The requested metrics, one a line; top-down metrics as a tree with bars. Crossed thresholds are
 * marked, in colour if `out` is a terminal and NO_COLOR is not set. */
void metric_print_table(FILE *out, const struct metric_report *report);

/* One metric as `kind`, `pmu`, `name`, `parameter`, `value`, `scaled`, `unit`, `threshold` and
 * `reason`. */
json_t *metric_to_json(const struct metric_report *report, int metric);

/* Why a metric has no value, or "". Returns the buffer. */
const char *metric_reason(const struct metric_report *report, int metric, char *buffer,
                          size_t size);

/* An input as a formula would name it: "cycles", "source_count(cycles)". The caller frees it. */
char *metric_input_name(const pmutab_metrics *metrics, int input);

#endif
