/* perf gets its best case: one table of names for all metrics, constants already written into the
 * formulas, and referenced metrics remembered, so that a pass parses each formula exactly once. */
#include "eval_perf.h"
#include "timing.h"

#include <pmutab.h>

#include <ctype.h>
#include <string.h>

enum {
    METRICS_MAX = 2000,
    TEXT_SIZE = 8192,
};

static const pmutab_constant constants[] = {
    {"smt_on", 1},       {"core_wide", 1},         {"target_cpu", 1},          {"has_pmem", 1},
    {"slots", 6},        {"num_cpus", 224},        {"num_cores", 112},         {"num_dies", 2},
    {"num_packages", 2}, {"num_cpus_online", 224}, {"system_tsc_freq", 448e9},
};

struct work {
    pmutab_metrics *metrics;
    int count;
    double inputs[METRICS_MAX];
    pmutab_metric_result results[METRICS_MAX];

    struct expr_parse_ctx *names;
    char *formulas[METRICS_MAX];
    char *thresholds[METRICS_MAX];
};

/* The same for either side's spelling of an event. */
static double made_up_count(const char *name)
{
    uint32_t hash = 5381;
    for (; *name; name++)
        hash = hash * 33 + (*name == '@' ? '/' : (uint32_t)tolower((unsigned char)*name));
    return 1e6 + hash % 1000000007;
}

static bool has_every_event(void *context, const char *event)
{
    (void)context;
    (void)event;
    return true;
}

static double constant_called(const char *name)
{
    for (size_t i = 0; i < sizeof constants / sizeof *constants; i++)
        if (strcasecmp(constants[i].name, name) == 0)
            return constants[i].value;
    bench_fail("unknown constant #%s", name);
}

/* Copies a word without its escapes, and returns the length that it has in the formula. */
static size_t read_word(const char *text, char *word)
{
    const char *in = text;
    bool in_terms = false;
    while (isalnum((unsigned char)*in) || (*in && (in_terms || strchr("_.:@\\", *in)))) {
        in_terms ^= *in == '@';
        in += *in == '\\';
        *word++ = *in++;
    }
    *word = '\0';
    return (size_t)(in - text);
}

/* Gives every word a count, and returns the formula with perf's escapes and without constants. */
static char *hand_to_perf(struct work *work, const char *formula)
{
    char *copy = NULL;
    size_t size;
    FILE *out = open_memstream(&copy, &size);
    while (*formula) {
        char word[TEXT_SIZE];
        bool is_constant = *formula == '#';
        size_t length = is_constant + read_word(formula + is_constant, word);
        if (is_constant) {
            fprintf(out, "%.0f", constant_called(word));
        } else if (length == 0) {
            fputc(formula[length++], out);
        } else if (isdigit((unsigned char)*word)) {
            fputs(word, out);
        } else {
            for (const char *c = word; *c; c++)
                fprintf(out, "%s%c", strchr("-,=", *c) ? "\\" : "", *c);
            perf_names_add_number(work->names, word, made_up_count(word));
        }
        formula += length;
    }
    fclose(out);
    return copy;
}

static void set_up(struct work *work)
{
    const pmutab_metrics *metrics = work->metrics;
    int inputs = pmutab_metrics_count(metrics, PMUTAB_METRICS_INPUTS);
    work->count = pmutab_metrics_count(metrics, PMUTAB_METRICS_ALL);
    if (work->count > METRICS_MAX || inputs > METRICS_MAX)
        bench_fail("too many metrics");
    for (int i = 0; i < inputs; i++) {
        pmutab_input_kind kind = pmutab_input_kind_of(metrics, i);
        bool is_one = kind == PMUTAB_INPUT_SOURCE_COUNT || kind == PMUTAB_INPUT_AGGR_NR;
        work->inputs[i] =
            is_one ? 1 : made_up_count(pmutab_input_string(metrics, i, PMUTAB_INPUT_FIELD_NAME));
    }
    work->names = perf_names_new();
    for (int i = 0; i < work->count; i++) {
        char threshold[TEXT_SIZE];
        pmutab_record_text(pmutab_metric_record(metrics, i), PMUTAB_FIELD_THRESHOLD, threshold,
                           sizeof threshold);
        work->formulas[i] =
            hand_to_perf(work, pmutab_metric_string(metrics, i, PMUTAB_METRIC_EXPR));
        work->thresholds[i] = hand_to_perf(work, threshold);
    }
    for (int i = 0; i < work->count; i++)
        perf_names_add_metric(work->names, pmutab_metric_string(metrics, i, PMUTAB_METRIC_NAME),
                              work->formulas[i]);
}

static size_t our_pass(void *context)
{
    struct work *work = context;
    pmutab_metrics_evaluate(work->metrics, work->inputs, work->results);
    return work->results[0].threshold;
}

static size_t perf_pass(void *context)
{
    struct work *work = context;
    size_t crossed = 0;
    for (int i = 0; i < work->count; i++) {
        crossed += perf_evaluate(work->names, work->formulas[i]) > 0;
        if (*work->thresholds[i])
            crossed += perf_evaluate(work->names, work->thresholds[i]) > 0;
    }
    return crossed;
}

/* A side that gave up early would look fast. */
static void check_agreement(struct work *work)
{
    int without_value = 0;
    our_pass(work);
    for (int i = 0; i < work->count; i++) {
        const pmutab_metric_result *ours = &work->results[i];
        const char *name = pmutab_metric_string(work->metrics, i, PMUTAB_METRIC_NAME);
        double value = perf_evaluate(work->names, work->formulas[i]);
        if (ours->outcome == PMUTAB_OUTCOME_DIVISION_BY_ZERO) {
            without_value++;
            continue;
        }
        if (!(fabs(value - ours->value) <= 1e-9 * fabs(value)))
            bench_fail("%s: perf gives %g and pmutab %g", name, value, ours->value);
        if (ours->threshold >= PMUTAB_THRESHOLD_WITHIN &&
            perf_evaluate(work->names, work->thresholds[i]) !=
                (ours->threshold == PMUTAB_THRESHOLD_CROSSED))
            bench_fail("%s: the thresholds disagree", name);
    }
    if (without_value * 20 > work->count)
        bench_fail("%d of %d metrics divide by zero", without_value, work->count);
}

int main(int argc, char **argv)
{
    if (argc != 4)
        bench_fail("usage: eval NAME IMAGE TABLE");
    static struct work work;
    pmutab_error error;
    pmutab_machine_options described = {.size = sizeof described, .table = argv[3]};
    pmutab_metrics_options options = {.size = sizeof options,
                                      .constants = constants,
                                      .constant_count = sizeof constants / sizeof *constants,
                                      .has_event = has_every_event};
    pmutab_db *db = pmutab_db_open_file(argv[2], &error);
    pmutab_machine *machine = db ? pmutab_machine_open(db, &described, &error) : NULL;
    if (!machine)
        bench_fail("%s", error.message);

    /* The model's own metrics, without the generic ones that every machine has. */
    static char names[METRICS_MAX][256];
    const char *pointers[METRICS_MAX];
    size_t count = 0;
    int table = pmutab_db_find_table(db, argv[3]);
    for (pmutab_record record = {0};
         count < METRICS_MAX && pmutab_db_next(db, table, PMUTAB_KIND_METRIC, NULL, NULL, &record);
         count++) {
        pmutab_record_text(&record, PMUTAB_FIELD_NAME, names[count], sizeof names[count]);
        pointers[count] = names[count];
    }
    if (!(work.metrics = pmutab_metrics_prepare(machine, pointers, count, &options, &error)))
        bench_fail("%s", error.message);
    set_up(&work);
    check_agreement(&work);
    bench_compare(argv[1], (size_t)work.count, (struct bench_side){our_pass, &work},
                  (struct bench_side){perf_pass, &work});
    return 0;
}
