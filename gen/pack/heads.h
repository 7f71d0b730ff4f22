/* A variant's head is a class, which holds all that many variants share, and its encoding. */
#ifndef GEN_PACK_HEADS_H
#define GEN_PACK_HEADS_H

#include "pack/plain.h"
#include "pack/section.h"
#include "pack/shelves.h"

struct heads {
    struct numbers classes; /* by variant */
    struct bytes terms;
    struct numbers term_ends; /* by variant */
    uint32_t one_byte_codes;
};

/* Fills the sections of classes, sets and term symbols, and adds to the pieces. */
struct heads heads_build(const struct shelves *shelves, struct plain *plain,
                         struct section sections[PMT_SECTION_COUNT]);

void heads_write(const struct heads *heads, size_t variant, struct bytes *out);

void heads_free(struct heads *heads);

#endif
