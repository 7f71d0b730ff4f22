/* Records as the commands show them. */
#ifndef CLI_RECORD_H
#define CLI_RECORD_H

#include "output.h"

enum cli_field_type {
    CLI_FIELD_TEXT,
    CLI_FIELD_FLAG,
    CLI_FIELD_NUMBER,
};

struct cli_field {
    const char *key;   /* in JSON; NULL ends cli_fields */
    const char *label; /* for people */
    pmutab_field field;
    enum cli_field_type type;
};

/* Every field, in the order in which they are shown. */
extern const struct cli_field cli_fields[];

/* The "kind" in JSON. */
const char *cli_kind_name(pmutab_kind kind);

/* Gives the field its JSON type, and leaves it out if the text is empty. */
void cli_json_set_field(json_t *object, const struct cli_field *field, const char *text);

/* The object that `dump` prints. */
json_t *cli_record_json(const pmutab_record *record);

bool cli_record_has(const pmutab_record *record, pmutab_field field);

#endif
