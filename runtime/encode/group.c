/* Puts the attrs in opening order. A typed group becomes one group for each hardware PMU, and
 * events that need a leader get one. */
#include "encode/encoder.h"

#include <inttypes.h>
#include <stdlib.h>

/* An attr's sort keys. Attrs with equal SET and PART form a group. */
enum {
    SET,  /* the index of the first attr of its typed or gathered group */
    PART, /* which PMU of that group */
    RANK, /* 0 for a leader that must come first */
};

static bool uses_counter(const struct pmt_attr *attr)
{
    return !(attr->flags & PMT_ATTR_ANY_GROUP);
}

static bool is_exempt(const struct pmt_attr *attr)
{
    return attr->target->limits & PMT_HAS_EXEMPT_CONFIG &&
           attr->attr.fields.config == attr->target->exempt_config;
}

/* For two attrs of one PMU. */
static bool clash(const struct pmt_attr *a, const struct pmt_attr *b)
{
    const struct pmt_pmu_format *unique = a->target->unique_field;
    if (a->flags & b->flags & (PMT_ATTR_NEEDS_LEADER | PMT_ATTR_IS_LEADER))
        return !((a->attr.fields.config ^ b->attr.fields.config) & a->target->leader.mask);
    return unique && is_exempt(a) == is_exempt(b) &&
           pmt_attr_field(a, &unique->field) == pmt_attr_field(b, &unique->field);
}

bool pmt_attrs_may_group(const struct pmt_attr *a, const struct pmt_attr *b)
{
    return !uses_counter(a) || !uses_counter(b) || (a->target == b->target && !clash(a, b));
}

static unsigned excludes_of(const struct pmt_attr *attr)
{
    const struct perf_event_attr *fields = &attr->attr.fields;
    return (unsigned)(fields->exclude_user | fields->exclude_kernel << 1 | fields->exclude_hv << 2 |
                      fields->exclude_idle << 3 | fields->exclude_host << 4 |
                      fields->exclude_guest << 5);
}

void pmt_attr_make_leader(const struct pmt_attr *member, struct pmt_attr *leader)
{
    const struct perf_event_attr *from = &member->attr.fields;
    struct perf_event_attr *to = &leader->attr.fields;
    pmt_attr_init(leader, member->target);
    to->config = member->target->leader.config;
    to->exclude_user = from->exclude_user;
    to->exclude_kernel = from->exclude_kernel;
    to->exclude_hv = from->exclude_hv;
    to->exclude_idle = from->exclude_idle;
    to->exclude_host = from->exclude_host;
    to->exclude_guest = from->exclude_guest;
    leader->name = member->target->leader_name;
    leader->cpus = member->target->cpus;
    leader->flags |=
        PMT_ATTR_IS_LEADER | (member->flags & (PMT_ATTR_TYPED_LEVELS | PMT_ATTR_TYPED_GUEST |
                                               PMT_ATTR_WEAK | PMT_ATTR_PER_CORE | PMT_ATTR_PFM));
    leader->event = -1;
    leader->group = member->group;
    leader->position = member->position;
    leader->length = member->length;
}

/* Ungrouped events that need a leader share one, as long as they count alike. */
struct gathering {
    const struct pmt_attr *members[16];
    size_t count;
};

static bool may_join(const struct gathering *open, const struct pmt_attr *attr)
{
    for (size_t at = 0; at < open->count; at++)
        if (!pmt_attrs_may_group(open->members[at], attr) ||
            excludes_of(open->members[at]) != excludes_of(attr) ||
            strcmp(open->members[at]->cpus, attr->cpus) != 0 ||
            (open->members[at]->flags | attr->flags) & PMT_ATTR_KEEP_PLACE)
            return false;
    return open->count && open->count < sizeof open->members / sizeof(const struct pmt_attr *);
}

static void gather(struct gathering *open, struct pmt_attr *attr)
{
    if (!(attr->flags & (PMT_ATTR_NEEDS_LEADER | PMT_ATTR_IS_LEADER)) ||
        attr->attr.fields.sample_period)
        return;
    if (may_join(open, attr))
        attr->order[SET] = open->members[0]->order[SET];
    else
        open->count = 0;
    open->members[open->count++] = attr;
}

static int by_order(const void *left, const void *right)
{
    const uint32_t *a = ((const struct pmt_attr *)left)->order;
    const uint32_t *b = ((const struct pmt_attr *)right)->order;
    int key = a[SET] != b[SET] ? SET : a[PART] != b[PART] ? PART : RANK;
    return (a[key] > b[key]) - (a[key] < b[key]);
}

static int by_set_and_pmu(const void *left, const void *right)
{
    const struct pmt_attr *a = left;
    const struct pmt_attr *b = right;
    if (a->order[SET] != b->order[SET] || a->target == b->target)
        return by_order(a, b);
    if (uses_counter(a) != uses_counter(b))
        return uses_counter(a) ? -1 : 1;
    if (a->target->type != b->target->type)
        return a->target->type < b->target->type ? -1 : 1;
    return strcmp(a->pmu, b->pmu);
}

/* Ends at the first attr that differs from `start` in any of the first `keys` sort keys. */
static struct pmt_attr *run_end(struct pmt_attr *start, const struct pmt_attr *end, size_t keys)
{
    struct pmt_attr *at = start;
    while (at < end && memcmp(at->order, start->order, keys * sizeof *at->order) == 0)
        at++;
    return at;
}

static bool has_event(const struct pmt_attr *start, const struct pmt_attr *end, int32_t event)
{
    for (; start < end; start++)
        if (start->event == event)
            return true;
    return false;
}

/* Gives each PMU of a set its own part. The events must have a PMU in common, or the group that
 * was typed could be counted nowhere. */
static pmutab_status split_set(const struct pmt_encoder *encoder, struct pmt_attr *start,
                               const struct pmt_attr *end)
{
    const struct pmt_attr *widest = start;
    const struct pmt_attr *widest_end = start;
    struct pmt_attr *at = start;
    for (uint32_t part = 0; at < end && uses_counter(at); part++) {
        const struct pmt_attr *first = at;
        for (; at < end && at->target == first->target; at++)
            at->order[PART] = part;
        if (at - first > widest_end - widest ||
            (at - first == widest_end - widest && first->event < widest->event)) {
            widest = first;
            widest_end = at;
        }
    }
    for (const struct pmt_attr *attr = start; attr < at; attr++)
        if (attr->target != widest->target && !(attr->flags & PMT_ATTR_WEAK) &&
            !has_event(widest, widest_end, attr->event))
            return pmt_encode_fail(encoder, PMUTAB_ERROR_UNSUPPORTED, pmt_typed_span(encoder, attr),
                                   "'%s' is on %s and '%s' is on %s, but a group cannot span "
                                   "hardware PMUs; put them in separate groups",
                                   attr->name, attr->pmu, widest->name, widest->pmu);
    return PMUTAB_OK;
}

static pmutab_status fail_clash(const struct pmt_encoder *encoder, const struct pmt_attr *earlier,
                                const struct pmt_attr *attr)
{
    const struct pmt_pmu_format *unique = attr->target->unique_field;
    struct pmt_span typed = pmt_typed_span(encoder, attr);
    if (!unique || is_exempt(attr))
        return pmt_encode_fail(encoder, PMUTAB_ERROR_UNSUPPORTED, typed,
                               "'%s' and '%s' need the same counter of %s; put them in separate "
                               "groups",
                               earlier->name, attr->name, attr->pmu);
    return pmt_encode_fail(encoder, PMUTAB_ERROR_UNSUPPORTED, typed,
                           "'%s' and '%s' both have %s=%" PRIu64
                           ", and %s counts one such event at a time; put them in separate groups",
                           earlier->name, attr->name, unique->name,
                           pmt_attr_field(attr, &unique->field), attr->pmu);
}

static pmutab_status check_clashes(const struct pmt_encoder *encoder, const struct pmt_attr *start,
                                   const struct pmt_attr *end)
{
    for (const struct pmt_attr *attr = start; attr < end; attr++) {
        if (!attr->target->unique_field &&
            !(attr->flags & (PMT_ATTR_NEEDS_LEADER | PMT_ATTR_IS_LEADER)))
            continue;
        for (const struct pmt_attr *earlier = start; earlier < attr; earlier++)
            if (!pmt_attrs_may_group(earlier, attr))
                return fail_clash(encoder, earlier, attr);
    }
    return PMUTAB_OK;
}

/* Marks the attr that must lead the group, appending it to the list if it was not typed. */
static pmutab_status choose_leader(struct pmt_encoder *encoder, size_t start, size_t end)
{
    struct pmt_attr *items = encoder->list->items;
    size_t member = end;
    size_t leader = end;
    for (size_t at = end; at-- > start;) {
        member = items[at].flags & PMT_ATTR_NEEDS_LEADER ? at : member;
        leader = items[at].flags & PMT_ATTR_IS_LEADER ? at : leader;
    }
    if (member == end)
        return PMUTAB_OK;
    if (leader == end) {
        leader = encoder->list->count;
        PMT_TRY(pmt_add_attr(encoder, items[member].target));
        items = encoder->list->items;
        pmt_attr_make_leader(&items[member], &items[leader]);
        items[leader].cpus = items[member].cpus;
        memcpy(items[leader].order, items[member].order, sizeof items->order);
    }
    items[leader].order[RANK] = 0;
    if (items[leader].attr.fields.sample_period)
        return pmt_encode_fail(
            encoder, PMUTAB_ERROR_UNSUPPORTED, pmt_typed_span(encoder, &items[leader]),
            "'%s' cannot sample while it leads '%s'", items[leader].name, items[member].name);
    return PMUTAB_OK;
}

/* Only a leader may be pinned or exclusive, and that holds for its whole group. */
static void link_group(pmutab_attrs *list, struct pmt_attr *start, const struct pmt_attr *end)
{
    for (struct pmt_attr *attr = start; attr < end; attr++) {
        attr->leader = (uint32_t)(start - list->items);
        if (attr == start)
            continue;
        start->attr.fields.pinned |= attr->attr.fields.pinned;
        start->attr.fields.exclusive |= attr->attr.fields.exclusive;
        attr->attr.fields.pinned = attr->attr.fields.exclusive = 0;
    }
}

/* Tool events are not opened, so they follow their typed group and are no part of it. */
static void assign_sets(pmutab_attrs *list)
{
    struct gathering open = {.count = 0};
    const struct pmt_attr *first = NULL;
    for (uint32_t at = 0; at < list->count; at++) {
        struct pmt_attr *attr = &list->items[at];
        attr->order[SET] = at;
        attr->order[PART] = 0;
        attr->order[RANK] = at + 1;
        if (attr->group < 0) {
            gather(&open, attr);
        } else if (!(attr->flags & PMT_ATTR_TOOL)) {
            first = first && first->group == attr->group ? first : attr;
            attr->order[SET] = first->order[SET];
            /* What pins the first event pins the part on each PMU. */
            attr->attr.fields.pinned |= first->attr.fields.pinned;
            attr->attr.fields.exclusive |= first->attr.fields.exclusive;
        }
    }
}

pmutab_status pmt_form_groups(struct pmt_encoder *encoder)
{
    pmutab_attrs *list = encoder->list;
    size_t typed = list->count;
    assign_sets(list);
    qsort(list->items, typed, sizeof *list->items, by_set_and_pmu);
    for (struct pmt_attr *start = list->items, *end; start < list->items + typed; start = end) {
        end = run_end(start, list->items + typed, 1);
        PMT_TRY(split_set(encoder, start, end));
    }
    qsort(list->items, typed, sizeof *list->items, by_order);
    for (size_t start = 0, end; start < typed; start = end) {
        end = (size_t)(run_end(list->items + start, list->items + typed, 2) - list->items);
        PMT_TRY(check_clashes(encoder, list->items + start, list->items + end));
        PMT_TRY(choose_leader(encoder, start, end));
    }
    qsort(list->items, list->count, sizeof *list->items, by_order);
    for (struct pmt_attr *start = list->items, *end; start < pmt_attrs_end(encoder); start = end) {
        end = run_end(start, pmt_attrs_end(encoder), 2);
        link_group(list, start, end);
    }
    return PMUTAB_OK;
}
