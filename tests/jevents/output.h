/* Records for probes.py. ASCII's separators need no escaping, whatever the text's encoding. */
#ifndef TESTS_JEVENTS_OUTPUT_H
#define TESTS_JEVENTS_OUTPUT_H

#include <stdio.h>

static inline void begin_record(const char *kind)
{
    printf("\036kind=%s", kind);
}

static inline void put_text(const char *key, const char *text)
{
    if (text)
        printf("\037%s=%s", key, text);
}

static inline void put_number(const char *key, double number)
{
    printf("\037%s=%.17g", key, number);
}

/* perf's tables have no names, so a walk is cut wherever the table changes. */
static inline void mark_table(const char *walk, const void *table)
{
    static const char *last_walk;
    static const void *last_table;
    if (walk != last_walk || table != last_table) {
        begin_record("table");
        put_text("walk", walk);
    }
    last_walk = walk;
    last_table = table;
}

#endif
