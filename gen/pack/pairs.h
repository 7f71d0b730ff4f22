/* Re-Pair: gives a new symbol to the most frequent pair of neighbours, again and again, until no
 * pair occurs twice. Time and memory are linear in the input. */
#ifndef GEN_PACK_PAIRS_H
#define GEN_PACK_PAIRS_H

#include "pack/lists.h"

/* Shortens the sequences, whose items are below `symbols`. Returns two numbers for each new symbol,
 * counting up from `symbols`: what it stands for. */
struct numbers pairs_replace(struct sequences *sequences, uint32_t symbols);

#endif
