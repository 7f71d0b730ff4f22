#include "metric/builder.h"

#include <stdlib.h>

/* The set's needs end in the range that is being gathered. A mark keeps repeats out of it. */
static struct pmt_range open_range(struct pmt_builder *builder)
{
    builder->mark++;
    return (struct pmt_range){.start = builder->set->needs.count};
}

static pmutab_status gather(struct pmt_builder *builder, int number)
{
    const uint32_t unmarked = 0;
    while (builder->marks.count <= (uint32_t)number) {
        pmutab_status status =
            pmt_list_add(&builder->marks, &unmarked, sizeof unmarked, builder->error);
        if (status)
            return status;
    }
    uint32_t *mark = (uint32_t *)builder->marks.items + number;
    if (*mark == builder->mark)
        return PMUTAB_OK;
    *mark = builder->mark;
    return pmt_list_add(&builder->set->needs, &number, sizeof number, builder->error);
}

static int compare_numbers(const void *a, const void *b)
{
    return *(const int *)a - *(const int *)b;
}

static struct pmt_range close_range(struct pmt_builder *builder, struct pmt_range range)
{
    range.count = builder->set->needs.count - range.start;
    if (range.count > 1)
        qsort((int *)builder->set->needs.items + range.start, range.count, sizeof(int),
              compare_numbers);
    return range;
}

static pmutab_status gather_inputs_of(struct pmt_builder *builder, struct pmt_metric *metric)
{
    struct pmt_range range = metric->needs[PMUTAB_NEED_INPUTS];
    pmutab_status status = PMUTAB_OK;
    if (metric->mark == builder->mark)
        return status;
    metric->mark = builder->mark;
    for (uint32_t i = 0; i < range.count && !status; i++)
        status = gather(builder, ((int *)builder->set->needs.items)[range.start + i]);
    return status;
}

static pmutab_status gather_steps(struct pmt_builder *builder, uint32_t first)
{
    const struct pmt_step *step = (struct pmt_step *)builder->set->steps.items + first;
    pmutab_status status = PMUTAB_OK;
    for (; step->kind != PMT_STEP_END && !status; step++) {
        if (step->kind == PMT_STEP_INPUT)
            status = gather(builder, (int)step->operand);
        else if (step->kind == PMT_STEP_METRIC)
            status = gather_inputs_of(builder, pmt_metric_at(builder->set, step->operand));
    }
    return status;
}

pmutab_status pmt_list_value_needs(struct pmt_builder *builder, struct pmt_metric *metric,
                                   const int *named, uint32_t named_count)
{
    struct pmt_range range = open_range(builder);
    pmutab_status status = gather_steps(builder, metric->value_start);
    metric->needs[PMUTAB_NEED_INPUTS] = close_range(builder, range);
    metric->needs[PMUTAB_NEED_THRESHOLD_INPUTS] = metric->needs[PMUTAB_NEED_INPUTS];

    range = open_range(builder);
    for (uint32_t i = 0; i < named_count && !status; i++)
        status = gather(builder, named[i]);
    metric->needs[PMUTAB_NEED_METRICS] = close_range(builder, range);
    return status;
}

pmutab_status pmt_list_threshold_needs(struct pmt_builder *builder, struct pmt_metric *metric)
{
    struct pmt_range range = open_range(builder);
    pmutab_status status = gather_inputs_of(builder, metric);
    if (!status)
        status = gather_steps(builder, metric->threshold_start);
    metric->needs[PMUTAB_NEED_THRESHOLD_INPUTS] = close_range(builder, range);
    return status;
}
