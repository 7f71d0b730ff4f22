/* The keys that an object in an event file may have. schema/ is tested against this table. */
#ifndef GEN_LOAD_KEYS_H
#define GEN_LOAD_KEYS_H

#include <stdbool.h>

enum key {
    KEY_EVENT_NAME,
    KEY_METRIC_NAME,
    KEY_RULE_NAME,
    KEY_ARCH_STD_EVENT,
    KEY_UNIT,
    KEY_COMPAT,
    KEY_SCALE_UNIT,
    KEY_BRIEF_DESCRIPTION,
    KEY_PUBLIC_DESCRIPTION,

    /* The first of these five that is given leads the encoding. */
    KEY_CONFIG_CODE,
    KEY_EVENTID_CODE,
    KEY_LEGACY_CONFIG_CODE,
    KEY_LEGACY_CACHE_CODE,
    KEY_EVENT_CODE,
    /* These follow, in this order. */
    KEY_ANY_THREAD,
    KEY_PORT_MASK,
    KEY_COUNTER_MASK,
    KEY_EDGE_DETECT,
    KEY_FC_MASK,
    KEY_INVERT,
    KEY_SAMPLE_AFTER_VALUE,
    KEY_UMASK,
    KEY_NODE_TYPE,
    KEY_RD_WR_MASK,
    KEY_EN_ALL_CORES,
    KEY_EN_ALL_SLICES,
    KEY_SLICE_ID,
    KEY_THREAD_MASK,
    KEY_EQUAL,

    KEY_EXT_SEL,
    KEY_UMASK_EXT,
    KEY_FILTER,
    KEY_MSR_INDEX,
    KEY_MSR_VALUE,
    KEY_PER_PKG,
    KEY_DEPRECATED,
    KEY_EXPERIMENTAL,
    KEY_COUNTER,
    KEY_PEBS,
    KEY_DATA_LA,
    KEY_ERRATA,
    KEY_LATENCY_MEAN,
    KEY_LATENCY_MIN,
    KEY_LATENCY_MAX,

    KEY_METRIC_EXPR,
    KEY_METRIC_THRESHOLD,
    KEY_METRIC_GROUP,
    KEY_METRICGROUP_NO_GROUP,
    KEY_DEFAULT_METRICGROUP_NAME,
    KEY_AGGREGATION_MODE,
    KEY_METRIC_CONSTRAINT,
    KEY_DEFAULT_SHOW_EVENTS,

    KEY_COUNTERS_NUM_FIXED,
    KEY_COUNTERS_NUM_GENERIC,

    KEY_PMU,
    KEY_RULES,
    KEY_COUNT,
    KEY_TABLE_SIZE = KEY_COUNT + 14 /* with the unused keys and the end */
};

enum key_type {
    TYPE_NAME,   /* text without the spaces round it */
    TYPE_TEXT,   /* kept byte for byte */
    TYPE_LABEL,  /* text or a whole number */
    TYPE_NUMBER, /* of 64 bits; of a list, the first counts */
    TYPE_FLAG,
    TYPE_REAL,
    TYPE_CHOICE,
    TYPE_RULES,
    TYPE_UNUSED /* vendors' files have it, and nothing depends on it */
};

struct key_info {
    const char *name;
    enum key_type type;
    bool vital;       /* losing it would change an encoding or a value */
    bool placeholder; /* "0", "null" and "na" mean that it is absent */
    const char *term;
    const char *const *choices; /* ends in NULL */
};

/* Indexed by enum key. Unused keys follow, and then one with no name. */
extern const struct key_info key_table[KEY_TABLE_SIZE];

/* The known key that `name` is probably meant to be, or NULL. */
const struct key_info *key_nearest(const char *name);

#endif
