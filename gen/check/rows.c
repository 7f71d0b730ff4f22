/* Mapfile rows that no CPU can reach. */
#include "check/check.h"
#include "core/cpuid.h"
#include "pack/pattern_keys.h"

static bool keys_may_meet(const struct pattern_key *a, const struct pattern_key *b)
{
    size_t a_length = strlen(a->text);
    size_t b_length = strlen(b->text);
    if (a_length > b_length)
        return keys_may_meet(b, a);
    /* An x86 pattern without a stepping stands for the ids that have one. */
    return strncmp(a->text, b->text, a_length) == 0 &&
           (!a->exact || a_length == b_length || b->text[a_length] == '-');
}

bool rows_may_overlap(const struct row *a, const struct row *b)
{
    if (pmt_cpuid_match(a->row.arch, b->row.pattern, a->row.pattern, NULL) == PMUTAB_OK ||
        pmt_cpuid_match(a->row.arch, a->row.pattern, b->row.pattern, NULL) == PMUTAB_OK)
        return true;
    struct pattern_keys first = pattern_keys_expand(a->row.pattern);
    struct pattern_keys second = pattern_keys_expand(b->row.pattern);
    bool overlap = false;
    for (size_t i = 0; !overlap && i < first.count; i++)
        for (size_t j = 0; !overlap && j < second.count; j++)
            overlap = keys_may_meet(&first.keys[i], &second.keys[j]);
    pattern_keys_free(&first);
    pattern_keys_free(&second);
    return overlap;
}
