/* Metrics: prepared once for a machine, then evaluated as a pure function of numbers. Include
 * <pmutab.h>, which states the rules common to all calls. Only preparing allocates.
 *
 * A set numbers its metrics and its inputs from 0. Text and records that it returns belong to it
 * and are valid until it is closed. A number out of range reads as absent. */
#ifndef PMUTAB_METRIC_H
#define PMUTAB_METRIC_H

#include <pmutab/machine.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct pmutab_metrics pmutab_metrics;

/* This struct never grows. */
typedef struct pmutab_constant {
    const char *name; /* "smt_on", in any case and with or without '#' */
    double value;     /* NaN hides the machine's value, so that the constant becomes an input */
} pmutab_constant;

typedef enum pmutab_metrics_flag {
    PMUTAB_METRICS_NO_THRESHOLDS = 1, /* thresholds can need events that the values do not */
} pmutab_metrics_flag;

typedef struct pmutab_metrics_options {
    size_t size;
    /* These replace the machine's values. The machine cannot know #target_cpu (1 when counting
     * CPUs rather than tasks), nor with SMT on #core_wide (1 when counting whole cores). */
    const pmutab_constant *constants;
    size_t constant_count;
    /* Only the metrics of this PMU, such as "cpu_atom". If it is a core PMU, the metrics that are
     * for any core become its own. */
    const char *pmu;
    /* For counts that were taken elsewhere: whether there is one for this event. It is called only
     * while preparing. If NULL, an event is there if the machine has it. */
    bool (*has_event)(void *context, const char *event);
    void *context;
    /* A metric with '?' is prepared for each number below this. If 0, it is prepared for those
     * that has_event accepts, or else for each of the machine's chips or cores. */
    uint32_t parameter_count;
    uint32_t flags; /* of pmutab_metrics_flag; unknown bits are refused */
} pmutab_metrics_options;

/* Each name is a metric or a metric group, in any case, or a definition such as
 * "ipc = instructions / cycles". No names, or "all", is every metric of the machine. A name gives
 * a metric for each PMU that has it. `options` may be NULL. An error's position is within the name
 * that its message quotes. */
pmutab_metrics *pmutab_metrics_prepare(const pmutab_machine *machine, const char *const *names,
                                       size_t name_count, const pmutab_metrics_options *options,
                                       pmutab_error *error);

void pmutab_metrics_close(pmutab_metrics *metrics);

typedef enum pmutab_metrics_part {
    PMUTAB_METRICS_REQUESTED = 0, /* the metrics asked for: they come first, each once, in order */
    PMUTAB_METRICS_ALL = 1,       /* those, and then the metrics that they refer to */
    PMUTAB_METRICS_INPUTS = 2,
} pmutab_metrics_part;

int pmutab_metrics_count(const pmutab_metrics *metrics, pmutab_metrics_part part);

typedef enum pmutab_metric_field {
    PMUTAB_METRIC_NAME = 0,
    PMUTAB_METRIC_PMU = 1, /* as PMUTAB_FIELD_PMU; "default_core" unless it has one of its own */
    PMUTAB_METRIC_EXPR = 2,
    PMUTAB_METRIC_UNIT = 3,      /* of the value times pmutab_metric_scale: "%", "MB/s" */
    PMUTAB_METRIC_PARAMETER = 4, /* the number that stands for '?', in decimal */
} pmutab_metric_field;

/* "" if absent. */
const char *pmutab_metric_string(const pmutab_metrics *metrics, int metric,
                                 pmutab_metric_field field);

/* The factor of its ScaleUnit, or 1. */
double pmutab_metric_scale(const pmutab_metrics *metrics, int metric);

/* For its groups, constraint, descriptions and so on. NULL for the caller's own definition. */
const pmutab_record *pmutab_metric_record(const pmutab_metrics *metrics, int metric);

typedef enum pmutab_need {
    PMUTAB_NEED_INPUTS = 0,           /* of its value, directly or through other metrics */
    PMUTAB_NEED_THRESHOLD_INPUTS = 1, /* of its value and its threshold together */
    PMUTAB_NEED_METRICS = 2,          /* that its own formula names */
} pmutab_need;

/* Steps through the numbers of what a metric needs, in rising order. Start with -1; the end is -1.
 * What a branch needs is left out if its condition was known to be false when preparing. */
int pmutab_metric_next_need(const pmutab_metrics *metrics, int metric, pmutab_need need,
                            int previous);

typedef enum pmutab_input_kind {
    PMUTAB_INPUT_NONE = 0, /* there is no such input */
    /* A count, summed over PMUs and CPUs and raised for multiplexing, but not multiplied by the
     * event's scale. Pass duration_time, user_time and system_time in seconds. */
    PMUTAB_INPUT_EVENT = 1,
    PMUTAB_INPUT_SOURCE_COUNT = 2, /* how many PMUs that event's count was summed over */
    PMUTAB_INPUT_AGGR_NR = 3,      /* how many counters: its CPUs on each of those PMUs */
    PMUTAB_INPUT_CONSTANT = 4,     /* one that neither the machine nor the options gave */
    PMUTAB_INPUT_LATENCY = 5,      /* of an event with :R, in cycles, unless the table's is used */
    PMUTAB_INPUT_IN_UNIT = 6,      /* that event's count times its scale: MiB, Joules */
} pmutab_input_kind;

pmutab_input_kind pmutab_input_kind_of(const pmutab_metrics *metrics, int input);

typedef enum pmutab_input_field {
    /* What to encode, in perf's syntax and tied to the metric's PMU where that matters:
     * "cpu_atom/INST_RETIRED.ANY/k". Two inputs may share it. A constant has none. */
    PMUTAB_INPUT_FIELD_EVENT = 0,
    PMUTAB_INPUT_FIELD_NAME = 1, /* as the formula has it: "INST_RETIRED.ANY:k", "#smt_on" */
} pmutab_input_field;

/* "" if absent. */
const char *pmutab_input_string(const pmutab_metrics *metrics, int input, pmutab_input_field field);

/* Later releases may add reasons for having no value. */
typedef enum pmutab_outcome {
    PMUTAB_OUTCOME_VALUE = 0,
    PMUTAB_OUTCOME_MISSING_INPUT = 1,
    PMUTAB_OUTCOME_DIVISION_BY_ZERO = 2,
    PMUTAB_OUTCOME_UNDEFINED = 3, /* the formula says NaN, or a step overflowed */
} pmutab_outcome;

typedef enum pmutab_threshold {
    PMUTAB_THRESHOLD_NONE = 0,    /* it has none, or was not itself asked for */
    PMUTAB_THRESHOLD_UNKNOWN = 1, /* the metric or its threshold has no value */
    PMUTAB_THRESHOLD_WITHIN = 2,
    PMUTAB_THRESHOLD_CROSSED = 3,
} pmutab_threshold;

/* This struct never grows. */
typedef struct pmutab_metric_result {
    double value; /* before pmutab_metric_scale; NaN if there is none */
    pmutab_outcome outcome;
    pmutab_threshold threshold;
    int input;  /* the first that was missing, or -1 */
    int origin; /* the metric in whose formula the value was lost, or -1 */
} pmutab_metric_result;

/* Reads a number for each of PMUTAB_METRICS_INPUTS, with NaN for one that is missing, and writes a
 * result for each of PMUTAB_METRICS_ALL. It cannot fail, and threads may evaluate one set at once,
 * each with its own results. */
void pmutab_metrics_evaluate(const pmutab_metrics *metrics, const double *inputs,
                             pmutab_metric_result *results);

#ifdef __cplusplus
}
#endif

#endif
