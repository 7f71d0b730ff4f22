/* The formula language, its errors and its limits, through the caller's own definitions. */
#include "fixture.h"

#include "core/limits.h"
#include "metric/set.h"

static pmutab_machine *machine;

static pmutab_metric_result result_of(const char *definition)
{
    pmutab_metrics *metrics = prepare(machine, NAMES(definition), NULL);
    pmutab_metric_result result =
        *evaluate(metrics, COUNTS({"a", 6}, {"b", 2}, {"zero", 0}, {"huge", 1e308}, {"2nd", 7},
                                  {"x-y", 3}, {"pmu/e=1,f/k", 5}, {"endless", INFINITY}));
    pmutab_metrics_close(metrics);
    return result;
}

static void test_values(void)
{
    static const struct {
        const char *definition;
        double value;
    } cases[] = {
        {"m = a - b - 1", 3},
        {"m = a / b / 2", 1.5},
        {"m = -a * -b + - -1", 13},
        {"m = 1 | 1 ^ 1", 1},
        {"m = 1 ^ 1 & 0", 1},
        {"m = a & b", 1},
        {"m = 3 > 2 > 1", 0},
        {"m = 7.9 % 4.9", 3},
        {"m = -7 % b", -1},
        {"m = 1.5e2 + 2.5E+1 + 5e-1 + .25 + 1.", 176.75},
        {"m = 1 if zero else 2 if a else 3", 2},
        {"m = a * (1 if b else 2) + (3 if zero else b) * a", 18},
        {"m = a if b else absent", 6},
        {"m = d_ratio(a, zero)", 0},
        {"m = min(a if b else 0, max(1, b))", 2},
        {"m = 2nd + x\\-y", 10},
        {"m = pmu@e\\=1\\,f@k + pmu@e=1,f@k", 10},
        {"m=\ta\r\n+b ", 8},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        pmutab_metric_result result = result_of(cases[i].definition);
        if (result.value != cases[i].value || result.outcome != PMUTAB_OUTCOME_VALUE)
            check_failed(__FILE__, __LINE__, cases[i].definition);
    }
    CHECK(!signbit(result_of("m = -zero").value));
}

static void test_no_value(void)
{
    static const struct {
        const char *definition;
        pmutab_outcome outcome;
    } cases[] = {
        {"m = 0 * absent", PMUTAB_OUTCOME_MISSING_INPUT},
        {"m = min(absent, 1)", PMUTAB_OUTCOME_MISSING_INPUT},
        {"m = max(1, absent)", PMUTAB_OUTCOME_MISSING_INPUT},
        {"m = 0 & absent", PMUTAB_OUTCOME_MISSING_INPUT},
        {"m = d_ratio(absent, 0)", PMUTAB_OUTCOME_MISSING_INPUT},
        {"m = 1 if absent else 1", PMUTAB_OUTCOME_MISSING_INPUT},
        {"m = 1 / endless", PMUTAB_OUTCOME_MISSING_INPUT},
        {"m = #num_packages", PMUTAB_OUTCOME_MISSING_INPUT},
        {"m = min(a / zero, 1)", PMUTAB_OUTCOME_DIVISION_BY_ZERO},
        {"m = 1 / 0", PMUTAB_OUTCOME_DIVISION_BY_ZERO},
        {"m = a % 0.5", PMUTAB_OUTCOME_DIVISION_BY_ZERO},
        {"m = 1 / (huge * 10)", PMUTAB_OUTCOME_UNDEFINED},
        {"m = a + NaN", PMUTAB_OUTCOME_UNDEFINED},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        pmutab_metric_result result = result_of(cases[i].definition);
        if (!isnan(result.value) || result.outcome != cases[i].outcome || result.origin != 0)
            check_failed(__FILE__, __LINE__, cases[i].definition);
    }

    pmutab_metrics *metrics =
        prepare(machine, NAMES("outer = a + inner", "inner = b + absent"), NULL);
    const pmutab_metric_result *results = evaluate(metrics, COUNTS({"a", 1}, {"b", 1}));
    CHECK_TEXT(input_label(metrics, results[0].input), "absent");
    CHECK_NUMBER(results[0].origin, 1);
    pmutab_metrics_close(metrics);
}

static void test_syntax_errors(void)
{
    static const struct {
        const char *definition;
        size_t position;
        const char *words;
    } cases[] = {
        {"m = a +", 7, "at the end of the formula"},
        {"m = (a", 6, "')'"},
        {"m = a b", 6, "before 'b'"},
        {"m = a $ b", 6, "'$' has no meaning"},
        {"m = a >= b", 7, "the only comparisons are"},
        {"m = a if b", 10, "'else'"},
        {"m = min(a)", 9, "a second argument"},
        {"m = sqrt(a)", 4, "unknown function 'sqrt'"},
        {"m = has_event(1)", 14, "a name"},
        {"m = #smt_no", 4, "did you mean '#smt_on'"},
        {"m = cpu@a", 4, "closing '@'"},
        {"m = 1e999", 4, "too large"},
        {"m = 0,5", 5, "before ','"},
        {"m =", 3, "a number, a name"},
        {"a + b = c", 0, "must be a name"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        pmutab_error error = refusal(machine, NAMES(cases[i].definition), NULL);
        if (error.status != PMUTAB_ERROR_SYNTAX || error.position != cases[i].position ||
            !strstr(error.message, cases[i].words))
            check_failed(cases[i].definition, (int)error.position, error.message);
    }
    CHECK(strstr(refusal(machine, NAMES("m = 1", "m = 2"), NULL).message, "defined twice"));
    CHECK(strstr(refusal(machine, NAMES("a / b"), NULL).message, "a formula needs a name"));
}

static void test_cycles(void)
{
    pmutab_error error =
        refusal(machine, NAMES("top = p", "p = q + 1", "q = r", "r = 2 * p"), NULL);
    CHECK_NUMBER(error.status, PMUTAB_ERROR_CYCLE);
    CHECK(strstr(error.message, ": p -> q -> r -> p"));
    CHECK_NUMBER(refusal(machine, NAMES("m = m"), NULL).status, PMUTAB_ERROR_CYCLE);
    CHECK(result_of("A = a").value == 6);
}

/* "m = " and a middle between so many of an opening and a closing. */
static char *repeated(const char *opening, int times, const char *middle, const char *closing)
{
    char *text = malloc((size_t)times * (strlen(opening) + strlen(closing)) + strlen(middle) + 5);
    CHECK(text);
    char *end = stpcpy(text, "m = ");
    for (int i = 0; i < times; i++)
        end = stpcpy(end, opening);
    end = stpcpy(end, middle);
    for (int i = 0; i < times; i++)
        end = stpcpy(end, closing);
    return text;
}

static void check_limit(const char *opening, int most, const char *closing, double value)
{
    char *text = repeated(opening, most, "a", closing);
    CHECK(result_of(text).value == value);
    free(text);
    text = repeated(opening, most + 1, "a", closing);
    CHECK_NUMBER(refusal(machine, NAMES(text), NULL).status, PMUTAB_ERROR_LIMIT);
    free(text);
}

static void test_limits(void)
{
    check_limit("(", PMT_FORMULA_NESTING_MAX, ")", 6);
    check_limit("-", PMT_FORMULA_NESTING_MAX, "", 6);
    check_limit("0 if zero else ", PMT_FORMULA_NESTING_MAX, "", 6);
    /* This keeps the most operands waiting. */
    check_limit("a | a ^ a & a < a + a * min(a, ", PMT_FORMULA_NESTING_MAX, ")", 1);
    int terms = (PMT_TEXT_MAX - 1) / 2;
    check_limit("b+", terms, "", 6 + 2.0 * terms);

    char *text = repeated("n", PMT_FORMULA_NAME_MAX + 1, "", "");
    CHECK_NUMBER(refusal(machine, NAMES(text), NULL).status, PMUTAB_ERROR_LIMIT);
    free(text);
}

/* Each metric names the next twice. Upwards, the end of the chain is asked for first. */
static pmutab_metrics *prepare_chain(int length, bool upwards, pmutab_error *error)
{
    static char texts[PMT_METRIC_DEPTH_MAX + 1][32];
    const char *names[PMT_METRIC_DEPTH_MAX + 1];
    for (int i = 0; i < length; i++) {
        if (i + 1 < length)
            snprintf(texts[i], sizeof texts[i], "m%hd = m%hd + m%hd", (short)i, (short)(i + 1),
                     (short)(i + 1));
        else
            snprintf(texts[i], sizeof texts[i], "m%d = a", i);
        names[upwards ? length - 1 - i : i] = texts[i];
    }
    return pmutab_metrics_prepare(machine, names, (size_t)length, NULL, error);
}

static void test_chains(void)
{
    const int lengths[] = {60, PMT_METRIC_DEPTH_MAX};
    for (size_t i = 0; i < sizeof lengths / sizeof *lengths; i++) {
        pmutab_metrics *metrics = prepare_chain(lengths[i], false, NULL);
        CHECK(metrics);
        CHECK_NUMBER(pmutab_metrics_count(metrics, PMUTAB_METRICS_ALL), lengths[i]);
        CHECK_TEXT(needs(metrics, 0, PMUTAB_NEED_INPUTS), "a");
        CHECK(evaluate(metrics, COUNTS({"a", 3}))->value == ldexp(3, lengths[i] - 1));
        pmutab_metrics_close(metrics);
    }
    for (int upwards = 0; upwards < 2; upwards++) {
        pmutab_error error;
        CHECK(!prepare_chain(PMT_METRIC_DEPTH_MAX + 1, upwards, &error));
        CHECK_NUMBER(error.status, PMUTAB_ERROR_LIMIT);
        CHECK(strstr(error.message, "'m0' starts a chain"));
    }
}

static void test_inputs(void)
{
    pmutab_constant constants[] = {{"#SMT_on", 0}, {"num_dies", 2}};
    pmutab_metrics_options options = {
        .size = sizeof options, .constants = constants, .constant_count = 2};
    pmutab_metrics *metrics =
        prepare(machine,
                NAMES("m = (a if several else b) + (c if #core_wide < 1 else d if e else f)",
                      "several = #num_dies > 1", "n = a + A + a:h + a:H + 0 * #slots",
                      "o = source_count(a) + aggr_nr(a) + in_unit(a)"),
                &options);
    CHECK_TEXT(needs(metrics, 0, PMUTAB_NEED_INPUTS), "a e d f");
    CHECK_TEXT(needs(metrics, 0, PMUTAB_NEED_METRICS), "several");
    CHECK_TEXT(needs(metrics, 2, PMUTAB_NEED_INPUTS), "a a:h a:H #slots");
    int input = pmutab_metric_next_need(metrics, 3, PMUTAB_NEED_INPUTS, -1);
    CHECK_NUMBER(pmutab_input_kind_of(metrics, input - 1), PMUTAB_INPUT_CONSTANT);
    CHECK_NUMBER(pmutab_input_kind_of(metrics, input), PMUTAB_INPUT_SOURCE_COUNT);
    CHECK_NUMBER(pmutab_input_kind_of(metrics, input + 1), PMUTAB_INPUT_AGGR_NR);
    CHECK_NUMBER(pmutab_input_kind_of(metrics, input + 2), PMUTAB_INPUT_IN_UNIT);

    const int outside[] = {-1, input + 3};
    for (int i = 0; i < 2; i++) {
        CHECK_NUMBER(pmutab_input_kind_of(metrics, outside[i]), PMUTAB_INPUT_NONE);
        CHECK_TEXT(pmutab_input_string(metrics, outside[i], PMUTAB_INPUT_FIELD_NAME), "");
        CHECK_TEXT(pmutab_metric_string(metrics, outside[i], PMUTAB_METRIC_NAME), "");
        CHECK_TEXT(needs(metrics, outside[i], PMUTAB_NEED_INPUTS), "");
    }
    CHECK(!pmutab_metric_record(metrics, 0));
    pmutab_metrics_close(metrics);
}

static void test_options(void)
{
    pmutab_constant mistyped = {"num_pakages", 2};
    struct {
        pmutab_metrics_options options;
        uint64_t later;
    } longer = {{.size = sizeof longer}, 0};
    pmutab_metrics_close(prepare(machine, NAMES("m = 1"), &longer.options));
    longer.later = 1;
    CHECK_NUMBER(refusal(machine, NAMES("m = 1"), &longer.options).status, PMUTAB_ERROR_VERSION);

    pmutab_metrics_options options = {.size = offsetof(pmutab_metrics_options, pmu), .flags = 2};
    pmutab_metrics_close(prepare(machine, NAMES("m = 1"), &options));
    options.size = sizeof options;
    CHECK_NUMBER(refusal(machine, NAMES("m = 1"), &options).status, PMUTAB_ERROR_VERSION);
    options = (pmutab_metrics_options){
        .size = sizeof options, .constants = &mistyped, .constant_count = 1};
    CHECK(strstr(refusal(machine, NAMES("m = 1"), &options).message, "'num_packages'"));
    options = (pmutab_metrics_options){.size = sizeof options,
                                       .parameter_count = PMT_METRIC_PARAMETERS_MAX + 1};
    CHECK_NUMBER(refusal(machine, NAMES("m = 1"), &options).status, PMUTAB_ERROR_LIMIT);
}

int main(void)
{
    enter_requested_locale();
    pmutab_machine_options described = {.size = sizeof described, .arch = "acme", .cpuid = "none"};
    machine = pmutab_machine_open(NULL, &described, NULL);
    CHECK(machine);
    test_values();
    test_no_value();
    test_syntax_errors();
    test_cycles();
    test_limits();
    test_chains();
    test_inputs();
    test_options();
    pmutab_machine_close(machine);
    return 0;
}
