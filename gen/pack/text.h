/* Compresses descriptions, formulas and the other long fields. */
#ifndef GEN_PACK_TEXT_H
#define GEN_PACK_TEXT_H

#include "pack/grammar.h"
#include "pack/shelves.h"

/* It has an entry for each variant with new text. */
struct grammar text_compress(const struct shelves *shelves, unsigned jobs);

#endif
