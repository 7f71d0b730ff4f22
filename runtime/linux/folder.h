/* The folders that a user names: a sysroot to read, and a snapshot to write. */
#ifndef PMT_LINUX_FOLDER_H
#define PMT_LINUX_FOLDER_H

#include "linux/root.h"

/* The folder of a pmt_root, from malloc: an absolute path without links, and "" for "/". */
pmutab_status pmt_resolve_sysroot(const char *sysroot, char **folder, pmutab_error *error);

/* Writes the files, each with a final newline, to a folder that is new or empty, and then renames
 * the first of them to `finished_name`. A failure leaves nothing behind. */
pmutab_status pmt_write_folder(const char *folder, const struct pmt_files *files,
                               const char *finished_name, pmutab_error *error);

#endif
