/* The modifiers and terms that an event accepts. */
#ifndef CLI_SHOW_MODIFIERS_H
#define CLI_SHOW_MODIFIERS_H

#include "list/entries.h"

/* Gives an event's entry "modifiers". False if the event cannot be encoded for the machine. */
bool cli_add_modifiers(json_t *entry, const pmutab_machine *machine,
                       const pmutab_encode_options *options, pmutab_error *error);

/* Prints an entry's "modifiers", if it has any, as a table. */
void cli_print_modifiers(const json_t *entry);

#endif
