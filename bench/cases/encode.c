/* Every core event that both libraries encode alike, in shuffled order. Each call ends with the
 * attr in the caller's hands and nothing left to free. */
#include "timing.h"

#include <perfmon/pfmlib_perf_event.h>
#include <pmutab.h>

#include <string.h>

enum {
    EVENTS_MAX = 2048,
    TEXT_SIZE = 128
};

struct work {
    const pmutab_machine *machine;
    const pmutab_encode_options *options;
    size_t count;
    char texts[EVENTS_MAX][TEXT_SIZE];
};

static const pmutab_encode_options pfm_syntax = {.size = sizeof pfm_syntax,
                                                 .flags = PMUTAB_ENCODE_PFM_SYNTAX};

static bool encode_ours(const struct work *work, const char *text, struct perf_event_attr *attr)
{
    pmutab_error error;
    pmutab_attrs *attrs = pmutab_encode(work->machine, text, work->options, &error);
    bool done = attrs && pmutab_attrs_get(attrs, 0, attr, sizeof *attr, &error) == PMUTAB_OK;
    pmutab_attrs_close(attrs);
    return done;
}

static bool encode_theirs(const char *text, struct perf_event_attr *attr)
{
    pfm_perf_encode_arg_t argument = {.attr = attr, .size = sizeof argument};
    memset(attr, 0, sizeof *attr);
    return pfm_get_os_event_encoding(text, PFM_PLM0 | PFM_PLM3, PFM_OS_PERF_EVENT_EXT, &argument) ==
           PFM_SUCCESS;
}

static size_t our_pass(void *context)
{
    const struct work *work = context;
    struct perf_event_attr attr;
    size_t sum = 0;
    for (size_t at = 0; at < work->count; at++)
        sum += encode_ours(work, work->texts[at], &attr) ? attr.config : 0;
    return sum;
}

static size_t their_pass(void *context)
{
    const struct work *work = context;
    struct perf_event_attr attr;
    size_t sum = 0;
    for (size_t at = 0; at < work->count; at++)
        sum += encode_theirs(work->texts[at], &attr) ? attr.config : 0;
    return sum;
}

/* libpfm4 reads the dot in a table's name as a colon, so one string serves both. */
static void choose_events(struct work *work, const char *ending)
{
    pmutab_record record = {0};
    char name[TEXT_SIZE / 2];
    char text[TEXT_SIZE];
    unsigned seed = 1;
    work->count = 0;
    while (work->count < EVENTS_MAX &&
           pmutab_machine_advance(work->machine, PMUTAB_KIND_EVENT, "default_core", NULL, &record,
                                  NULL) == PMUTAB_OK) {
        struct perf_event_attr ours;
        struct perf_event_attr theirs;
        pmutab_record_text(&record, PMUTAB_FIELD_NAME, name, sizeof name);
        snprintf(text, sizeof text, "%s%s", name, ending);
        if (!strchr(name, '.') || !encode_theirs(text, &theirs) ||
            !encode_ours(work, text, &ours) || ours.config != theirs.config ||
            ours.config1 != theirs.config1)
            continue;
        size_t place = (size_t)rand_r(&seed) % (work->count + 1);
        memmove(work->texts[work->count++], work->texts[place], TEXT_SIZE);
        memcpy(work->texts[place], text, TEXT_SIZE);
    }
    if (work->count < 100)
        bench_fail("only %zu events are known to both libraries", work->count);
}

static void compare(struct work *work, const char *name, const pmutab_encode_options *options,
                    const char *ending)
{
    work->options = options;
    choose_events(work, ending);
    bench_compare(name, work->count, (struct bench_side){our_pass, work},
                  (struct bench_side){their_pass, work});
}

int main(int count, char **words)
{
    static struct work work;
    pmutab_error error;
    if (count != 3 || pfm_initialize() != PFM_SUCCESS)
        bench_fail("usage: LIBPFM_FORCE_PMU=spr encode IMAGE SYSROOT");
    const pmutab_machine_options options = {.size = sizeof options, .sysroot = words[2]};
    pmutab_db *db = pmutab_db_open_file(words[1], &error);
    pmutab_machine *machine = db ? pmutab_machine_open(db, &options, &error) : NULL;
    if (!machine)
        bench_fail("%s", error.message);
    work.machine = machine;
    compare(&work, "encode", NULL, "");
    compare(&work, "encode.pfm", &pfm_syntax, "");
    compare(&work, "encode.pfm-modifiers", &pfm_syntax, ":u:c=2");
    pmutab_machine_close(machine);
    pmutab_db_close(db);
    return 0;
}
