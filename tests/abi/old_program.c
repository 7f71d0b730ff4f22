/* old_program IMAGE: written against release 1.0 and its image. Never change it to make it pass. */
#include "check.h"

#include <linux/perf_event.h>
#include <pmutab.h>

static const char *field_of(const pmutab_record *record, pmutab_field field)
{
    static char text[256];
    pmutab_record_text(record, field, text, sizeof text);
    return text;
}

static void read_records(const pmutab_db *db)
{
    int table = -1;
    pmutab_record record;
    CHECK_NUMBER(pmutab_db_verify(db, NULL), PMUTAB_OK);
    CHECK_NUMBER(pmutab_db_table_count(db), 5);
    CHECK_NUMBER(pmutab_db_match_cpuid(db, "acme", "anvil-12", &table, &record, NULL), PMUTAB_OK);
    CHECK_TEXT(pmutab_db_table_name(db, table), "acme/anvil");
    CHECK_TEXT(field_of(&record, PMUTAB_FIELD_NAME), "anvil-[0-9]+");

    CHECK(pmutab_db_find(db, table, PMUTAB_KIND_EVENT, NULL, "L2.HIT", &record));
    CHECK_TEXT(field_of(&record, PMUTAB_FIELD_ENCODING), "event=0x10,umask=1");
    CHECK_TEXT(field_of(&record, PMUTAB_FIELD_LONG_DESC),
               "Requests that hit the level 2 cache. Prefetches are left out; each takes about "
               "5 \u00b5s");
    CHECK(pmutab_db_find(db, table, PMUTAB_KIND_EVENT, "uncore_bridge", "l2.miss", &record));
    CHECK_TEXT(field_of(&record, PMUTAB_FIELD_SCALE_UNIT), "64Bytes");

    int events = 0;
    for (pmutab_record at = {0}; pmutab_db_next(db, table, PMUTAB_KIND_EVENT, NULL, "l2.", &at);)
        events++;
    CHECK_NUMBER(events, 3);
}

static void encode_an_event(const pmutab_db *db)
{
    pmutab_machine_options options = {.size = sizeof options, .cpuid = "GenuineIntel-6-55-4"};
    pmutab_machine *machine = pmutab_machine_open(db, &options, NULL);
    CHECK(machine);
    pmutab_attrs *attrs = pmutab_encode(machine, "l2.remote:u", NULL, NULL);
    CHECK(attrs && pmutab_attrs_count(attrs) == 1);
    struct perf_event_attr attr;
    CHECK_NUMBER(pmutab_attrs_get(attrs, 0, &attr, sizeof attr, NULL), PMUTAB_OK);
    CHECK_NUMBER(attr.type, PERF_TYPE_RAW);
    CHECK_NUMBER(attr.config, 0x1b7);
    CHECK_NUMBER(attr.config1, 0x3fbc000001);
    CHECK(attr.exclude_kernel && !attr.exclude_user);
    pmutab_attrs_close(attrs);

    pmutab_error error;
    CHECK(!pmutab_encode(machine, "l2.hit,l2.hti", NULL, &error));
    CHECK(error.status == PMUTAB_ERROR_NOT_FOUND && error.position == 7 && error.length == 6);
    pmutab_machine_close(machine);
}

static void evaluate_a_metric(const pmutab_db *db)
{
    pmutab_machine_options options = {.size = sizeof options, .table = "acme/anvil"};
    pmutab_machine *machine = pmutab_machine_open(db, &options, NULL);
    CHECK(machine);
    pmutab_metrics *metrics =
        pmutab_metrics_prepare(machine, (const char *[]){"l2_miss_ratio"}, 1, NULL, NULL);
    CHECK(metrics && pmutab_metrics_count(metrics, PMUTAB_METRICS_ALL) == 1);
    CHECK_NUMBER(pmutab_metrics_count(metrics, PMUTAB_METRICS_INPUTS), 2);
    double inputs[2];
    for (int input = 0; input < 2; input++) {
        const char *name = pmutab_input_string(metrics, input, PMUTAB_INPUT_FIELD_NAME);
        inputs[input] = strcmp(name, "L2.HIT") == 0 ? 300 : 100;
    }
    pmutab_metric_result result;
    pmutab_metrics_evaluate(metrics, inputs, &result);
    CHECK(result.outcome == PMUTAB_OUTCOME_VALUE && result.value == 0.25);
    CHECK_NUMBER(result.threshold, PMUTAB_THRESHOLD_CROSSED);
    CHECK(pmutab_metric_scale(metrics, 0) == 100);
    pmutab_metrics_close(metrics);
    pmutab_machine_close(machine);
}

/* Elapsed time needs no permission, so this counts on any machine. */
static void count_a_region(void)
{
    pmutab_machine *machine = pmutab_machine_open(NULL, NULL, NULL);
    CHECK(machine);
    pmutab_plan *plan = pmutab_plan_prepare(machine, "duration_time", NULL, NULL);
    CHECK(plan);
    pmutab_counters *counters = pmutab_counters_open(plan, NULL, 0, NULL);
    CHECK(counters);
    pmutab_count count = {.size = sizeof count};
    CHECK_NUMBER(pmutab_counters_start(counters, NULL), PMUTAB_OK);
    CHECK_NUMBER(pmutab_counters_stop(counters, NULL), PMUTAB_OK);
    CHECK_NUMBER(pmutab_counters_get(counters, 0, NULL, &count, NULL), PMUTAB_OK);
    CHECK(count.status == PMUTAB_COUNT_OK && count.raw > 0);
    pmutab_counters_close(counters);
    pmutab_plan_close(plan);
    pmutab_machine_close(machine);
}

int main(int argc, char **argv)
{
    CHECK(argc == 2);
    pmutab_db *db = pmutab_db_open_file(argv[1], NULL);
    CHECK(db);
    read_records(db);
    encode_an_event(db);
    evaluate_a_metric(db);
    count_a_region();
    pmutab_db_close(db);
    return 0;
}
