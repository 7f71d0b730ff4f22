#include "eval_perf.h"

#include <math.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "util/expr.h"
#include "util/metricgroup.h"

struct expr_parse_ctx *perf_names_new(void)
{
    return expr__ctx_new();
}

void perf_names_add_number(struct expr_parse_ctx *names, const char *name, double number)
{
    /* Later releases add to a number that is already there. */
    struct expr_id_data *known;
    if (expr__get_id(names, name, &known) == 0)
        return;
    if (expr__add_id_val(names, strdup(name), number) != 0)
        abort();
} /* NOLINT(clang-analyzer-unix.Malloc): perf owns the copy, although it takes it as const */

void perf_names_add_metric(struct expr_parse_ctx *names, const char *name, const char *formula)
{
    struct metric_ref reference = {.metric_name = name, .metric_expr = formula};
    if (expr__add_ref(names, &reference) != 0)
        abort();
}

double perf_evaluate(struct expr_parse_ctx *names, const char *formula)
{
    double value;
    return expr__parse(&value, names, formula) == 0 ? value : NAN;
}
