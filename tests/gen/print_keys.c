/* Prints the generator's key table, for the test of the schema and the manual. */
#include "load/keys.h"

#include <stdio.h>

int main(void)
{
    static const char *const types[] = {
        [TYPE_NAME] = "name",     [TYPE_TEXT] = "text",   [TYPE_LABEL] = "label",
        [TYPE_NUMBER] = "number", [TYPE_FLAG] = "flag",   [TYPE_REAL] = "real",
        [TYPE_CHOICE] = "choice", [TYPE_RULES] = "rules", [TYPE_UNUSED] = "unused",
    };
    for (const struct key_info *key = key_table; key->name; key++) {
        printf("%s %s", key->name, types[key->type]);
        for (const char *const *choice = key->choices; choice && *choice; choice++)
            printf(" %s", *choice);
        putchar('\n');
    }
    return 0;
}
