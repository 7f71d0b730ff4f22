#include "check/check.h"

struct member_place entry_place(const struct entry *entry, enum key key)
{
    return object_place(&(struct object){.file = entry->file, .offset = entry->offset}, key);
}

struct place entry_name_place(const struct entry *entry)
{
    static const enum key keys[] = {
        [PMUTAB_KIND_EVENT] = KEY_EVENT_NAME,
        [PMUTAB_KIND_METRIC] = KEY_METRIC_NAME,
        [PMUTAB_KIND_COUNTERS] = KEY_UNIT,
        [PMUTAB_KIND_RULE] = KEY_RULE_NAME,
    };
    return entry_place(entry, keys[entry->definition->record.kind]).key;
}

static void check_folder(const struct table *table, struct diagnostics *diagnostics)
{
    const struct folder *folder = table->folder;
    struct place place = {&folder->source, 0, 0};
    if (!table->files.count)
        diagnose(diagnostics, SEVERITY_WARNING, "empty-folder", place,
                 "the folder has no .json file, so its table is empty");
    else if (!folder->has_row && !folder->is_sys && !folder->arch->rows_incomplete &&
             strcmp(folder->name, "common/common") != 0)
        diagnose(diagnostics, SEVERITY_WARNING, "unreachable-folder", place,
                 "no CPU leads to this folder; add a row for '%s' to %s/mapfile.csv",
                 folder->name + strlen(folder->arch->name) + 1, folder->arch->name);
}

void check_load(struct load *load, struct diagnostics *diagnostics)
{
    for (size_t at = 0; at < load->tables.count; at++)
        check_folder(load->tables.items[at], diagnostics);
}
