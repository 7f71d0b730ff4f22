/* Finding what is well-formed but wrong. */
#ifndef GEN_CHECK_CHECK_H
#define GEN_CHECK_CHECK_H

#include "load/object.h"

/* Whether one object's values make sense together. */
void check_values(struct object *object);

/* Parses a metric's formula and threshold, and lists the names that they use. */
void check_formulas(struct object *object, struct definition *metric);

/* All that needs whole tables or the mapfiles. */
void check_load(struct load *load, struct diagnostics *diagnostics);

/* False only if no CPU can match both rows. */
bool rows_may_overlap(const struct row *a, const struct row *b);

/* Where an entry has a key; if it does not, its ArchStdEvent or its opening brace. */
struct member_place entry_place(const struct entry *entry, enum key key);
struct place entry_name_place(const struct entry *entry);

#endif
