/* What `show` tells of a prepared metric: the metrics under it, what it needs, and how to count. */
#ifndef CLI_METRIC_EXPLAIN_H
#define CLI_METRIC_EXPLAIN_H

#include <pmutab.h>

#include <jansson.h>
#include <stdio.h>

void metric_print_explanation(FILE *out, const pmutab_machine *machine,
                              const pmutab_metrics *metrics, int metric);

/* Adds `metrics` (each with `name`, `expr` and `uses`), `uses`, `events`, `threshold_events`,
 * `constants` and `event_list`. */
void metric_add_explanation(json_t *object, const pmutab_machine *machine,
                            const pmutab_metrics *metrics, int metric);

#endif
