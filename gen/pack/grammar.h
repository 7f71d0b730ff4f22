/* Entries as sequences of symbols. A symbol is a word, or a phrase of lower symbols. */
#ifndef GEN_PACK_GRAMMAR_H
#define GEN_PACK_GRAMMAR_H

#include "pack/lists.h"
#include "pack/pool.h"

/* Symbols count through the words and then the phrases. A word that ends in a NUL ends a name.
 * A zeroed grammar is empty. */
struct grammar {
    struct pool words;
    struct sequences phrases;
    struct sequences entries;
};

static inline size_t grammar_symbols(const struct grammar *grammar)
{
    return grammar->words.count + sequences_count(&grammar->phrases);
}

static inline struct sequence grammar_phrase(const struct grammar *grammar, size_t symbol)
{
    return sequences_get(&grammar->phrases, symbol - grammar->words.count);
}

/* Adds to the entry that has not yet been ended. */
static inline void grammar_add_word(struct grammar *grammar, const char *start, const char *end)
{
    numbers_add(&grammar->entries.items, pool_add(&grammar->words, start, (size_t)(end - start)));
}

/* Makes phrases of what repeats, and keeps those that save space. The phrases that it starts with
 * must consist of words. */
void grammar_compress(struct grammar *grammar, unsigned jobs);

void grammar_free(struct grammar *grammar);

#endif
