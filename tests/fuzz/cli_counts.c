/* Counts files: read, matched to events, evaluated and printed, as eval does. */
#include "check.h"
#include "counts/feed.h"
#include "counts/print.h"

#include <math.h>

static void evaluate(const pmutab_machine *machine, const struct counts *counts)
{
    static const char *const names[] = {
        "ipc",
        "stall_ratio",
        "a = task\\-clock / duration_time + user_time if #target_cpu else cycles:k / cycles",
        "b = source_count(L3.MISS) + aggr_nr(L3.MISS) + in_unit(imc@cas@) + imc@cas@",
        "c = p@x\\=1\\,y@u + CORE_CYCLES:R if has_event(cs) else 0",
    };
    struct counts_index *index = counts_index_open(counts, machine);
    pmutab_metrics_options options = {
        .size = sizeof options, .has_event = counts_has_event, .context = index};
    pmutab_metrics *metrics =
        pmutab_metrics_prepare(machine, names, sizeof names / sizeof *names, &options, NULL);
    CHECK(metrics);
    struct metric_settings settings = {.duration_time = NAN, .source_count = NAN, .aggr_nr = NAN};
    struct counts_feed *feed = counts_feed_open(counts, index, machine, metrics, &settings);
    for (uint32_t scene = 0; scene < counts->scene_count; scene++) {
        struct metric_report report = counts_feed_evaluate(feed, scene);
        counts_print_table(counts, scene, &report);
        counts_print_json(counts, scene, &report);
        counts_print_csv(counts, scene, &report, ",");
    }
    counts_feed_close(feed);
    pmutab_metrics_close(metrics);
    counts_index_close(index);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static pmutab_machine *machine;
    static FILE *nowhere;
    if (!machine) {
        pmutab_machine_options described = {
            .size = sizeof described, .arch = "example", .cpuid = "example-1-0"};
        machine = pmutab_machine_open(pmutab_db_open_builtin(NULL), &described, NULL);
        nowhere = fopen("/dev/null", "w");
        CHECK(machine && nowhere);
    }
    FILE *out = stdout;
    FILE *diagnostics = stderr;
    stdout = stderr = nowhere;
    struct counts counts;
    if (counts_read_bytes(&counts, "input", (const char *)data, size)) {
        evaluate(machine, &counts);
        counts_free(&counts);
    }
    stdout = out;
    stderr = diagnostics;
    return 0;
}
