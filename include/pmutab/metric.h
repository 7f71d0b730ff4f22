#ifndef PMUTAB_METRIC_H
#define PMUTAB_METRIC_H

#include <pmutab/db.h>

#endif
