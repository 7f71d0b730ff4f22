/* The values that --set NAME=VALUE gives. */
#ifndef CLI_METRIC_SETTINGS_H
#define CLI_METRIC_SETTINGS_H

#include "command.h"

struct metric_settings {
    pmutab_constant *constants; /* preparing checks their names */
    size_t count;
    /* What perf's output may lack; NaN unless given. */
    double duration_time;
    double source_count;
    double aggr_nr;
};

/* Reads every use of a command's option. False after reporting a usage error, with nothing to free.
 */
bool metric_read_settings(const struct cli *cli, int option, struct metric_settings *settings);

void metric_settings_free(struct metric_settings *settings);

#endif
