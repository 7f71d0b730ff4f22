/* How each architecture spells a CPU's id. */
#ifndef GEN_CHECK_ID_SHAPE_H
#define GEN_CHECK_ID_SHAPE_H

#include <stdbool.h>

/* A description of the architecture's ids, for messages; NULL if they may be anything. */
const char *id_shape_hint(const char *arch);

/* Whether a CPU can have this id or, if it is not `whole`, one that starts with it. */
bool id_shape_allows(const char *arch, const char *id, bool whole);

#endif
