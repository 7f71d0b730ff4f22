/* Turns the rows of a counts file into the inputs of a set of metrics, scene by scene. */
#ifndef CLI_COUNTS_FEED_H
#define CLI_COUNTS_FEED_H

#include "counts/match.h"
#include "metric/display.h"
#include "metric/settings.h"

struct counts_feed;

/* Every argument must outlive the feed. It warns of events that stand in for others. */
struct counts_feed *counts_feed_open(const struct counts *counts, struct counts_index *index,
                                     const pmutab_machine *machine, const pmutab_metrics *metrics,
                                     const struct metric_settings *settings);
void counts_feed_close(struct counts_feed *feed);

/* Scenes are taken in order. The report is valid until the next call. */
struct metric_report counts_feed_evaluate(struct counts_feed *feed, uint32_t scene);

/* Names the constants that kept metrics of the last scene from using its counts. */
void counts_feed_warn_of_constants(const struct counts_feed *feed);

#endif
