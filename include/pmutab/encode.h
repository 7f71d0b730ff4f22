#ifndef PMUTAB_ENCODE_H
#define PMUTAB_ENCODE_H

#include <pmutab/db.h>

#endif
