#ifndef STANDIN_HEADER_H
#define STANDIN_HEADER_H

/* Matches nothing, but prints the row that it was asked about. */
int strcmp_cpuid_str(const char *pattern, const char *cpuid);

#endif
