/* Every event of every machine: decoding its config words finds its name again. */
#include "encode/attrs.h"
#include "machines.h"

#include <inttypes.h>
#include <strings.h>

enum {
    TEXT_SIZE = 1024
};

static const char *const machine_names[] = {
    "alderlake", "biglittle", "centriq",  "hip08",          "imx8mm",      "neoverse-n1",
    "power10",   "riscv-u74", "s390-z16", "sapphirerapids", "skylakex-2s", "zen4",
};

static const pmutab_encode_options options = {.size = sizeof options, .parameters = "0"};

struct run {
    const pmutab_machine *machine;
    int found;
    int refused;
    int failed;
};

static bool same_words(const struct pmt_attr *a, const struct pmt_attr *b)
{
    return a->attr.fields.type == b->attr.fields.type &&
           a->attr.fields.config == b->attr.fields.config &&
           a->attr.fields.config1 == b->attr.fields.config1 &&
           a->attr.fields.config2 == b->attr.fields.config2;
}

/* Each name that decoding gives must encode to what was decoded. */
static void check_match(const struct run *run, const char *match, const struct pmt_attr *wanted)
{
    pmutab_error error;
    pmutab_attrs *again = need(pmutab_encode(run->machine, match, &options, &error), &error);
    bool same = false;
    for (size_t at = 0; at < again->count; at++)
        same |= same_words(&again->items[at], wanted);
    if (!same)
        check_failed(__FILE__, __LINE__, match);
    pmutab_attrs_close(again);
}

static void decode(struct run *run, const char *name, const struct pmt_attr *attr)
{
    const struct perf_event_attr *fields = &attr->attr.fields;
    bool generic = fields->type == PERF_TYPE_HARDWARE || fields->type == PERF_TYPE_HW_CACHE;
    char code[TEXT_SIZE];
    char wanted[TEXT_SIZE];
    pmutab_error error;
    bool found = false;
    if (generic)
        snprintf(code, sizeof code, "%u:%#" PRIx64, fields->type, (uint64_t)fields->config);
    else
        snprintf(code, sizeof code,
                 "%s/config=%" PRIu64 ",config1=%" PRIu64 ",config2=%" PRIu64 "/", attr->pmu,
                 (uint64_t)fields->config, (uint64_t)fields->config1, (uint64_t)fields->config2);
    snprintf(wanted, sizeof wanted, "%s/%s/", attr->pmu, name);
    pmutab_attrs *matches = need(pmutab_decode(run->machine, code, &options, &error), &error);
    for (size_t at = 0; at < matches->count; at++) {
        const char *match = matches->items[at].name;
        found |= strcasecmp(match, wanted) == 0 || strcasecmp(match, name) == 0;
        check_match(run, match, attr);
    }
    if (!found)
        printf("%s is %s, which decodes as %s\n", wanted, code, matches->items[0].name);
    run->found += found;
    run->failed += !found;
    pmutab_attrs_close(matches);
}

static void try_event(struct run *run, const char *text, const char *name)
{
    pmutab_error error;
    pmutab_attrs *attrs = pmutab_encode(run->machine, text, &options, &error);
    if (!attrs) {
        /* Vendors list events whose PMU or bits this kernel lacks, and constants. */
        bool foreign = error.status == PMUTAB_ERROR_UNSUPPORTED ||
                       strstr(error.message, "cannot encode") ||
                       strstr(error.message, "this machine has no event");
        if (!foreign)
            check_failed(__FILE__, __LINE__, error.message);
        run->refused++;
        return;
    }
    for (size_t at = 0; at < attrs->count; at++)
        if (attrs->items[at].event >= 0)
            decode(run, name, &attrs->items[at]);
    pmutab_attrs_close(attrs);
}

static void try_kernel_events(struct run *run, const pmutab_pmu *pmu)
{
    char pmu_name[256];
    char name[256];
    char text[TEXT_SIZE];
    int count = 0;
    pmutab_pmu_text(pmu, PMUTAB_PMU_NAME, pmu_name, sizeof pmu_name);
    CHECK(pmutab_pmu_event_count(pmu, &count, NULL) == PMUTAB_OK);
    for (int at = 0; at < count; at++) {
        pmutab_pmu_event_text(pmu, at, PMUTAB_FIELD_NAME, name, sizeof name);
        snprintf(text, sizeof text, "%s/%s/", pmu_name, name);
        try_event(run, text, name);
    }
}

static int try_machine(const pmutab_db *db, const char *machine_name)
{
    pmutab_machine *machine = open_machine(db, machine_name);
    struct run run = {.machine = machine};
    const pmutab_pmu *const *pmus = NULL;
    pmutab_record record = {0};
    char name[256];
    size_t count = 0;
    while (pmutab_machine_advance(machine, PMUTAB_KIND_EVENT, NULL, NULL, &record, NULL) ==
           PMUTAB_OK) {
        pmutab_record_text(&record, PMUTAB_FIELD_NAME, name, sizeof name);
        try_event(&run, name, name);
    }
    CHECK(pmutab_machine_pmus(machine, NULL, &pmus, &count, NULL) == PMUTAB_OK);
    for (size_t at = 0; at < count; at++)
        try_kernel_events(&run, pmus[at]);
    printf("%s: %d attrs found again, %d not; %d events refused\n", machine_name, run.found,
           run.failed, run.refused);
    CHECK(run.found > 10 * run.refused);
    pmutab_machine_close(machine);
    return run.failed;
}

int main(void)
{
    pmutab_db *db = open_linux_db();
    int failed = 0;
    for (size_t at = 0; at < sizeof machine_names / sizeof *machine_names; at++)
        failed += try_machine(db, machine_names[at]);
    pmutab_db_close(db);
    return failed != 0;
}
