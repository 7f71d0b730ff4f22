/* Sixteen symbols share a row if their pieces are equally long, so symbols are sorted by length.
 * A phrase's length depends on the codes of its parts; therefore the length of every code is
 * settled first, and symbols are then sorted within each tier of equally long codes. */
#include "pack/dictionary.h"

#include "pack/number.h"

#include <stdbool.h>

enum {
    CODE_BYTES_MAX = 5
};

struct builder {
    struct dictionary dictionary;
    struct ranking ranking;
    uint8_t *code_lengths; /* by symbol */
    uint32_t *shapes;      /* by symbol: twice the piece's length, plus 1 for a literal */
    uint32_t *placed;      /* the ranked symbols in the order of their codes */
    size_t tier_ends[CODE_BYTES_MAX + 1];
    uint64_t tier_gaps[CODE_BYTES_MAX + 1]; /* codes set aside for groups that are not full */
};

static void add_uses(uint32_t *uses, struct sequence symbols)
{
    for (size_t at = 0; at < symbols.count; at++)
        uses[symbols.at[at]]++;
}

static struct ranking rank_symbols(const struct grammar *grammar)
{
    size_t count = grammar_symbols(grammar);
    uint32_t *uses = must_calloc(count + 1, sizeof *uses);
    add_uses(uses, (struct sequence){grammar->entries.items.at, grammar->entries.items.count});
    for (size_t symbol = count; symbol-- > grammar->words.count;)
        if (uses[symbol])
            add_uses(uses, grammar_phrase(grammar, symbol));
    struct ranking ranking = number_rank(uses, count);
    free(uses);
    return ranking;
}

static void choose_code_lengths(struct builder *builder)
{
    const struct ranking *ranking = &builder->ranking;
    uint64_t first = 0;
    size_t rank = 0;
    for (unsigned length = 1; length <= CODE_BYTES_MAX; length++) {
        uint64_t limit = number_limit(length, ranking->one_byte_codes);
        for (uint64_t code = first + builder->tier_gaps[length];
             code < limit && rank < ranking->count; code++)
            builder->code_lengths[ranking->order[rank++]] = (uint8_t)length;
        builder->tier_ends[length] = rank;
        first = limit;
    }
}

static void measure_pieces(struct builder *builder)
{
    const struct grammar *grammar = builder->dictionary.grammar;
    for (size_t symbol = 0; symbol < grammar->words.count; symbol++)
        builder->shapes[symbol] = 2 * grammar->words.items[symbol]->length + 1;
    for (size_t symbol = grammar->words.count; symbol < grammar_symbols(grammar); symbol++) {
        struct sequence parts = grammar_phrase(grammar, symbol);
        builder->shapes[symbol] = 0;
        for (size_t at = 0; at < parts.count; at++)
            builder->shapes[symbol] += 2U * builder->code_lengths[parts.at[at]];
    }
}

static void sort_tier_by_shape(struct builder *builder, size_t start, size_t end)
{
    const uint32_t *symbols = builder->ranking.order + start;
    uint32_t *shapes = must_calloc(end - start + 1, sizeof *shapes);
    for (size_t at = 0; at < end - start; at++)
        shapes[at] = builder->shapes[symbols[at]];
    struct ranking sorted = number_rank(shapes, end - start);
    for (size_t at = 0; at < sorted.count; at++)
        builder->placed[start + at] = symbols[sorted.order[at]];
    free(sorted.order);
    free(shapes);
}

/* False if a tier overflowed; it has then been given more room for gaps. */
static bool assign_codes(struct builder *builder)
{
    uint32_t singles = builder->ranking.one_byte_codes;
    bool fits = true;
    for (unsigned length = 1; length <= CODE_BYTES_MAX; length++) {
        size_t start = builder->tier_ends[length - 1];
        size_t end = builder->tier_ends[length];
        uint64_t first = length > 1 ? number_limit(length - 1, singles) : 0;
        uint64_t code = first;
        uint32_t shape = 0;
        sort_tier_by_shape(builder, start, end);
        for (size_t at = start; at < end; at++) {
            uint32_t symbol = builder->placed[at];
            if (length > 1 && builder->shapes[symbol] != shape)
                code += (singles - code) % PMT_SYMBOL_GROUP;
            shape = builder->shapes[symbol];
            builder->dictionary.codes[symbol] = (uint32_t)code++;
        }
        if (code > number_limit(length, singles)) {
            uint64_t gaps = code - first - (end - start);
            builder->tier_gaps[length] = gaps + gaps / 8;
            fits = false;
        }
    }
    return fits;
}

static void write_symbols(const struct dictionary *dictionary, struct sequence symbols,
                          struct bytes *out)
{
    for (size_t at = 0; at < symbols.count; at++)
        number_write(out, dictionary->codes[symbols.at[at]], dictionary->one_byte_codes);
}

static void write_pieces(const struct builder *builder, struct section *rows, struct bytes *pieces)
{
    const struct dictionary *dictionary = &builder->dictionary;
    const struct pool *words = &dictionary->grammar->words;
    uint32_t singles = rows->parameter = dictionary->one_byte_codes;
    for (size_t at = 0; at < builder->ranking.count; at++) {
        uint32_t symbol = builder->placed[at];
        uint32_t code = dictionary->codes[symbol];
        size_t row = code < singles ? code : singles + (code - singles) / PMT_SYMBOL_GROUP;
        while (rows->row_count < row)
            section_add_row(rows);
        if (rows->row_count == row) {
            uint64_t *cells = section_add_row(rows);
            cells[PMT_SYMBOL_OFFSET] = pieces->count;
            cells[PMT_SYMBOL_LENGTH] = builder->shapes[symbol] / 2;
            cells[PMT_SYMBOL_LITERAL] = builder->shapes[symbol] % 2;
        }
        if (symbol < words->count)
            bytes_append(pieces, words->items[symbol]->bytes, words->items[symbol]->length);
        else
            write_symbols(dictionary, grammar_phrase(dictionary->grammar, symbol), pieces);
    }
}

struct dictionary dictionary_build(const struct grammar *grammar, struct section *symbols,
                                   struct bytes *pieces)
{
    size_t count = grammar_symbols(grammar) + 1;
    struct builder builder = {.ranking = rank_symbols(grammar)};
    builder.dictionary = (struct dictionary){grammar, must_calloc(count, sizeof(uint32_t)),
                                             builder.ranking.one_byte_codes};
    builder.code_lengths = must_calloc(count, sizeof *builder.code_lengths);
    builder.shapes = must_calloc(count, sizeof *builder.shapes);
    builder.placed = must_calloc(count, sizeof *builder.placed);
    do {
        choose_code_lengths(&builder);
        measure_pieces(&builder);
    } while (!assign_codes(&builder));
    write_pieces(&builder, symbols, pieces);
    free(builder.ranking.order);
    free(builder.code_lengths);
    free(builder.shapes);
    free(builder.placed);
    return builder.dictionary;
}

void dictionary_write_entry(const struct dictionary *dictionary, size_t entry, struct bytes *out)
{
    write_symbols(dictionary, sequences_get(&dictionary->grammar->entries, entry), out);
    bytes_add(out, 0);
}
