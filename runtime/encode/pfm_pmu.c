/* libpfm4's names for PMUs: skx, adl_grt, skx_unc_imc0, perf. */
#include "core/pmu_name.h"
#include "encode/pfm.h"

static const char uncore_mark[] = "_unc_";

static pmutab_status look_up(const struct pmt_encoder *encoder, enum pmt_rule_key key,
                             struct pmt_span name, struct pmt_span *value)
{
    return pmt_rules_look_up(encoder->machine, PMT_PFM_NAMES, key, name, value, encoder->error);
}

static bool has_table(const pmutab_machine *machine, struct pmt_span globs)
{
    for (int model = 0; model < pmutab_machine_model_count(machine); model++)
        if (pmt_rule_globs_match(globs, pmt_model_table_name(machine, model)))
            return true;
    return false;
}

/* The core PMU that a rule names after its tables, or the only one that has such a table. */
static pmutab_status core_pattern(const struct pmt_encoder *encoder, struct pmt_span rule,
                                  char *pattern, size_t size)
{
    const struct pmt_pmu_set *cores = NULL;
    struct pmt_span name = pmt_span_of(PMT_DEFAULT_CORE);
    size_t matches = 0;
    PMT_TRY(pmt_machine_core_pmus(encoder->machine, &cores, encoder->error));
    for (size_t at = 0; at < cores->count; at++) {
        int model = pmutab_pmu_model(cores->pmus[at]);
        if (pmt_rule_globs_match(rule, pmt_model_table_name(encoder->machine, model)))
            name = pmt_span_of(matches++ ? PMT_DEFAULT_CORE : cores->pmus[at]->name);
    }
    while (rule.length) {
        struct pmt_span word = pmt_span_split(&rule, ' ');
        name = word.length && !memchr(word.text, '/', word.length) ? word : name;
    }
    pmt_copy_text(pattern, size, name.text, name.length);
    return PMUTAB_OK;
}

/* imc0 is uncore_imc_0. */
static pmutab_status uncore_pattern(const struct pmt_encoder *encoder, struct pmt_span box,
                                    char *pattern, size_t size)
{
    struct pmt_span number = {pmt_span_end(box), 0};
    struct pmt_span renamed;
    for (; box.length && pmt_is_digit(box.text[box.length - 1]); box.length--)
        number = (struct pmt_span){number.text - 1, number.length + 1};
    PMT_TRY(look_up(encoder, PMT_RULE_PFM_BOX, box, &renamed));
    box = renamed.text ? renamed : box;
    pmt_format(pattern, size, "uncore_%.*s%s%.*s", PMT_SPAN_ARGS(box), number.length ? "_" : "",
               PMT_SPAN_ARGS(number));
    for (char *at = pattern; *at; at++)
        *at = pmt_lower(*at);
    return PMUTAB_OK;
}

pmutab_status pmt_pfm_pmu_pattern(const struct pmt_encoder *encoder, struct pmt_span typed,
                                  char *pattern, size_t size)
{
    const size_t mark_length = sizeof uncore_mark - 1;
    struct pmt_span model = typed;
    struct pmt_span rule;
    *pattern = '\0';
    if (!typed.length || pmt_span_alike(typed, pmt_span_of("perf")) ||
        pmt_span_alike(typed, pmt_span_of("perf_raw")))
        return PMUTAB_OK;
    for (size_t at = 0; at + mark_length < typed.length && model.length == typed.length; at++)
        if (pmt_ncasecmp(typed.text + at, uncore_mark, mark_length) == 0)
            model.length = at;
    PMT_TRY(look_up(encoder, PMT_RULE_PFM_PMU, model, &rule));
    if (!rule.text) {
        pmt_copy_text(pattern, size, typed.text, typed.length);
        return PMUTAB_OK;
    }
    if (!has_table(encoder->machine, rule)) {
        const char *table = pmt_model_table_name(encoder->machine, 0);
        struct pmt_span theirs = pmt_span_split(&rule, ' ');
        return pmt_encode_fail(encoder, PMUTAB_ERROR_NOT_FOUND, typed,
                               "'%.*s' is a PMU of another CPU (%.*s); this one %s%s",
                               PMT_SPAN_ARGS(typed), PMT_SPAN_ARGS(theirs),
                               *table ? "is " : "has no table", table);
    }
    if (model.length == typed.length)
        return core_pattern(encoder, rule, pattern, size);
    return uncore_pattern(encoder,
                          pmt_span_between(pmt_span_end(model) + mark_length, pmt_span_end(typed)),
                          pattern, size);
}
