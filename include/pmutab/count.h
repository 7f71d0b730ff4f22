#ifndef PMUTAB_COUNT_H
#define PMUTAB_COUNT_H

#include <pmutab/db.h>

#endif
