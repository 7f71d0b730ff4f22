/* perf's own evaluator, behind an interface that needs none of perf's headers. */
#ifndef BENCH_EVAL_PERF_H
#define BENCH_EVAL_PERF_H

struct expr_parse_ctx;

struct expr_parse_ctx *perf_names_new(void);

/* Both copy the name. A metric's name and formula must stay where they are. */
void perf_names_add_number(struct expr_parse_ctx *names, const char *name, double number);
void perf_names_add_metric(struct expr_parse_ctx *names, const char *name, const char *formula);

/* expr__parse; NaN if it fails. */
double perf_evaluate(struct expr_parse_ctx *names, const char *formula);

#endif
