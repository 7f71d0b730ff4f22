#include "pack/grammar.h"

#include "core/image_format.h"
#include "pack/parted_pairs.h"

#include <stdbool.h>

enum {
    PART_SIZE = 1 << 20 /* words; Linux 7.3 has 616,000, so it is not split */
};

/* A symbol as Re-Pair leaves it: a word, a given phrase or a pair. */
struct draft {
    struct sequence parts;
    uint32_t uses;
    uint32_t size;   /* in final symbols, where it is used */
    uint32_t symbol; /* its final number, if it is kept */
    uint8_t depth;
    bool kept;
    bool holds_given; /* it is or contains a given phrase */
};

struct pruner {
    struct draft *drafts;
    struct grammar *grammar;
    struct numbers stack;
};

/* Spells out the drafts that were not kept. */
static void write_parts(struct pruner *pruner, struct sequence parts, struct sequences *out)
{
    struct numbers *stack = &pruner->stack;
    for (;;) {
        while (parts.count)
            numbers_add(stack, parts.at[--parts.count]);
        if (!stack->count)
            break;
        const struct draft *draft = &pruner->drafts[stack->at[--stack->count]];
        if (draft->kept)
            numbers_add(&out->items, draft->symbol);
        else
            parts = draft->parts;
    }
    sequences_end(out);
}

static void keep_if_it_pays(struct pruner *pruner, struct draft *draft)
{
    for (size_t at = 0; at < draft->parts.count; at++) {
        const struct draft *part = &pruner->drafts[draft->parts.at[at]];
        draft->size += part->size;
        draft->depth = part->depth > draft->depth ? part->depth : draft->depth;
    }
    if ((uint64_t)draft->uses * draft->size <= (uint64_t)draft->uses + draft->size ||
        draft->depth == PMT_PHRASE_DEPTH_MAX || draft->size > PMT_PIECE_MAX / PMT_CODE_BYTES_MAX)
        return;
    draft->symbol = (uint32_t)grammar_symbols(pruner->grammar);
    write_parts(pruner, draft->parts, &pruner->grammar->phrases);
    draft->kept = true;
    draft->size = 1;
    draft->depth++;
}

static void count_uses(struct draft *drafts, const struct numbers *symbols)
{
    for (size_t at = 0; at < symbols->count; at++)
        drafts[symbols->at[at]].uses++;
}

void grammar_compress(struct grammar *grammar, unsigned jobs)
{
    size_t words = grammar->words.count;
    size_t first_pair = grammar_symbols(grammar);
    struct sequences all = {0};
    sequences_move(&all, &grammar->phrases);
    sequences_move(&all, &grammar->entries);
    struct numbers pairs = pairs_replace_in_parts(&all, (uint32_t)first_pair, PART_SIZE, jobs);

    size_t count = first_pair + pairs.count / 2;
    struct draft *drafts = must_calloc(count + 1, sizeof *drafts);
    for (size_t at = 0; at < count; at++) {
        if (at < words) {
            drafts[at] = (struct draft){.size = 1, .symbol = (uint32_t)at, .kept = true};
        } else if (at < first_pair) {
            drafts[at].parts = sequences_get(&all, at - words);
            drafts[at].holds_given = true;
        } else {
            const uint32_t *pair = pairs.at + 2 * (at - first_pair);
            drafts[at].parts = (struct sequence){pair, 2};
            drafts[at].holds_given = drafts[pair[0]].holds_given || drafts[pair[1]].holds_given;
        }
    }
    count_uses(drafts, &all.items);
    count_uses(drafts, &pairs);

    /* Parts before wholes: pairs of words, then the given phrases, then the pairs of those. */
    struct pruner pruner = {drafts, grammar, {0}};
    for (int holds_given = 0; holds_given < 2; holds_given++)
        for (size_t at = words; at < count; at++)
            if (drafts[at].holds_given == holds_given)
                keep_if_it_pays(&pruner, &drafts[at]);
    for (size_t at = first_pair - words; at < sequences_count(&all); at++)
        write_parts(&pruner, sequences_get(&all, at), &grammar->entries);

    free(pruner.stack.at);
    free(drafts);
    free(pairs.at);
    sequences_free(&all);
}

void grammar_free(struct grammar *grammar)
{
    pool_free(&grammar->words);
    sequences_free(&grammar->phrases);
    sequences_free(&grammar->entries);
}
