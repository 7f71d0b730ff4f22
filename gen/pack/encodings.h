/* Compresses the events' terms. */
#ifndef GEN_PACK_ENCODINGS_H
#define GEN_PACK_ENCODINGS_H

#include "pack/grammar.h"
#include "pack/shelves.h"

/* It has an entry for each variant with a new encoding. */
struct grammar encodings_compress(const struct shelves *shelves);

#endif
