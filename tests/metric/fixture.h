/* Preparing, describing and evaluating a set in one line each. */
#ifndef TESTS_METRIC_FIXTURE_H
#define TESTS_METRIC_FIXTURE_H

#include "check.h"

#include <pmutab.h>

#include <locale.h>
#include <math.h>

enum {
    FIXTURE_MAX = 512, /* metrics, and inputs */
};

struct given_count {
    const char *event; /* NULL ends a list */
    double value;
};

#define NAMES(...) ((const char *const[]){__VA_ARGS__, NULL})
#define COUNTS(...) ((const struct given_count[]){__VA_ARGS__, {0}})

/* test_locale.py runs these tests again with a decimal comma. */
static inline void enter_requested_locale(void)
{
    if (getenv("PMUTAB_TEST_DECIMAL_COMMA")) {
        CHECK(setlocale(LC_ALL, ""));
        CHECK_TEXT(localeconv()->decimal_point, ",");
    }
}

static inline pmutab_metrics *try_prepare(const pmutab_machine *machine, const char *const *names,
                                          const pmutab_metrics_options *options,
                                          pmutab_error *error)
{
    size_t count = 0;
    while (names[count])
        count++;
    return pmutab_metrics_prepare(machine, names, count, options, error);
}

static inline pmutab_metrics *prepare(const pmutab_machine *machine, const char *const *names,
                                      const pmutab_metrics_options *options)
{
    pmutab_error error;
    pmutab_metrics *metrics = try_prepare(machine, names, options, &error);
    if (!metrics)
        check_failed(__FILE__, __LINE__, error.message);
    return metrics;
}

static inline pmutab_error refusal(const pmutab_machine *machine, const char *const *names,
                                   const pmutab_metrics_options *options)
{
    pmutab_error error;
    CHECK(!try_prepare(machine, names, options, NULL));
    CHECK(!try_prepare(machine, names, options, &error));
    return error;
}

static inline const char *input_label(const pmutab_metrics *metrics, int input)
{
    const char *event = pmutab_input_string(metrics, input, PMUTAB_INPUT_FIELD_EVENT);
    return *event ? event : pmutab_input_string(metrics, input, PMUTAB_INPUT_FIELD_NAME);
}

/* The inputs or metrics that one needs, with spaces between. Valid until the next call. */
static inline const char *needs(const pmutab_metrics *metrics, int metric, pmutab_need need)
{
    static char text[4096];
    char *end = text;
    *end = '\0';
    for (int i = -1; (i = pmutab_metric_next_need(metrics, metric, need, i)) >= 0;)
        end = stpcpy(stpcpy(end, end == text ? "" : " "),
                     need == PMUTAB_NEED_METRICS
                         ? pmutab_metric_string(metrics, i, PMUTAB_METRIC_NAME)
                         : input_label(metrics, i));
    return text;
}

/* Inputs that are not given are missing. Valid until the next call. */
static inline const pmutab_metric_result *evaluate(const pmutab_metrics *metrics,
                                                   const struct given_count *counts)
{
    static pmutab_metric_result results[FIXTURE_MAX];
    double inputs[FIXTURE_MAX];
    CHECK(pmutab_metrics_count(metrics, PMUTAB_METRICS_ALL) <= FIXTURE_MAX);
    CHECK(pmutab_metrics_count(metrics, PMUTAB_METRICS_INPUTS) <= FIXTURE_MAX);
    for (int i = 0; i < FIXTURE_MAX; i++) {
        inputs[i] = NAN;
        for (const struct given_count *count = counts; count->event; count++)
            if (strcmp(count->event, input_label(metrics, i)) == 0)
                inputs[i] = count->value;
    }
    pmutab_metrics_evaluate(metrics, inputs, results);
    return results;
}

#endif
