/* One event in perf's syntax: WORD[:WORD][/terms/][:modifiers]. */
#include "core/pmu_name.h"
#include "encode/encoder.h"
#include "encode/scan.h"

/* The text of a part that is absent is NULL. */
struct parts {
    struct pmt_span first;
    struct pmt_span second; /* a tracepoint's name, or the config after a type */
    struct pmt_span terms;
    struct pmt_span letters;
};

static bool is_number(struct pmt_span word, uint64_t *value)
{
    return pmt_is_digit(word.text[0]) && pmt_parse_u64(word.text, word.length, value) == PMUTAB_OK;
}

static pmutab_status take_terms(const struct pmt_encoder *encoder, struct pmt_span *rest,
                                struct pmt_span *terms)
{
    struct pmt_span slash = pmt_take(rest, 1);
    bool quoted = false;
    size_t length = 0;
    for (; length < rest->length && (quoted || rest->text[length] != '/'); length++)
        quoted ^= rest->text[length] == '\'';
    if (length == rest->length)
        return pmt_encode_fail(encoder, PMUTAB_ERROR_SYNTAX, slash, "%s",
                               quoted ? "a quote among these terms is not closed"
                                      : "the terms after this '/' need a '/' to close them");
    if (length > PMT_TERMS_MAX)
        return pmt_encode_fail(encoder, PMUTAB_ERROR_LIMIT, slash,
                               "an event's terms may have at most %d bytes", PMT_TERMS_MAX);
    *terms = pmt_take(rest, length);
    pmt_take(rest, 1);
    return PMUTAB_OK;
}

static pmutab_status take_ending(const struct pmt_encoder *encoder, struct pmt_span *rest,
                                 struct parts *parts)
{
    if (rest->length && rest->text[0] == '/')
        PMT_TRY(take_terms(encoder, rest, &parts->terms));
    if (pmt_take_mark(rest, ':') || parts->terms.text)
        parts->letters = pmt_take_word(rest);
    return PMUTAB_OK;
}

static pmutab_status take_parts(const struct pmt_encoder *encoder, struct pmt_span *rest,
                                struct parts *parts)
{
    if (!rest->length)
        return PMUTAB_OK;
    struct pmt_span ahead = *rest;
    if (pmt_take_mark(&ahead, ':')) {
        struct pmt_span word = pmt_take_word(&ahead);
        if (!pmt_are_letters(word)) {
            parts->second = word;
            *rest = ahead;
        }
    }
    return take_ending(encoder, rest, parts);
}

static pmutab_status build_all(struct pmt_encoder *encoder, const struct parts *parts)
{
    struct pmt_span unknown = {NULL, 0};
    PMT_EACH_NEW_ATTR (attr, encoder) {
        pmutab_status status = pmt_build(encoder, attr, parts->first, parts->terms, &unknown);
        if (unknown.text)
            return pmt_fail_unknown_term(encoder, unknown, attr->target);
        PMT_TRY(status);
    }
    return PMUTAB_OK;
}

/* Of the PMUs that a glob or a family's name stands for, those without the event drop out. */
static pmutab_status build_on_pmus(struct pmt_encoder *encoder, const struct parts *parts)
{
    struct pmt_attr *kept = pmt_first_attr(encoder);
    const struct pmt_target *first = kept->target;
    struct pmt_span unknown = {NULL, 0};
    PMT_EACH_NEW_ATTR (attr, encoder) {
        unknown.text = NULL;
        pmutab_status status = pmt_build(encoder, attr, parts->first, parts->terms, &unknown);
        if (unknown.text)
            continue;
        PMT_TRY(status);
        if (kept != attr)
            *kept = *attr;
        kept++;
    }
    encoder->list->count = (size_t)(kept - encoder->list->items);
    return kept > pmt_first_attr(encoder)
               ? PMUTAB_OK
               : pmt_fail_unknown_event(encoder, unknown, unknown, first);
}

/* What looked like a tracepoint may be an event with a slip in its modifiers. */
static pmutab_status fail_tracepoint(struct pmt_encoder *encoder, const struct parts *parts,
                                     pmutab_status status)
{
    struct pmt_span whole = pmt_span_between(parts->first.text, pmt_span_end(parts->second));
    if (!encoder->error)
        return status;
    struct pmt_encoder probe = *encoder;
    probe.error = NULL;
    uint64_t code = 0;
    if (pmt_parse_raw_code(parts->first, &code) || pmt_add_event(&probe, parts->first) == PMUTAB_OK)
        return pmt_check_letters(encoder, parts->second, false);
    char dotted[256];
    pmt_format(dotted, sizeof dotted, "%.*s.%.*s", PMT_SPAN_ARGS(parts->first),
               PMT_SPAN_ARGS(parts->second));
    if (pmt_add_event(&probe, pmt_span_of(dotted)) == PMUTAB_OK)
        return pmt_encode_fail(encoder, PMUTAB_ERROR_SYNTAX, whole,
                               "'%.*s' is libpfm4's syntax; choose that syntax, or write '%s'",
                               PMT_SPAN_ARGS(whole), dotted);
    if (status == PMUTAB_ERROR_NOT_FOUND)
        return pmt_encode_fail(encoder, status, whole, "no event or tracepoint matches '%.*s'",
                               PMT_SPAN_ARGS(whole));
    encoder->absent = true;
    return pmt_encode_fail(encoder, status, whole, "cannot look up the tracepoint '%.*s': %s",
                           PMT_SPAN_ARGS(whole), encoder->error->message);
}

static pmutab_status add_pair(struct pmt_encoder *encoder, const struct parts *parts,
                              const char *end)
{
    uint64_t type = 0;
    uint64_t config = 0;
    if (is_number(parts->first, &type)) {
        struct pmt_term term = {pmt_span_of("a PMU's type"), parts->first};
        PMT_TRY(pmt_term_number(encoder, &term, 0, UINT32_MAX, &type));
        term = (struct pmt_term){pmt_span_of("config"), parts->second};
        PMT_TRY(pmt_term_number(encoder, &term, 0, UINT64_MAX, &config));
        return pmt_add_numbered(encoder, (uint32_t)type, config);
    }
    pmutab_status status = pmt_add_tracepoints(encoder, parts->first, parts->second);
    if (status == PMUTAB_ERROR_NOT_FOUND || status == PMUTAB_ERROR_UNSUPPORTED ||
        status == PMUTAB_ERROR_PERMISSION)
        return fail_tracepoint(encoder, parts, status);
    PMT_TRY(status);
    struct pmt_span ending = pmt_span_between(pmt_span_end(parts->second), end);
    PMT_EACH_NEW_ATTR (attr, encoder)
        if (ending.length &&
            !(attr->name = pmt_attrs_keep(encoder->list, pmt_span_of(attr->name), ending)))
            return pmt_fail_memory(encoder->error);
    return PMUTAB_OK;
}

static pmutab_status add_parts(struct pmt_encoder *encoder, const struct parts *parts,
                               const char *end)
{
    uint64_t code = 0;
    pmutab_status status;
    if (parts->second.text) {
        PMT_TRY(add_pair(encoder, parts, end));
    } else if (pmt_parse_raw_code(parts->first, &code)) {
        PMT_TRY(pmt_add_numbered(encoder, PERF_TYPE_RAW, code));
    } else {
        /* A word with a dot is far more likely an event, and trying it as a PMU reads them all. */
        bool may_be_pmu = parts->terms.text && !memchr(parts->first.text, '.', parts->first.length);
        status = may_be_pmu ? pmt_add_pmus(encoder, parts->first) : PMUTAB_ERROR_NOT_FOUND;
        if (status == PMUTAB_ERROR_NOT_FOUND)
            status = pmt_add_event(encoder, parts->first);
        else
            return status == PMUTAB_OK ? build_on_pmus(encoder, parts) : status;
        if (status == PMUTAB_ERROR_NOT_FOUND && parts->terms.text && !may_be_pmu &&
            (status = pmt_add_pmus(encoder, parts->first)) == PMUTAB_OK)
            return build_on_pmus(encoder, parts);
        if (status == PMUTAB_ERROR_NOT_FOUND)
            return may_be_pmu ? pmt_fail_unknown_pmu(encoder, parts->first)
                              : pmt_fail_unknown_event(encoder, parts->first, parts->first, NULL);
        PMT_TRY(status);
    }
    return build_all(encoder, parts);
}

pmutab_status pmt_parse_perf_event(struct pmt_encoder *encoder, struct pmt_span *rest)
{
    struct parts parts = {.first = pmt_take_word(rest)};
    if (pmt_span_is(parts.first, "mem") && pmt_take_mark(rest, ':')) {
        PMT_TRY(pmt_add_breakpoint(encoder, rest));
        PMT_TRY(take_ending(encoder, rest, &parts));
        PMT_TRY(build_all(encoder, &parts));
    } else {
        PMT_TRY(take_parts(encoder, rest, &parts));
        /* Tracepoints copy their modifiers into each name, so a long word must not get that far. */
        if (parts.letters.length)
            PMT_TRY(parts.second.text && parts.letters.length < PMT_TERMS_MAX
                        ? PMUTAB_OK
                        : pmt_check_letters(encoder, parts.letters, false));
        PMT_TRY(add_parts(encoder, &parts, rest->text));
    }
    if (parts.letters.length)
        return pmt_apply_letters(encoder, parts.letters, false);
    PMT_EACH_NEW_ATTR (attr, encoder)
        attr->attr.fields.exclude_guest = 1;
    return PMUTAB_OK;
}
