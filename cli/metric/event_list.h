/* The events of a metric as a list for perf stat -e. */
#ifndef CLI_METRIC_EVENT_LIST_H
#define CLI_METRIC_EVENT_LIST_H

#include <pmutab.h>

/* Covers the value and the threshold. The caller frees it. */
char *metric_event_list(const pmutab_machine *machine, const pmutab_metrics *metrics, int metric,
                        bool *system_wide);

#endif
