/* An architecture's folder is built apart and then moved into its tree, so that a failure leaves
 * the tree as it was. */
#ifndef GEN_IMPORT_STAGE_H
#define GEN_IMPORT_STAGE_H

#include "import/job.h"

struct stage {
    const char *tree;        /* the user's */
    const char *destination; /* the architecture's folder in it */
    char *temporary;
    const char *new_tree; /* holds import->folder and nothing else */
    bool tree_exists;
    bool replaces;
};

/* Sets import->folder. Refuses a destination that an import did not write. */
bool stage_open(struct stage *stage, struct import *import, const char *tree, const char *arch);

/* Moves the folder into place, unless the import has failed, and removes what is left. */
void stage_close(struct stage *stage, struct import *import);

#endif
