/* Allocation for the generator, which has nothing to save when memory runs out: it says so and
 * exits with status 1. */
#ifndef GEN_MEMORY_H
#define GEN_MEMORY_H

#include <stddef.h>

void *must_calloc(size_t count, size_t size) __attribute__((returns_nonnull));
void *must_realloc(void *memory, size_t count, size_t size) __attribute__((returns_nonnull));
char *must_strdup(const char *text) __attribute__((returns_nonnull));
char *must_format(const char *format, ...) __attribute__((format(printf, 1, 2), returns_nonnull));

/* Makes room for `needed` elements, at least doubling the capacity when it grows. */
void *must_reserve(void *array, size_t *capacity, size_t needed, size_t size)
    __attribute__((returns_nonnull));

#endif
