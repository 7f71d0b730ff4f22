/* Stores the mapfile rows, each with the ids that it can match. */
#ifndef GEN_PACK_MAP_ROWS_H
#define GEN_PACK_MAP_ROWS_H

#include "pack/plain.h"
#include "pack/section.h"
#include "pack/shelves.h"

void map_rows_write(const struct catalog *catalog, const struct shelves *shelves,
                    struct plain *plain, struct section *section);

#endif
