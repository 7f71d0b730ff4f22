/* Splits a formula into tokens. Only the parser uses this. */
#ifndef PMT_CORE_FORMULA_LEXER_H
#define PMT_CORE_FORMULA_LEXER_H

#include "core/formula.h"

enum pmt_token_type {
    PMT_TOKEN_END,
    PMT_TOKEN_LEAF,
    PMT_TOKEN_FUNCTION,
    PMT_TOKEN_OPERATOR, /* binary; a minus sign is always PMT_FORMULA_SUBTRACT */
    PMT_TOKEN_IF,
    PMT_TOKEN_ELSE,
    PMT_TOKEN_OPEN,
    PMT_TOKEN_CLOSE,
    PMT_TOKEN_COMMA,
};

struct pmt_token {
    enum pmt_token_type type;
    struct pmt_formula_node node; /* its span, and the node that it stands for, if any */
};

/* Replaces a token with the one that follows it. A zeroed token gives the first. */
pmutab_status pmt_formula_next_token(const char *text, struct pmt_token *token,
                                     pmutab_error *error);

#endif
