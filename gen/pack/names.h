/* Compresses names. */
#ifndef GEN_PACK_NAMES_H
#define GEN_PACK_NAMES_H

#include "pack/grammar.h"
#include "pack/shelves.h"

/* It has an entry for each name of each range. */
struct grammar names_compress(const struct shelves *shelves);

#endif
