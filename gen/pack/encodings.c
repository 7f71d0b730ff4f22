#include "pack/encodings.h"

#include "pack/fragments.h"

/* Wide masks are many, but their upper and lower digits repeat. */
enum {
    NARROW_VALUE_MAX = 5,
    LOWER_DIGITS = 4
};

/* The words are ",key=" and "value". */
static void add_encoding(struct grammar *grammar, const char *text)
{
    while (*text) {
        const char *end = text + 1;
        while (*end && *end != ',' && end[-1] != '=')
            end++;
        if (end[-1] != '=' && end - text > NARROW_VALUE_MAX) {
            grammar_add_word(grammar, text, end - LOWER_DIGITS);
            text = end - LOWER_DIGITS;
        }
        grammar_add_word(grammar, text, end);
        text = end;
    }
    sequences_end(&grammar->entries);
}

struct grammar encodings_compress(const struct shelves *shelves)
{
    struct grammar grammar = {0};
    for (size_t at = 0; at < shelves->variant_count; at++)
        if (shelves->variants[at].new_encoding)
            add_encoding(&grammar, field_text(shelves->variants[at].record, PMUTAB_FIELD_ENCODING));
    return fragments_choose(grammar);
}
