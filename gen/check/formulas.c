/* The syntax of formulas, and the names in them. */
#include "check/check.h"

static void check_formula(struct object *object, enum key key, const char *text)
{
    pmutab_error error;
    if (!text || pmt_formula_parse(&object->worker->formula, text, &error) == PMUTAB_OK)
        return;
    diagnose(&object->worker->diagnostics, SEVERITY_ERROR, "formula",
             json_place_in_string(object_place(object, key).value, error.position, error.length),
             "%s: %s", key_table[key].name, error.message);
}

void check_formulas(struct object *object, struct definition *metric)
{
    check_formula(object, KEY_METRIC_EXPR, metric->record.text[PMUTAB_FIELD_EXPR]);
    check_formula(object, KEY_METRIC_THRESHOLD, metric->record.text[PMUTAB_FIELD_THRESHOLD]);
}
