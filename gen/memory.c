#include "memory.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void *checked(void *memory)
{
    if (!memory) {
        fputs("pmutab-gen: error: out of memory\n", stderr);
        _exit(1);
    }
    return memory;
}

void *must_calloc(size_t count, size_t size)
{
    return checked(calloc(count ? count : 1, size));
}

void *must_realloc(void *memory, size_t count, size_t size)
{
    return checked(reallocarray(memory, count ? count : 1, size));
}

char *must_strdup(const char *text)
{
    return checked(strdup(text));
}

char *must_format(const char *format, ...)
{
    char *text = NULL;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    return checked(length < 0 ? NULL : text);
}

void *must_reserve(void *array, size_t *capacity, size_t needed, size_t size)
{
    if (array && needed <= *capacity)
        return array;
    *capacity = needed > 2 * *capacity ? needed : 2 * *capacity;
    return must_realloc(array, *capacity, size);
}
