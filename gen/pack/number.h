/* Writing the numbers that pmt_read_number reads. */
#ifndef GEN_PACK_NUMBER_H
#define GEN_PACK_NUMBER_H

#include "pack/lists.h"

void number_write(struct bytes *out, uint64_t value, uint32_t one_byte_codes);

/* The first number that takes more than `length` bytes, for a length from 1 to 5. */
uint64_t number_limit(unsigned length, uint32_t one_byte_codes);

struct ranking {
    uint32_t *order; /* the items that are used, the most used first; from malloc */
    size_t count;
    uint32_t one_byte_codes; /* what makes all uses shortest if items are numbered in that order */
};

struct ranking number_rank(const uint32_t *uses, size_t count);

#endif
