/* Gives a grammar's symbols their codes, the most used the shortest, and stores their pieces. */
#ifndef GEN_PACK_DICTIONARY_H
#define GEN_PACK_DICTIONARY_H

#include "pack/grammar.h"
#include "pack/section.h"

struct code {
    uint32_t row;
    uint8_t index; /* from 1, in a row that has several pieces; else 0 */
};

struct dictionary {
    const struct grammar *grammar;
    struct code *codes; /* by symbol; from malloc */
    uint32_t one_byte_codes;
};

/* Fills the section of symbols and appends to the pieces. */
struct dictionary dictionary_build(const struct grammar *grammar, struct section *symbols,
                                   struct bytes *pieces);

void dictionary_write_entry(const struct dictionary *dictionary, size_t entry, struct bytes *out);

#endif
