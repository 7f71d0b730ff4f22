/* Imports a copy of intel/perfmon, model by model. */
#include "import/intel.h"

#include <stdlib.h>
#include <unistd.h>

static void read_events(struct model *model, const char *product, const struct intel_file *file,
                        struct document *document, json_t *counters)
{
    json_t *events = document_array(document, "Events");
    for (size_t i = 0; i < json_array_size(events); i++) {
        struct entry entry = document_named_entry(document, json_array_get(events, i), "EventName");
        if (json_is_object(entry.fields))
            intel_add_event(model, product, file, &entry, counters);
    }
}

static void read_latencies(struct model *model, const char *pmu, struct document *document)
{
    static const char *const keys[][2] = {{"MEAN", "RetirementLatencyMean"},
                                          {"MIN", "RetirementLatencyMin"},
                                          {"MAX", "RetirementLatencyMax"}};
    json_t *data = json_object_get(document->root, "Data");
    if (!json_is_object(data))
        import_fail(model->import, document->source.path, "expected an object called Data");
    const char *name = NULL;
    json_t *fields = NULL;
    json_object_foreach(data, name, fields)
    {
        struct entry entry = document_entry(document, fields, name);
        json_t *event = model_find_event(model, pmu, name);
        if (!event)
            import_skip(model->import, "retirement latencies of events that the model lacks");
        for (size_t i = 0; event && i < sizeof keys / sizeof *keys; i++) {
            json_t *value = json_object_get(fields, keys[i][0]);
            if (json_is_number(value))
                json_object_set(event, keys[i][1], value);
            else if (value)
                entry_report(&entry, SEVERITY_ERROR, keys[i][0], "%s must be a number", keys[i][0]);
        }
    }
}

static void import_model(struct import *import, const char *source, const struct intel_cpu *cpu)
{
    struct model model = model_start(import);
    json_t *counters = json_object();
    for (enum intel_file_type type = 0; type < INTEL_FILE_TYPES; type++) {
        for (const struct intel_file *file = cpu->files; file < cpu->files + cpu->file_count;
             file++) {
            struct document document;
            if (file->type != type ||
                !document_open(&document, import,
                               arena_format(&import->arena, "%s/%s", source, file->path)))
                continue;
            if (type == INTEL_LATENCIES)
                read_latencies(&model, file->pmu, &document);
            else
                read_events(&model, cpu->product, file, &document, counters);
            document_close(&document);
        }
    }
    intel_read_metrics(&model, source, cpu);
    intel_add_counters(&model, counters);
    json_decref(counters);
    model_finish(&model, cpu->folder);
}

void import_intel(struct import *import, const char *source)
{
    const char *mapfile = arena_format(&import->arena, "%s/mapfile.csv", source);
    const char *licence = arena_format(&import->arena, "%s/LICENSE", source);
    if (access(mapfile, F_OK) != 0) {
        import_fail(import, source, "no mapfile.csv here; name the top folder of intel/perfmon");
        return;
    }
    struct intel_map map = intel_read_mapfile(import, mapfile);
    for (const struct intel_cpu *cpu = map.cpus; cpu && cpu < map.cpus + map.count; cpu++) {
        if (cpu->first_of_model)
            import_model(import, source, cpu);
        if (cpu->folder)
            import_add_map_row(import, cpu->id, cpu->version, cpu->folder);
    }
    free(map.cpus);
    if (access(licence, F_OK) == 0)
        import_add_licence(import, licence);
}
