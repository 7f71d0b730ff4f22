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

/* One architecture's rows. It also marks those that guard. */
void check_rows(struct row *rows, size_t count, struct diagnostics *diagnostics);

void check_names(const struct known *known, const struct table *table, struct worker *worker);
void check_cycles(const struct known *known, const struct table *table, struct worker *worker);
void check_widths(const struct known *known, const struct table *table, struct worker *worker);

/* Whether a name in one of the table's formulas is some event's. */
bool names_an_event(const struct known *known, const struct table *table,
                    const struct reference *reference);

/* Some bytes of the formula that an object has under `key`. */
struct place formula_place(struct member_place member, enum key key, size_t position,
                           size_t length);

/* Where an entry has a key; if it does not, its ArchStdEvent or its opening brace. */
struct member_place entry_place(const struct entry *entry, enum key key);
struct place entry_name_place(const struct entry *entry);

#endif
