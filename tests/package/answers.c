/* Writes down all that the library says of Linux's tables. The image is made by the host's
 * generator, so a cross build's file must equal the host's, which .ci/run checks. */
#include "check.h"

#include <pmutab.h>

#include <inttypes.h>
#include <linux/perf_event.h>
#include <math.h>

static FILE *out;

/* FNV-1a over every field, to keep the file short. */
static uint64_t digest(uint64_t hash, const pmutab_record *record)
{
    static char text[1 << 16];
    for (int field = PMUTAB_FIELD_NAME; field <= PMUTAB_FIELD_ROW_TYPE; field++) {
        size_t length = pmutab_record_text(record, (pmutab_field)field, text, sizeof text);
        CHECK(length < sizeof text);
        for (size_t i = 0; i <= length; i++)
            hash = (hash ^ (unsigned char)text[i]) * UINT64_C(0x100000001b3);
    }
    return hash;
}

static void write_tables(const pmutab_db *db)
{
    int total = 0;
    for (int table = 0; table < pmutab_db_table_count(db); table++) {
        uint64_t hash = 0;
        for (int kind = PMUTAB_KIND_EVENT; kind <= PMUTAB_KIND_MAP_ROW; kind++)
            for (pmutab_record record = {0};
                 pmutab_db_next(db, table, (pmutab_kind)kind, NULL, NULL, &record); total++)
                hash = digest(hash, &record);
        fprintf(out, "%s %" PRIx64 "\n", pmutab_db_table_name(db, table), hash);
    }
    CHECK(total > 10000);
}

static bool write_encoding(const pmutab_machine *machine, const char *name)
{
    pmutab_error error;
    pmutab_encode_options options = {.size = sizeof options, .parameters = "1"};
    pmutab_attrs *attrs = pmutab_encode(machine, name, &options, &error);
    fprintf(out, "%s: %s", name, attrs ? "" : error.message);
    for (int i = 0; attrs && i < (int)pmutab_attrs_count(attrs); i++) {
        struct perf_event_attr attr;
        if (pmutab_attrs_get(attrs, i, &attr, sizeof attr, NULL) == PMUTAB_OK)
            fprintf(out, " %u/%llx/%llx/%llx/%d%d%d", attr.type, (unsigned long long)attr.config,
                    (unsigned long long)attr.config1, (unsigned long long)attr.config2,
                    (int)attr.exclude_user, (int)attr.exclude_kernel, (int)attr.precise_ip);
    }
    fputc('\n', out);
    bool encoded = attrs != NULL;
    pmutab_attrs_close(attrs);
    return encoded;
}

static void write_encodings(const pmutab_machine *machine)
{
    CHECK(write_encoding(machine, "cycles:upp"));
    pmutab_record record = {0};
    while (pmutab_machine_advance(machine, PMUTAB_KIND_EVENT, NULL, NULL, &record, NULL) ==
           PMUTAB_OK) {
        char name[256];
        pmutab_record_text(&record, PMUTAB_FIELD_NAME, name, sizeof name);
        write_encoding(machine, name);
    }
}

static void write_metrics(const pmutab_machine *machine)
{
    pmutab_metrics *metrics = pmutab_metrics_prepare(machine, NULL, 0, NULL, NULL);
    CHECK(metrics);
    int input_count = pmutab_metrics_count(metrics, PMUTAB_METRICS_INPUTS);
    int count = pmutab_metrics_count(metrics, PMUTAB_METRICS_ALL);
    double *inputs = calloc(input_count + 1, sizeof *inputs);
    pmutab_metric_result *results = calloc(count + 1, sizeof *results);
    CHECK(inputs && results && count > 0);
    for (int i = 0; i < input_count; i++)
        inputs[i] = 1000 + 37 * i;

    pmutab_metrics_evaluate(metrics, inputs, results);
    for (int i = 0; i < count; i++)
        fprintf(out, "%s %.17g %d\n", pmutab_metric_string(metrics, i, PMUTAB_METRIC_NAME),
                isnan(results[i].value) ? -1 : results[i].value, (int)results[i].threshold);
    free(results);
    free(inputs);
    pmutab_metrics_close(metrics);
}

static void write_machine(const pmutab_db *db, const char *name, const char *arch)
{
    char sysroot[4096];
    snprintf(sysroot, sizeof sysroot, "%s/%s", test_setting("PMUTAB_MACHINES"), name);
    pmutab_machine_options options = {.size = sizeof options, .sysroot = sysroot, .arch = arch};
    pmutab_machine *machine = pmutab_machine_open(db, &options, NULL);
    CHECK(machine);
    write_encodings(machine);
    write_metrics(machine);
    pmutab_machine_close(machine);
}

int main(int argc, char **argv)
{
    CHECK(argc == 2);
    pmutab_db *db = pmutab_db_open_file(test_setting("PMUTAB_LINUX_DB"), NULL);
    CHECK(db);
    CHECK_NUMBER(pmutab_db_verify(db, NULL), PMUTAB_OK);
    out = fopen(argv[1], "w");
    CHECK(out);

    write_tables(db);
    write_machine(db, "alderlake", "x86");
    write_machine(db, "zen4", "x86");
    write_machine(db, "hip08", "arm64");
    write_machine(db, "power10", "powerpc");
    write_machine(db, "s390-z16", "s390");
    CHECK(fclose(out) == 0);
    pmutab_db_close(db);
    return 0;
}
