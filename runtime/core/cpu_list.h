/* Sets of CPUs, written "0-3,8". */
#ifndef PMT_CORE_CPU_LIST_H
#define PMT_CORE_CPU_LIST_H

#include <pmutab/error.h>

#include <stdbool.h>
#include <stddef.h>

enum {
    PMT_CPU_MAX = 32767 /* the highest CPU number; Linux stops at 8191 */
};

/* Ascending and distinct. Zero is the empty list. */
struct pmt_cpu_list {
    int *cpus;
    size_t count;
};

/* Ranges may overlap and come in any order; "" is the empty list. Gives PMUTAB_ERROR_SYNTAX or
 * _NO_MEMORY, and then an empty list. */
pmutab_status pmt_cpu_list_parse(const char *text, struct pmt_cpu_list *list, pmutab_error *error);
void pmt_cpu_list_free(struct pmt_cpu_list *list);

/* A CPU's position in the list, or -1. */
int pmt_cpu_list_find(const struct pmt_cpu_list *list, int cpu);

/* As snprintf would write it. */
size_t pmt_cpu_list_text(const struct pmt_cpu_list *list, char *buffer, size_t size);

#endif
