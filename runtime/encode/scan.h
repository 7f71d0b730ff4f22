/* Moving through an event string. */
#ifndef PMT_ENCODE_SCAN_H
#define PMT_ENCODE_SCAN_H

#include "core/terms.h"

static inline struct pmt_span pmt_take(struct pmt_span *rest, size_t length)
{
    struct pmt_span taken = {rest->text, length};
    *rest = (struct pmt_span){rest->text + length, rest->length - length};
    return taken;
}

static inline void pmt_skip_spaces(struct pmt_span *rest)
{
    while (rest->length && pmt_is_space(rest->text[0]))
        pmt_take(rest, 1);
}

static inline bool pmt_take_mark(struct pmt_span *rest, char mark)
{
    bool found = rest->length && rest->text[0] == mark;
    pmt_take(rest, found);
    return found;
}

/* Up to a space, a control character or one of , / : { } */
static inline struct pmt_span pmt_take_word(struct pmt_span *rest)
{
    static const bool ends[256] = {[','] = 1, ['/'] = 1, [':'] = 1, ['{'] = 1, ['}'] = 1};
    const unsigned char *text = (const unsigned char *)rest->text;
    size_t length = 0;
    while (length < rest->length && text[length] > ' ' && !ends[text[length]])
        length++;
    return pmt_take(rest, length);
}

#endif
