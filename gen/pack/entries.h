/* Writes each name with its heads and texts to the big string, and the sections that find it. */
#ifndef GEN_PACK_ENTRIES_H
#define GEN_PACK_ENTRIES_H

#include "pack/dictionary.h"
#include "pack/heads.h"

struct entries {
    const struct shelves *shelves;
    struct heads heads;
    struct dictionary names;
    struct dictionary texts;
};

void entries_write(const struct entries *entries, struct section sections[PMT_SECTION_COUNT]);

#endif
