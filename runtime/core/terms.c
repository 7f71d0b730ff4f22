#include "core/terms.h"

enum {
    TERM = PMT_ENDS_TERM_WORD,
    PERF = PMT_ENDS_PERF_WORD,
    PFM = PMT_ENDS_PFM_WORD,
    ALL = TERM | PERF | PFM
};

const unsigned char pmt_word_ends[256] = {
    [0 ... ' '] = ALL,  [','] = ALL,        ['='] = TERM | PFM, [':'] = PERF | PFM,
    ['{'] = PERF | PFM, ['}'] = PERF | PFM, ['/'] = PERF,       ['.'] = PFM,
};

static const char *skip_spaces(const char *at, const char *end)
{
    while (at < end && pmt_is_space(*at))
        at++;
    return at;
}

static const char *read_quoted(const char *at, const char *end, struct pmt_span *word)
{
    const char *close = memchr(at + 1, '\'', (size_t)(end - at - 1));
    *word = close ? pmt_span_between(at + 1, close) : pmt_span_between(at, at);
    return close ? skip_spaces(close + 1, end) : at;
}

/* Returns the place after the word, which is empty if a quote is not closed. */
static inline const char *read_word(const char *at, const char *end, struct pmt_span *word)
{
    if (at < end && (unsigned char)*at <= '\'') {
        at = skip_spaces(at, end);
        if (at < end && *at == '\'')
            return read_quoted(at, end, word);
    }
    const char *start = at;
    while (at < end && !(pmt_word_ends[(unsigned char)*at] & PMT_ENDS_TERM_WORD))
        at++;
    *word = pmt_span_between(start, at);
    return at < end && (unsigned char)*at <= ' ' ? skip_spaces(at, end) : at;
}

bool pmt_term_next(struct pmt_span *rest, struct pmt_term *term)
{
    const char *end = pmt_span_end(*rest);
    const char *at = read_word(rest->text, end, &term->name);
    bool good = term->name.length > 0;
    term->value = (struct pmt_span){NULL, 0};
    if (good && at < end && *at == '=') {
        at = read_word(at + 1, end, &term->value);
        good = term->value.length > 0;
    }
    if (good && at < end) {
        good = *at == ',' && skip_spaces(at + 1, end) < end;
        at += good;
    }
    *rest = pmt_span_between(at, end);
    return good;
}

bool pmt_parse_raw_code(struct pmt_span word, uint64_t *code)
{
    if (word.length < 2 || word.text[0] != 'r')
        return false;
    size_t at = word.length > 3 && word.text[1] == '0' && word.text[2] == 'x' ? 3 : 1;
    if (word.length - at > 16)
        return false;
    for (*code = 0; at < word.length; at++) {
        int digit = pmt_hex_value(word.text[at]);
        if (digit < 0)
            return false;
        *code = *code << 4 | (uint64_t)digit;
    }
    return true;
}
