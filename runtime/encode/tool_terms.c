/* The terms that perf defines for every PMU. */
#include "encode/encoder.h"

#include <inttypes.h>

enum {
    NAME = 1,
    PERIOD,
    FREQ,
    PERCORE,
    CPU,
    METRIC_ID,
    INHERIT,
    NO_INHERIT,
    OVERWRITE,
    NO_OVERWRITE,
    TIME,
    MAX_STACK,
    AUX_OUTPUT,
    AUX_SAMPLE_SIZE,
    FIRST_REFUSED,
};

static const char names[][16] = {
    [NAME] = "name",
    [PERIOD] = "period",
    [FREQ] = "freq",
    [PERCORE] = "percore",
    [CPU] = "cpu",
    [METRIC_ID] = "metric-id",
    [INHERIT] = "inherit",
    [NO_INHERIT] = "no-inherit",
    [OVERWRITE] = "overwrite",
    [NO_OVERWRITE] = "no-overwrite",
    [TIME] = "time",
    [MAX_STACK] = "max-stack",
    [AUX_OUTPUT] = "aux-output",
    [AUX_SAMPLE_SIZE] = "aux-sample-size",
    /* These depend on how a tool records. */
    [FIRST_REFUSED] = "call-graph",
    "stack-size",
    "branch_type",
    "nr",
    "aux-action",
    "ratio-to-prev",
};

int pmt_tool_term(struct pmt_span name)
{
    if (name.length < sizeof *names)
        for (int which = NAME; which < (int)(sizeof names / sizeof *names); which++)
            if (names[which][0] == name.text[0] && !names[which][name.length] &&
                memcmp(names[which], name.text, name.length) == 0)
                return which;
    return 0;
}

const char *pmt_tool_term_name(int which)
{
    return which < FIRST_REFUSED ? names[which] : NULL;
}

pmutab_status pmt_set_cpu(struct pmt_encoder *encoder, struct pmt_attr *attr, uint64_t cpu,
                          struct pmt_span word)
{
    const struct pmt_target *target = attr->target;
    struct pmt_cpu_list list = {0};
    bool listed_only = target->limits & PMT_LISTED_CPUS_ONLY || target->flags & PMT_ATTR_CORE;
    if (listed_only && *target->cpus && pmt_cpu_list_find(&target->pmu->cpus, (int)cpu) < 0)
        return pmt_encode_fail(encoder, PMUTAB_ERROR_RANGE, word,
                               "%s counts on CPUs %s, and not on CPU %" PRIu64, target->name,
                               target->cpus, cpu);

    /* The term may be repeated, to give several CPUs. */
    char more[sizeof ",32767"];
    bool first = attr->cpus == target->cpus;
    pmt_format(more, sizeof more, first ? "%" PRIu64 : ",%" PRIu64, cpu);
    char *text =
        pmt_attrs_keep(encoder->list, pmt_span_of(first ? "" : attr->cpus), pmt_span_of(more));
    if (!text)
        return pmt_fail_memory(encoder->error);
    if (strlen(text) > PMT_TYPED_CPUS_MAX)
        return pmt_encode_fail(encoder, PMUTAB_ERROR_LIMIT, word,
                               "the list of an event's typed CPUs may have at most %d bytes",
                               PMT_TYPED_CPUS_MAX);
    PMT_TRY(pmt_cpu_list_parse(text, &list, encoder->error));
    pmt_cpu_list_text(&list, text, strlen(text) + 1);
    pmt_cpu_list_free(&list);
    attr->cpus = text;
    return PMUTAB_OK;
}

static pmutab_status set_name(struct pmt_encoder *encoder, struct pmt_attr *attr, int which,
                              const struct pmt_term *term)
{
    if (!term->value.text)
        return pmt_encode_fail(encoder, PMUTAB_ERROR_SYNTAX, term->name, "write %s=TEXT",
                               names[which]);
    if (which == METRIC_ID)
        return PMUTAB_OK;
    attr->name = pmt_attrs_keep(encoder->list, term->value, pmt_span_of(""));
    attr->flags |= PMT_ATTR_NAMED;
    return attr->name ? PMUTAB_OK : pmt_fail_memory(encoder->error);
}

static uint64_t most_of(int which)
{
    switch (which) {
    case PERIOD:
    case FREQ:
        return INT64_MAX;
    case CPU:
        return PMT_CPU_MAX;
    case MAX_STACK:
        return UINT16_MAX;
    case AUX_SAMPLE_SIZE:
        return UINT32_MAX;
    default:
        return 1;
    }
}

static void set_sample_bit(struct perf_event_attr *fields, uint64_t bit, bool on)
{
    fields->sample_type = on ? fields->sample_type | bit : fields->sample_type & ~bit;
}

pmutab_status pmt_apply_tool_term(struct pmt_encoder *encoder, struct pmt_attr *attr, int which,
                                  const struct pmt_term *term)
{
    struct perf_event_attr *fields = &attr->attr.fields;
    uint64_t value = 0;
    if (which >= FIRST_REFUSED)
        return pmt_encode_fail(encoder, PMUTAB_ERROR_UNSUPPORTED, term->name,
                               "'%s' is a setting of perf record and no part of the event; leave "
                               "it out",
                               names[which]);
    if (which == NAME || which == METRIC_ID)
        return set_name(encoder, attr, which, term);
    PMT_TRY(pmt_term_number(encoder, term, 0, most_of(which), &value));
    switch (which) {
    case PERIOD:
    case FREQ:
        fields->sample_period = value;
        fields->freq = which == FREQ && value;
        break;
    case PERCORE:
        attr->flags = value ? attr->flags | PMT_ATTR_PER_CORE : attr->flags & ~PMT_ATTR_PER_CORE;
        break;
    case CPU:
        return pmt_set_cpu(encoder, attr, value, term->value);
    case INHERIT:
    case NO_INHERIT:
        fields->inherit = value == (which == INHERIT);
        break;
    case OVERWRITE:
    case NO_OVERWRITE:
        fields->write_backward = value == (which == OVERWRITE);
        break;
    case TIME:
        set_sample_bit(fields, PERF_SAMPLE_TIME, value);
        break;
    case MAX_STACK:
        fields->sample_max_stack = (uint16_t)value;
        break;
    case AUX_OUTPUT:
        fields->aux_output = value != 0;
        break;
    default:
        fields->aux_sample_size = (uint32_t)value;
        set_sample_bit(fields, PERF_SAMPLE_AUX, value);
    }
    return PMUTAB_OK;
}
