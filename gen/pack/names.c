#include "pack/names.h"

#include "core/image_format.h"

/* A phrase is stored spelled out if each lookup that it shortens pays for a part of a byte. */
enum {
    LOOKUPS_PER_BYTE = 2
};

/* A word is a run of letters and digits with the punctuation before it. */
static void add_name(struct grammar *grammar, const char *name)
{
    while (*name) {
        const char *end = name;
        while (*end && !pmt_is_word_byte((unsigned char)*end))
            end++;
        while (pmt_is_word_byte((unsigned char)*end))
            end++;
        numbers_add(&grammar->entries.items, pool_add(&grammar->words, name, (size_t)(end - name)));
        name = end;
    }
    sequences_end(&grammar->entries);
}

static void spell(const struct grammar *grammar, size_t symbol, struct bytes *out)
{
    if (symbol < grammar->words.count) {
        const struct pool_item *word = grammar->words.items[symbol];
        bytes_append(out, word->bytes, word->length);
        return;
    }
    struct sequence parts = grammar_phrase(grammar, symbol);
    for (size_t at = 0; at < parts.count; at++)
        spell(grammar, parts.at[at], out);
}

static void renumber(struct numbers *symbols, const uint32_t *numbers)
{
    for (size_t at = 0; at < symbols->count; at++)
        symbols->at[at] = numbers[symbols->at[at]];
}

/* Turns the phrases that are read most into words, which take one step to decode. */
static void flatten_busy_phrases(struct grammar *grammar)
{
    size_t count = grammar_symbols(grammar);
    size_t words = grammar->words.count;
    uint32_t *reads = must_calloc(count + 1, sizeof *reads);
    struct pool_item *flat = must_calloc(count + 1, sizeof *flat);
    struct arena spellings = {0};
    struct bytes spelling = {0};
    for (size_t at = 0; at < grammar->entries.items.count; at++)
        reads[grammar->entries.items.at[at]]++;
    for (size_t symbol = count; symbol-- > words;) {
        struct sequence parts = grammar_phrase(grammar, symbol);
        spelling.count = 0;
        spell(grammar, symbol, &spelling);
        if (spelling.count <= 2 * parts.count + reads[symbol] * parts.count / LOOKUPS_PER_BYTE) {
            flat[symbol].bytes = arena_copy(&spellings, spelling.at, spelling.count);
            flat[symbol].length = (uint32_t)spelling.count;
        }
        for (size_t at = 0; !flat[symbol].bytes && at < parts.count; at++)
            reads[parts.at[at]] += reads[symbol];
    }

    uint32_t *numbers = reads;
    struct sequences phrases = {0};
    for (size_t symbol = 0; symbol < count; symbol++)
        numbers[symbol] = flat[symbol].bytes
                              ? pool_add(&grammar->words, flat[symbol].bytes, flat[symbol].length)
                              : (uint32_t)symbol;
    for (size_t symbol = words; symbol < count; symbol++) {
        if (flat[symbol].bytes)
            continue;
        numbers[symbol] = (uint32_t)(grammar->words.count + sequences_count(&phrases));
        numbers_append(&phrases.items, sequences_get(&grammar->phrases, symbol - words));
        sequences_end(&phrases);
    }
    sequences_free(&grammar->phrases);
    grammar->phrases = phrases;
    renumber(&grammar->phrases.items, numbers);
    renumber(&grammar->entries.items, numbers);
    free(numbers);
    free(flat);
    free(spelling.at);
    arena_free(&spellings);
}

struct grammar names_compress(const struct shelves *shelves)
{
    struct grammar grammar = {0};
    for (size_t at = 0; at < shelves->variant_count; at++)
        if (shelves->variants[at].last)
            add_name(&grammar, field_text(shelves->variants[at].record, PMUTAB_FIELD_NAME));
    grammar_compress(&grammar);
    flatten_busy_phrases(&grammar);
    return grammar;
}
