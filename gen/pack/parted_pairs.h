/* Re-Pair for input that outgrows the processor's caches, where it would run at half its speed. */
#ifndef GEN_PACK_PARTED_PAIRS_H
#define GEN_PACK_PARTED_PAIRS_H

#include "pack/lists.h"

/* As pairs_replace, but works on runs of about `part_size` items apart, on `jobs` threads. A pair
 * that several parts find gets a symbol in each. */
struct numbers pairs_replace_in_parts(struct sequences *sequences, uint32_t symbols,
                                      size_t part_size, unsigned jobs);

#endif
