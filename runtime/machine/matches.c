/* The PMUs that a record is for. Few records differ in this, so each answer is kept. */
#include "core/db.h"
#include "core/pattern.h"
#include "core/pmu_name.h"
#include "machine/state.h"

#include <stdlib.h>

/* An image stores each string once, so equal addresses stand for equal text. */
struct question {
    const pmutab_machine *machine;
    const char *pattern;
    const char *compat; /* NULL if any identifier will do */
    int table;          /* that the PMU's model must have, or -1 */
};

struct match {
    struct question question;
    struct pmt_pmu_set *set;
    pmt_lazy next;
};

static void free_matches(void *first)
{
    for (struct match *match = first, *next; match; match = next) {
        next = pmt_lazy_get(&match->next);
        free(match->set);
        free(match);
    }
}

void pmt_machine_free_matches(pmutab_machine *machine)
{
    for (size_t at = 0; at < PMT_MATCH_BUCKETS; at++)
        free_matches(pmt_lazy_get(&machine->matches[at]));
}

static bool name_may_match(const struct pmt_root *root, const char *path, const char *name,
                           const void *context)
{
    (void)root;
    (void)path;
    return pmt_pmu_name_matches(((const struct question *)context)->pattern, name);
}

static bool alias_may_match(const struct pmt_root *root, const char *path, const char *name,
                            const void *context)
{
    char file[PMT_PATH_SIZE];
    char alias[PMT_SHORT_FILE_SIZE];
    return pmt_root_read(root, pmt_path(file, "%s/alias", path), alias, sizeof alias, NULL) ==
               PMUTAB_OK &&
           name_may_match(root, path, alias, context) && !name_may_match(root, path, name, context);
}

static bool answers_to(const pmutab_pmu *pmu, const char *name, const char *pattern)
{
    return name && (pmu->uncore ? pmt_pmu_name_matches(pattern, name) : strcmp(pattern, name) == 0);
}

static bool has_its_table(const pmutab_pmu *pmu, const struct question *question)
{
    return question->table < 0 || question->machine->models[pmu->model].table == question->table;
}

static pmutab_status check_pmu(const pmutab_pmu *pmu, const void *context, pmutab_error *error)
{
    const struct question *question = context;
    const char *pattern = question->pattern;
    if (!has_its_table(pmu, question) ||
        (strcmp(pattern, PMT_DEFAULT_CORE) != 0 && !answers_to(pmu, pmu->name, pattern) &&
         !answers_to(pmu, pmu->alias, pattern)))
        return PMUTAB_ERROR_NOT_FOUND;
    if (!question->compat)
        return PMUTAB_OK;
    return pmu->identifier ? pmt_pattern_match(question->compat, pmu->identifier, error)
                           : PMUTAB_ERROR_NOT_FOUND;
}

static pmutab_status select_cores(const struct question *question, struct pmt_pmu_set **set,
                                  pmutab_error *error)
{
    const struct pmt_pmu_set *cores = NULL;
    pmutab_status status = pmt_machine_core_pmus(question->machine, &cores, error);
    if (status != PMUTAB_OK)
        return status;
    if (!(*set = calloc(1, sizeof **set + cores->count * sizeof(const pmutab_pmu *))))
        return pmt_fail_memory(error);
    for (size_t at = 0; at < cores->count; at++)
        if (has_its_table(cores->pmus[at], question))
            (*set)->pmus[(*set)->count++] = cores->pmus[at];
    return PMUTAB_OK;
}

static pmutab_status answer(const struct question *question, struct pmt_pmu_set **set,
                            pmutab_error *error)
{
    bool has_unit = strcmp(question->pattern, PMT_DEFAULT_CORE) != 0;
    if (!has_unit && !question->compat)
        return select_cores(question, set, error);

    /* With a Compat and no Unit, a record is for whichever PMU has that identifier. */
    struct pmt_pmu_filter filter = {has_unit ? name_may_match : NULL, check_pmu, question};
    pmutab_status status = pmt_machine_select_pmus(question->machine, &filter, set, error);
    if (status != PMUTAB_OK || (*set)->count || !has_unit)
        return status;

    /* Second names cost a file for every PMU, so they are the last resort. */
    free(*set);
    *set = NULL;
    filter.wanted = alias_may_match;
    return pmt_machine_select_pmus(question->machine, &filter, set, error);
}

static struct question question_of(const pmutab_machine *machine, const pmutab_record *record)
{
    struct question question = {machine, pmt_record_plain(record, PMUTAB_FIELD_PMU),
                                pmt_record_plain(record, PMUTAB_FIELD_COMPAT), -1};
    bool is_of_model = false;
    if (machine->model_count > 1 || machine->table_is_forced) {
        size_t position = pmt_machine_table_position(machine, record);
        is_of_model =
            position < machine->table_count && machine->tables[position].role == PMT_TABLE_MODEL;
    }
    if (!*question.compat || (is_of_model && machine->table_is_forced))
        question.compat = NULL;
    if (is_of_model)
        question.table = pmt_record_table(record);
    return question;
}

pmutab_status pmt_machine_record_pmus(const pmutab_machine *machine, const pmutab_record *record,
                                      const struct pmt_pmu_set **set, pmutab_error *error)
{
    const struct question question = question_of(machine, record);
    size_t hash = (uintptr_t)question.pattern + (uintptr_t)question.compat;
    for (const pmt_lazy *slot = &machine->matches[hash % PMT_MATCH_BUCKETS];;) {
        struct match *match = pmt_lazy_get(slot);
        if (!match) {
            if (!(match = calloc(1, sizeof *match)))
                return pmt_fail_memory(error);
            match->question = question;
            pmutab_status status = answer(&question, &match->set, error);
            if (status != PMUTAB_OK) {
                free_matches(match);
                return status;
            }
            match = pmt_lazy_publish(slot, match, free_matches);
        }
        if (match->question.pattern == question.pattern &&
            match->question.compat == question.compat && match->question.table == question.table) {
            *set = match->set;
            return PMUTAB_OK;
        }
        slot = &match->next;
    }
}
