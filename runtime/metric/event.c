#include "core/db.h"
#include "core/pmu_name.h"
#include "core/span.h"
#include "encode/attrs.h"
#include "machine.h"
#include "metric/builder.h"

#include <math.h>

const char *pmt_event_modifiers(const char *event)
{
    const char *end = event + strlen(event);
    const char *mark = strrchr(event, strchr(event, '/') ? '/' : ':');
    /* Other text after a colon is the second half of a tracepoint's name. */
    return mark && mark + 1 + strspn(mark + 1, "ukhpPGHSDIWebRX") == end ? mark + 1 : end;
}

static pmutab_status exists(struct pmt_builder *builder, const char *event, bool *found)
{
    pmutab_status status = pmt_event_exists(builder->machine, event, builder->error);
    *found = status == PMUTAB_OK;
    return pmt_optional(status);
}

/* The first event of this name for a core PMU, or for any PMU if that is empty. */
static pmutab_status find_record(struct pmt_builder *builder, struct pmt_span name,
                                 struct pmt_span pmu, pmutab_record *record)
{
    pmutab_status status;
    *record = (pmutab_record){0};
    while (!(status = pmt_machine_next_named(builder->machine, PMUTAB_KIND_EVENT, name.text,
                                             name.length, record, builder->error))) {
        const char *own = pmt_record_plain(record, PMUTAB_FIELD_PMU);
        if (!pmu.length || pmt_span_is(pmu, own) || strcmp(own, PMT_DEFAULT_CORE) == 0)
            break;
    }
    return status;
}

static pmutab_status pmu_has_event(struct pmt_builder *builder, const char *pmu,
                                   struct pmt_span name, bool *has)
{
    pmutab_record record;
    pmutab_status status = find_record(builder, name, pmt_span_of(pmu), &record);
    *has = status == PMUTAB_OK;
    if (status != PMUTAB_ERROR_NOT_FOUND)
        return status;
    pmt_format(builder->event, sizeof builder->event, "%s/%.*s/", pmu, (int)name.length, name.text);
    return exists(builder, builder->event, has);
}

pmutab_status pmt_read_event(struct pmt_builder *builder, const char *pmu, const char *text,
                             const struct pmt_formula_node *node, int parameter)
{
    const char *name = builder->name;
    pmt_formula_name(text, node, parameter, builder->name, sizeof builder->name);
    struct pmt_span head = {name, strcspn(name, ":/")};
    int model;
    bool tie;
    pmutab_status status = pmt_locate_core_pmu(builder, pmu, &model, &tie);
    tie &= !pmt_span_is(head, pmu);
    if (!status && tie)
        status = pmu_has_event(builder, pmu, head, &tie);
    if (status || !tie) {
        pmt_copy_text(builder->event, sizeof builder->event, name, strlen(name));
        return status;
    }

    /* What follows the head is nothing, ":mods", "//mods" or "/terms/mods". */
    const char *rest = pmt_span_end(head);
    const char *joint = rest[0] != '/' ? "/" : rest[1] == '/' ? "" : ",";
    pmt_format(builder->event, sizeof builder->event, "%s/%.*s%s%s", pmu, (int)head.length,
               head.text, joint, rest + (rest[0] != '\0'));
    return PMUTAB_OK;
}

pmutab_status pmt_machine_has_event(struct pmt_builder *builder, bool *has)
{
    return exists(builder, builder->event, has);
}

bool pmt_caller_has_event(const struct pmt_builder *builder)
{
    const pmutab_metrics_options *options = &builder->options;
    if (!options->has_event)
        return false;
    /* Counts may be named as the formula names them, without the PMU. */
    return options->has_event(options->context, builder->event) ||
           (strcmp(builder->name, builder->event) != 0 &&
            options->has_event(options->context, builder->name));
}

bool pmt_event_is_latency(const struct pmt_builder *builder)
{
    return strchr(pmt_event_modifiers(builder->event), 'R');
}

pmutab_status pmt_stored_latency(struct pmt_builder *builder, double *latency)
{
    const char *event = builder->event;
    struct pmt_span head = {event, strcspn(event, ":/")};
    pmutab_record record;
    pmutab_status status = find_record(builder, head, pmt_span_of(""), &record);
    if (status == PMUTAB_ERROR_NOT_FOUND && event[head.length] == '/') {
        const char *terms = pmt_span_end(head) + 1;
        status =
            find_record(builder, (struct pmt_span){terms, strcspn(terms, ",/")}, head, &record);
    }
    const char *mean =
        status ? "" : pmt_record_plain(&record, PMUTAB_FIELD_RETIREMENT_LATENCY_MEAN);
    const char *end;
    *latency = pmt_parse_double(mean, &end);
    if (end == mean || !isfinite(*latency))
        *latency = NAN;
    return pmt_optional(status);
}
