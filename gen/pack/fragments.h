/* Compression for what every lookup must decode. Re-Pair proposes longer words, and those that pay
 * are stored spelled out, so there are no phrases to follow. */
#ifndef GEN_PACK_FRAGMENTS_H
#define GEN_PACK_FRAGMENTS_H

#include "pack/grammar.h"

/* Consumes a grammar without phrases, and gives the same entries in fewer words. */
struct grammar fragments_choose(struct grammar short_words);

#endif
