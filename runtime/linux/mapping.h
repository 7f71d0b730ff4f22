/* Read-only mappings of whole files. */
#ifndef PMT_LINUX_MAPPING_H
#define PMT_LINUX_MAPPING_H

#include <pmutab/error.h>

/* An empty file gives NULL and a size of 0. */
pmutab_status pmt_map_file(const char *path, size_t limit, const void **bytes, size_t *size,
                           pmutab_error *error);

void pmt_unmap_file(const void *bytes, size_t size);

#endif
