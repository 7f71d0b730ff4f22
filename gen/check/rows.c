/* Mapfile rows that no CPU can reach. */
#include "check/check.h"
#include "check/id_shape.h"
#include "core/cpuid.h"
#include "core/limits.h"
#include "pack/pattern_keys.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    /* The search for hidden rows gives up after this much work on one architecture. */
    COMPARISONS_MAX = 50000000,
    COST_OF_A_MATCH = 2000,
    X86_STEPPINGS = 16,
    ID_SIZE = PMT_PATTERN_MAX + 32
};

struct survey {
    const struct row *rows;
    struct pattern_keys *keys; /* of each row */
    size_t *rivals;            /* earlier rows that may match what the row at hand does */
    size_t rival_count;
    const struct row *winner; /* the first that was seen to do so */
    long work_left;
};

static bool is_midr(const struct row *row, uint64_t *midr)
{
    const char *pattern = row->row.pattern;
    return strcmp(row->row.arch, "arm64") == 0 &&
           pmt_parse_u64(pattern, strlen(pattern), midr) == PMUTAB_OK;
}

static struct pattern_keys keys_of(const struct row *row)
{
    char text[PMT_PATTERN_MAX + 1];
    uint64_t midr = 0;
    const char *pattern = row->row.pattern;
    /* The whole id must match anyway, so anchors at the ends change nothing. */
    size_t length = pmt_copy_text(text, sizeof text, pattern + (*pattern == '^'),
                                  strlen(pattern) - (*pattern == '^'));
    if (length && text[length - 1] == '$' && (length == 1 || text[length - 2] != '\\'))
        text[length - 1] = '\0';
    if (is_midr(row, &midr))
        pmt_format(text, sizeof text, "0x%016" PRIx64, midr);
    return pattern_keys_expand(text);
}

static bool keys_may_meet(const struct pattern_key *a, const struct pattern_key *b)
{
    size_t at = 0;
    while (a->text[at] && a->text[at] == b->text[at])
        at++;
    /* An x86 pattern without a stepping stands for the ids that have one. */
    return (!a->text[at] && (!a->exact || !b->text[at] || b->text[at] == '-')) ||
           (!b->text[at] && (!b->exact || a->text[at] == '-'));
}

static bool may_overlap(const struct row *a, const struct pattern_keys *a_keys, const struct row *b,
                        const struct pattern_keys *b_keys)
{
    uint64_t midr = 0;
    if (is_midr(a, &midr) && is_midr(b, &midr))
        return pmt_cpuid_match("arm64", a->row.pattern, b->row.pattern, NULL) == PMUTAB_OK ||
               pmt_cpuid_match("arm64", b->row.pattern, a->row.pattern, NULL) == PMUTAB_OK;
    if (is_midr(a, &midr) || is_midr(b, &midr))
        return true;
    for (size_t i = 0; i < a_keys->count; i++)
        for (size_t j = 0; j < b_keys->count; j++)
            if (keys_may_meet(&a_keys->keys[i], &b_keys->keys[j]))
                return true;
    return false;
}

static bool matches(struct survey *survey, const struct row *row, const char *id)
{
    survey->work_left -= COST_OF_A_MATCH;
    return pmt_cpuid_match(row->row.arch, row->row.pattern, id, NULL) == PMUTAB_OK;
}

static bool is_taken(struct survey *survey, const char *id)
{
    for (size_t at = 0; at < survey->rival_count && survey->work_left > 0; at++) {
        const struct row *rival = &survey->rows[survey->rivals[at]];
        if (matches(survey, rival, id)) {
            survey->winner = survey->winner ? survey->winner : rival;
            return true;
        }
    }
    return false;
}

static bool is_always_taken(struct survey *survey, const struct row *row, const char *id)
{
    if (is_taken(survey, id))
        return true;
    if (strcmp(row->row.arch, "x86") != 0 || id[pmt_cpuid_length_without_stepping(id)])
        return false;
    for (unsigned stepping = 0; stepping < X86_STEPPINGS; stepping++) {
        char whole[ID_SIZE + 2];
        pmt_format(whole, sizeof whole, "%s-%X", id, stepping);
        if (!is_taken(survey, whole))
            return false;
    }
    return true;
}

/* A key that is only the start of some ids is tried with a spread of endings. */
static bool is_key_hidden(struct survey *survey, const struct row *row,
                          const struct pattern_key *key)
{
    static const char *const endings[] = {
        "",   "0",  "1",  "5",   "9",   "A",    "F",    "a",     "f",        "10",      "55",
        "99", "FF", "ff", "-0",  "-F",  "1-F",  "6-55", "0000",  "1234",     "ffff",    "FFFF",
        "z",  "Z9", ",0", "999", "1-1", "-0x1", "0x1",  "fffff", "12345678", "ffffffff"};
    if (key->exact)
        return is_always_taken(survey, row, key->text);
    bool sampled = false;
    for (size_t at = 0; at < sizeof endings / sizeof *endings; at++) {
        char id[ID_SIZE];
        pmt_format(id, sizeof id, "%s%s", key->text, endings[at]);
        if (!id_shape_allows(row->row.arch, id, true) || !matches(survey, row, id))
            continue;
        if (!is_always_taken(survey, row, id))
            return false;
        sampled = true;
    }
    return sampled;
}

/* Rows of a later tree are meant to override, so only a row's own tree counts. */
static bool is_hidden(struct survey *survey, size_t index)
{
    const struct row *row = &survey->rows[index];
    const struct pattern_keys *keys = &survey->keys[index];
    survey->rival_count = 0;
    survey->winner = NULL;
    for (size_t at = 0; at < index && survey->work_left > 0; at++) {
        const struct row *earlier = &survey->rows[at];
        if (earlier->tree != row->tree)
            continue;
        if (strcmp(earlier->row.pattern, row->row.pattern) == 0) {
            survey->winner = earlier;
            return true;
        }
        survey->work_left -= (long)(keys->count * survey->keys[at].count);
        if (may_overlap(earlier, &survey->keys[at], row, keys))
            survey->rivals[survey->rival_count++] = at;
    }
    for (size_t at = 0; survey->rival_count && at < keys->count; at++)
        if (survey->work_left <= 0 ||
            (id_shape_allows(row->row.arch, keys->keys[at].text, keys->keys[at].exact) &&
             !is_key_hidden(survey, row, &keys->keys[at])))
            return false;
    return survey->winner != NULL;
}

/* Brackets and '?' often allow more than is meant; a spelled-out alternative is meant. */
static const struct pattern_key *impossible_key(const struct row *row,
                                                const struct pattern_keys *keys)
{
    const struct pattern_key *impossible = NULL;
    bool loose = strpbrk(row->row.pattern, "[?") != NULL;
    for (const struct pattern_key *key = keys->keys; key < keys->keys + keys->count; key++) {
        if (!id_shape_allows(row->row.arch, key->text, key->exact))
            impossible = impossible ? impossible : key;
        else if (loose)
            return NULL;
    }
    return impossible;
}

static void check_row(struct survey *survey, size_t index, struct diagnostics *diagnostics)
{
    const struct row *row = &survey->rows[index];
    const struct pattern_key *impossible = impossible_key(row, &survey->keys[index]);
    if (impossible) {
        diagnose(diagnostics, SEVERITY_WARNING, "unmatchable-row", row->pattern_place,
                 "no CPU has the id '%s%s'; %s", impossible->text, impossible->exact ? "" : "...",
                 id_shape_hint(row->row.arch));
    } else if (is_hidden(survey, index)) {
        diagnose(diagnostics, SEVERITY_WARNING, "hidden-row", row->pattern_place,
                 "the row for '%s' is never used, since earlier rows match all of its CPUs; move "
                 "it up or remove it",
                 row->row.pattern);
        diagnose_related(diagnostics, survey->winner->pattern_place, "this row matches first");
    }
}

/* Without its row, a CPU whose model was left out could match a broader row and count by another
 * model's codes. */
static bool guards_later_row(struct survey *survey, size_t index, size_t count)
{
    for (size_t at = index + 1; at < count; at++) {
        const struct row *later = &survey->rows[at];
        if (!later->folder->table || strcmp(later->row.type, "fallback") == 0)
            continue;
        survey->work_left -= (long)(survey->keys[index].count * survey->keys[at].count);
        if (survey->work_left <= 0 ||
            may_overlap(&survey->rows[index], &survey->keys[index], later, &survey->keys[at]))
            return true;
    }
    return false;
}

void check_rows(struct row *rows, size_t count, struct diagnostics *diagnostics)
{
    struct survey survey = {rows, must_calloc(count, sizeof *survey.keys),
                            must_calloc(count, sizeof *survey.rivals),
                            .work_left = COMPARISONS_MAX};
    for (size_t at = 0; at < count; at++)
        survey.keys[at] = keys_of(&rows[at]);
    for (size_t at = 0; at < count; at++) {
        if (rows[at].folder->table)
            check_row(&survey, at, diagnostics);
        else
            rows[at].guards = guards_later_row(&survey, at, count);
    }
    for (size_t at = 0; at < count; at++)
        pattern_keys_free(&survey.keys[at]);
    free(survey.keys);
    free(survey.rivals);
}
