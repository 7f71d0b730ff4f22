/* Which package, die and core each CPU belongs to. */
#ifndef PMT_LINUX_TOPOLOGY_H
#define PMT_LINUX_TOPOLOGY_H

#include "linux/root.h"

#include <pmutab/machine.h>

enum {
    PMT_LEVELS = PMUTAB_LEVEL_CORE + 1
};

struct pmt_place {
    int ids[PMT_LEVELS];
    int first_sibling; /* the lowest CPU of its core, or -1 */
};

struct pmt_topology {
    int counts[PMT_LEVELS];    /* of packages, dies and cores in the whole machine */
    struct pmt_place places[]; /* in the order of the CPUs */
};

/* The result is one allocation. PMUTAB_ERROR_NOT_FOUND, with `error` untouched, means that sysfs
 * does not give every CPU's package. */
pmutab_status pmt_topology_read(const struct pmt_root *root, const struct pmt_cpu_list *cpus,
                                struct pmt_topology **topology, pmutab_error *error);

#endif
