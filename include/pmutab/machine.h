#ifndef PMUTAB_MACHINE_H
#define PMUTAB_MACHINE_H

#include <pmutab/db.h>

#endif
