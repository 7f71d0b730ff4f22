/* Prints the metrics of one scene to standard output, with its time and place. */
#ifndef CLI_COUNTS_PRINT_H
#define CLI_COUNTS_PRINT_H

#include "counts/counts.h"
#include "metric/display.h"

void counts_print_table(const struct counts *counts, uint32_t scene,
                        const struct metric_report *report);
void counts_print_json(const struct counts *counts, uint32_t scene,
                       const struct metric_report *report);
void counts_print_csv_header(const char *separator);
void counts_print_csv(const struct counts *counts, uint32_t scene,
                      const struct metric_report *report, const char *separator);

#endif
