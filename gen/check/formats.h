/* The fields of one PMU, from a machine's sysfs or from rules. */
#ifndef GEN_CHECK_FORMATS_H
#define GEN_CHECK_FORMATS_H

#include "core/format.h"
#include "load/model.h"

struct formats {
    const char *pmu;   /* for messages; NULL if nothing is known */
    struct map fields; /* name to struct pmt_bit_field */
    bool complete;     /* the PMU has no other field */
};

#endif
