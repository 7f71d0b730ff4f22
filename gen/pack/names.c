#include "pack/names.h"

#include "core/image_format.h"
#include "pack/fragments.h"

/* A word is a run of letters and digits with the punctuation before it. The last has the NUL. */
static void add_name(struct grammar *grammar, const char *name)
{
    for (const char *end = name; *end; name = end) {
        while (*end && !pmt_is_word_byte((unsigned char)*end))
            end++;
        while (pmt_is_word_byte((unsigned char)*end))
            end++;
        grammar_add_word(grammar, name, end + !*end);
    }
    sequences_end(&grammar->entries);
}

struct grammar names_compress(const struct shelves *shelves)
{
    struct grammar grammar = {0};
    for (size_t at = 0; at < shelves->variant_count; at++)
        if (shelves->variants[at].last)
            add_name(&grammar, field_text(shelves->variants[at].record, PMUTAB_FIELD_NAME));
    return fragments_choose(grammar);
}
