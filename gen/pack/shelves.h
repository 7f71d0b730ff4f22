/* Merges tables that stand on one shelf, so that what they share is stored once. */
#ifndef GEN_PACK_SHELVES_H
#define GEN_PACK_SHELVES_H

#include "catalog.h"
#include "pack/lists.h"

/* One of the different records that go by a name. */
struct variant {
    const struct catalog_record *record;
    uint64_t tables; /* a bit for each of the shelf's tables that has it */
    bool last;       /* of its name */
    bool new_text;   /* its compressed fields differ from those of the name's previous variant */
    bool new_encoding;
};

struct shelved_table {
    const struct catalog_table *table;
    uint32_t shelf;
    uint32_t bit;
};

struct shelves {
    struct shelved_table *tables; /* by name */
    size_t table_count;
    struct variant *variants; /* by shelf, kind, name and content */
    size_t variant_count;
    struct numbers range_ends; /* in `variants`, for each kind of each shelf */
};

struct shelves shelves_fill(const struct catalog *catalog);

/* The number of a table that is there. */
size_t shelves_find_table(const struct shelves *shelves, const char *name);

void shelves_free(struct shelves *shelves);

static inline const char *field_text(const struct catalog_record *record, pmutab_field field)
{
    return record->text[field] ? record->text[field] : "";
}

#endif
