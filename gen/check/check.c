#include "check/check.h"

#include "check/known.h"
#include "check/sysroot.h"
#include "load/stages.h"

struct member_place entry_place(const struct entry *entry, enum key key)
{
    const struct source *source = &entry->file->source;
    struct member_place place = json_find_member(source, entry->offset, key_table[key].name);
    if (place.key.offset == entry->offset)
        return json_find_member(source, entry->offset, key_table[KEY_ARCH_STD_EVENT].name);
    return place;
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

static bool is_common(const struct table *table)
{
    return strcmp(table->folder->arch->name, "common") == 0;
}

static void add_common(struct table *common, const struct table *table)
{
    for (size_t at = 0; at < table->entries.count; at++) {
        LIST_ADD(common->entries, table->entries.items[at]);
        table_index_name(common, table->entries.items[at]);
    }
}

static void check_folder(const struct table *table, struct diagnostics *diagnostics)
{
    const struct folder *folder = table->folder;
    struct place place = {&folder->source, 0, 0};
    if (!table->files.count)
        diagnose(diagnostics, SEVERITY_WARNING, "empty-folder", place,
                 "the folder has no .json file, so its table is empty");
    else if (!folder->has_row && !folder->is_sys && !folder->arch->rows_incomplete &&
             !is_common(table))
        diagnose(diagnostics, SEVERITY_WARNING, "unreachable-folder", place,
                 "no CPU leads to this folder; add a row for '%s' to %s/mapfile.csv",
                 folder->name + strlen(folder->arch->name) + 1, folder->arch->name);
}

/* The library applies a sys table's records by Compat alone. */
static void check_sys_records(const struct table *table, struct diagnostics *diagnostics)
{
    for (size_t at = 0; at < table->entries.count; at++) {
        const struct entry *entry = table->entries.items[at];
        const struct catalog_record *record = &entry->definition->record;
        if (record->kind != PMUTAB_KIND_EVENT && record->kind != PMUTAB_KIND_METRIC)
            continue;
        *map_slot(&table->folder->arch->sys_names, entry->definition->folded) = (void *)entry;
        if (!record->text[PMUTAB_FIELD_COMPAT] && !table->incomplete)
            diagnose(diagnostics, SEVERITY_WARNING, "missing-compat", entry_name_place(entry),
                     "without Compat, a record in a sys folder attaches to no PMU; add a pattern "
                     "for the PMU's identifier");
    }
}

static void check_part(void *context, size_t index, unsigned worker_index)
{
    struct load *load = context;
    struct worker *worker = &load->workers[worker_index];
    if (index < load->archs.count) {
        const struct arch *arch = load->archs.items[index];
        if (arch->row_count)
            check_rows(load->rows.items + arch->first_row, arch->row_count, &worker->diagnostics);
        return;
    }
    const struct table *table = load->tables.items[index - load->archs.count];
    check_widths(load->known, table, worker);
    /* perf's own tests need metrics with made-up events, and with cycles. */
    if (table->metrics.count && strcmp(table->folder->name, "test/test_soc/cpu") != 0) {
        check_names(load->known, table, worker);
        check_cycles(load->known, table, worker);
    }
}

void check_load(struct load *load, struct diagnostics *diagnostics)
{
    for (size_t at = 0; at < load->tables.count; at++) {
        const struct table *table = load->tables.items[at];
        check_folder(table, diagnostics);
        if (table->folder->is_sys)
            check_sys_records(table, diagnostics);
        if (is_common(table))
            add_common(&load->known->common, table);
    }
    if (load->options.sysroot)
        load->known->sysroot = sysroot_open(load, diagnostics);
    parallel_for(load->options.jobs, load->archs.count + load->tables.count, check_part, load);
    sysroot_close(load->known->sysroot);
}
