/* Limits that the generator enforces and the runtime relies on; docs/limits.md lists them. */
#ifndef PMT_CORE_LIMITS_H
#define PMT_CORE_LIMITS_H

enum {
    PMT_NAME_MAX = 255,      /* bytes in a record's name, a PMU pattern or a table's name */
    PMT_ENCODING_MAX = 1023, /* bytes in an event's terms */
    PMT_TEXT_MAX = 65535,    /* bytes in any other field, formulas included */
    PMT_PATTERN_MAX = 255,   /* bytes in a cpuid or Compat pattern */
    PMT_TABLES_MAX = 65535,
};

#endif
