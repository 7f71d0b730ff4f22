/* The language of MetricExpr and MetricThreshold; docs/metrics.md describes it. */
#ifndef PMT_CORE_FORMULA_H
#define PMT_CORE_FORMULA_H

#include <pmutab/error.h>

#include <stdbool.h>
#include <stdint.h>

enum {
    PMT_FORMULA_NESTING_MAX = 200, /* brackets, calls, minus signs and 'else' within each other */
    PMT_FORMULA_NAME_MAX = 1023,   /* bytes in a name as it is written */
    PMT_METRIC_DEPTH_MAX = 200,    /* metrics in a chain of references */
};

enum pmt_formula_kind {
    /* No operands. The span of the last five is the name between the brackets. */
    PMT_FORMULA_NUMBER, /* also the word NaN */
    PMT_FORMULA_CONSTANT,
    PMT_FORMULA_NAME, /* an event or a metric */
    PMT_FORMULA_SOURCE_COUNT,
    PMT_FORMULA_AGGR_NR,
    PMT_FORMULA_IN_UNIT,
    PMT_FORMULA_HAS_EVENT,
    PMT_FORMULA_STRCMP_CPUID,
    /* One operand */
    PMT_FORMULA_NEGATE,
    /* Two */
    PMT_FORMULA_OR,
    PMT_FORMULA_XOR,
    PMT_FORMULA_AND,
    PMT_FORMULA_LESS,
    PMT_FORMULA_GREATER,
    PMT_FORMULA_ADD,
    PMT_FORMULA_SUBTRACT,
    PMT_FORMULA_MULTIPLY,
    PMT_FORMULA_DIVIDE,
    PMT_FORMULA_MODULO,
    PMT_FORMULA_MIN,
    PMT_FORMULA_MAX,
    PMT_FORMULA_D_RATIO,
    /* Three, as written: operands[0] if operands[1] else operands[2] */
    PMT_FORMULA_IF,
};

enum pmt_formula_constant {
    PMT_CONSTANT_SMT_ON,
    PMT_CONSTANT_CORE_WIDE,
    PMT_CONSTANT_TARGET_CPU,
    PMT_CONSTANT_HAS_PMEM,
    PMT_CONSTANT_SLOTS,
    PMT_CONSTANT_SYSTEM_TSC_FREQ,
    PMT_CONSTANT_NUM_CPUS,
    PMT_CONSTANT_NUM_CPUS_ONLINE,
    PMT_CONSTANT_NUM_CORES,
    PMT_CONSTANT_NUM_DIES,
    PMT_CONSTANT_NUM_PACKAGES,
    PMT_CONSTANT_COUNT
};

struct pmt_formula_node {
    enum pmt_formula_kind kind;
    uint32_t position; /* of its own token: the number, name, operator or keyword */
    uint32_t length;
    union {
        double number;
        enum pmt_formula_constant constant;
        uint32_t operands[3]; /* indices of earlier nodes */
    };
};

/* A tree in postfix order: operands come before their operator, leaves in the order of the text,
 * and the root last. A long sum is as deep as it is long, so loop over the nodes, never recurse. */
struct pmt_formula {
    struct pmt_formula_node *nodes;
    uint32_t count;
    uint32_t capacity;
};

/* Start with a zeroed formula; parsing into it again reuses its memory. `text` ends in a NUL.
 * Fails with PMUTAB_ERROR_SYNTAX (an unknown constant too), _LIMIT or _NO_MEMORY; the error's
 * position is within `text`, and its message names the token but not the formula. */
pmutab_status pmt_formula_parse(struct pmt_formula *formula, const char *text, pmutab_error *error);

void pmt_formula_free(struct pmt_formula *formula);

/* A name in perf's event syntax, copied as snprintf would: `cpu@a\,b\=1@k` gives `cpu/a,b=1/k`.
 * Each '?' becomes `parameter`, unless that is negative. Without that, a name never grows. */
size_t pmt_formula_name(const char *text, const struct pmt_formula_node *node, int parameter,
                        char *buffer, size_t size);

/* How an operator or function is written: "+", "d_ratio", "if". NULL for the first three kinds. */
const char *pmt_formula_spelling(enum pmt_formula_kind kind);

/* From 1 for 'if' up to unary minus; what needs no brackets anywhere is highest of all. */
int pmt_formula_precedence(enum pmt_formula_kind kind);

/* In lower case, with its '#'. */
const char *pmt_formula_constant_name(enum pmt_formula_constant constant);

/* Finds a constant in any case, with or without its '#'. PMUTAB_ERROR_NOT_FOUND suggests others. */
pmutab_status pmt_formula_find_constant(const char *name, size_t length,
                                        enum pmt_formula_constant *constant, pmutab_error *error);

#endif
