/* The parts of libpfm4's syntax: [pmu::]EVENT[:MASK]...[:modifier[=VALUE]]... */
#ifndef PMT_ENCODE_PFM_H
#define PMT_ENCODE_PFM_H

#include "encode/encoder.h"

/* Whether the rules withhold a modifier from this attr, as Intel's do with h. */
bool pmt_pfm_is_refused(const struct pmt_attr *attr, const char *name);

struct pmt_pfm_event {
    struct pmt_span pmu; /* empty if none was typed */
    struct pmt_span name;
    size_t count;
    struct pmt_term words[PMT_PFM_WORDS_MAX]; /* masks and modifiers */
    uint64_t masks;                           /* a bit for each word that proved to be a mask */
    bool has_default_mask;
};

/* Appends the event's attrs, and marks the words that are its masks. */
pmutab_status pmt_pfm_add_event(struct pmt_encoder *encoder, struct pmt_pfm_event *event);

/* Applies the words that are not masks. */
pmutab_status pmt_pfm_apply_modifiers(struct pmt_encoder *encoder, struct pmt_attr *attr,
                                      const struct pmt_pfm_event *event);

/* A number as C writes it, so 010 is 8. */
pmutab_status pmt_pfm_number(const struct pmt_encoder *encoder, const struct pmt_term *term,
                             uint64_t least, uint64_t most, uint64_t *value);

/* Turns one of libpfm4's names for a PMU into a pattern for pmt_add_pmus, which is empty for every
 * PMU. Any other name is copied. */
pmutab_status pmt_pfm_pmu_pattern(const struct pmt_encoder *encoder, struct pmt_span typed,
                                  char *pattern, size_t size);

#endif
