/* POSIX extended regular expressions over a whole string, as cpuid and Compat patterns use. */
#ifndef PMT_CORE_PATTERN_H
#define PMT_CORE_PATTERN_H

#include <pmutab/error.h>

/* PMUTAB_OK for a match and PMUTAB_ERROR_NOT_FOUND, with `error` untouched, for none. Any other
 * status means that the pattern is unusable, or that memory ran out. Match "" to check a pattern.
 */
pmutab_status pmt_pattern_match(const char *pattern, const char *text, pmutab_error *error);

/* The closing ']' of the bracket expression that opens at `open`, or NULL. */
const char *pmt_pattern_bracket_end(const char *open);

#endif
