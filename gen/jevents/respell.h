/* perf's lexer and grammar accept less than ours: they skip characters that they do not know, and
 * take a conditional only at the top or in brackets. */
#ifndef GEN_JEVENTS_RESPELL_H
#define GEN_JEVENTS_RESPELL_H

#include <pmutab/error.h>

/* The same formula in perf's spelling, from malloc; NULL if perf has no way to say it. */
char *respell_for_perf(const char *text, pmutab_error *error);

#endif
