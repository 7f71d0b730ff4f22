/* Definitions and names of metrics, one a line: parsed, linked, compiled and evaluated. */
#include "check.h"

#include <pmutab.h>

#include <math.h>

enum {
    NAMES_MAX = 16,
};

/* A metric that has every input that it lists must not miss one. */
static void evaluate_with_needs_of(const pmutab_metrics *metrics, int metric)
{
    size_t input_count = (size_t)pmutab_metrics_count(metrics, PMUTAB_METRICS_INPUTS);
    size_t metric_count = (size_t)pmutab_metrics_count(metrics, PMUTAB_METRICS_ALL);
    double *inputs = malloc((input_count + 1) * sizeof *inputs);
    pmutab_metric_result *results = malloc(metric_count * sizeof *results);
    CHECK(inputs && results);
    for (size_t i = 0; i < input_count; i++)
        inputs[i] = NAN;
    for (int i = -1; (i = pmutab_metric_next_need(metrics, metric, PMUTAB_NEED_INPUTS, i)) >= 0;)
        inputs[i] = (i + metric) % 3;
    pmutab_metrics_evaluate(metrics, inputs, results);
    CHECK(results[metric].outcome != PMUTAB_OUTCOME_MISSING_INPUT);
    for (size_t i = 0; i < metric_count; i++)
        CHECK((results[i].outcome == PMUTAB_OUTCOME_VALUE) == !!isfinite(results[i].value));
    free(inputs);
    free(results);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static pmutab_machine *machine;
    if (!machine) {
        pmutab_machine_options described = {
            .size = sizeof described, .arch = "example", .cpuid = "example-1-0"};
        machine = pmutab_machine_open(pmutab_db_open_builtin(NULL), &described, NULL);
        CHECK(machine);
    }
    char *text = strndup((const char *)data, size);
    CHECK(text);
    const char *names[NAMES_MAX];
    size_t count = 0;
    size_t longest = 0;
    for (char *rest = text; rest && count < NAMES_MAX; count++) {
        names[count] = strsep(&rest, "\n");
        longest = strlen(names[count]) > longest ? strlen(names[count]) : longest;
    }

    pmutab_constant smt = {"smt_on", 0};
    pmutab_metrics_options options = {.size = sizeof options,
                                      .constants = &smt,
                                      .constant_count = 1,
                                      .pmu = size % 4 ? NULL : "cpu_atom",
                                      .parameter_count = 2};
    pmutab_error error;
    pmutab_metrics *metrics = pmutab_metrics_prepare(machine, names, count, &options, &error);
    if (!metrics)
        CHECK(error.status != PMUTAB_OK && error.position + error.length <= longest);
    for (int i = 0; metrics && i < pmutab_metrics_count(metrics, PMUTAB_METRICS_REQUESTED); i++)
        evaluate_with_needs_of(metrics, i);
    pmutab_metrics_close(metrics);
    free(text);
    return 0;
}
