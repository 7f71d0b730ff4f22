/* The encoder's calls: sizes, options, getters and limits. No vendor data is needed. */
#include "encode/encoder.h"
#include "machines.h"

static pmutab_machine *machine;
static pmutab_error error;

static pmutab_attrs *encode(const char *text, uint32_t flags)
{
    const pmutab_encode_options options = {.size = sizeof options, .flags = flags};
    return need(pmutab_encode(machine, text, &options, &error), &error);
}

static void check_refusal(const char *text, const pmutab_encode_options *options,
                          pmutab_status status)
{
    CHECK(!pmutab_encode(machine, text, options, NULL));
    CHECK(!pmutab_encode(machine, text, options, &error));
    CHECK_NUMBER(error.status, status);
}

static void test_attr_sizes(void)
{
    union {
        struct perf_event_attr attr;
        uint64_t words[40];
    } room;
    pmutab_attrs *attrs = encode("cpu/event=0xc0/,cpu/config2=5/,cpu/config4=7/,duration_time", 0);
    memset(&room, 0xff, sizeof room);
    CHECK(pmutab_attrs_get(attrs, 0, &room.attr, PERF_ATTR_SIZE_VER0, &error) == PMUTAB_OK);
    CHECK(room.attr.size == PERF_ATTR_SIZE_VER0 && room.attr.config == 0xc0);
    CHECK(room.words[PERF_ATTR_SIZE_VER0 / 8] == UINT64_MAX);
    CHECK(pmutab_attrs_get(attrs, 1, &room.attr, PERF_ATTR_SIZE_VER0, &error) ==
          PMUTAB_ERROR_RANGE);
    CHECK(pmutab_attrs_get(attrs, 1, &room.attr, PERF_ATTR_SIZE_VER1, &error) == PMUTAB_OK);
    CHECK(room.attr.config2 == 5);
    CHECK(pmutab_attrs_get(attrs, 2, &room.attr, 136, &error) == PMUTAB_ERROR_RANGE);
    CHECK(pmutab_attrs_get(attrs, 2, &room.attr, sizeof room, &error) == PMUTAB_OK);
    CHECK(room.attr.size == sizeof room && room.words[17] == 7 && room.words[39] == 0);
    CHECK(pmutab_attrs_get(attrs, 3, &room.attr, sizeof room, &error) == PMUTAB_ERROR_UNSUPPORTED);
    CHECK(pmutab_attrs_get(attrs, 4, &room.attr, sizeof room, &error) == PMUTAB_ERROR_ARGUMENT);
    CHECK(pmutab_attrs_get(attrs, -1, &room.attr, sizeof room, &error) == PMUTAB_ERROR_ARGUMENT);
    CHECK(pmutab_attrs_get(attrs, 0, &room.attr, 8, &error) == PMUTAB_ERROR_ARGUMENT);
    pmutab_attrs_close(attrs);
}

static void test_options(void)
{
    struct {
        pmutab_encode_options options;
        uint64_t future;
    } longer = {{.size = sizeof longer}, 0};
    pmutab_encode_options shorter = {.size = sizeof shorter, .parameters = "3"};
    const pmutab_encode_options new_flag = {.size = sizeof new_flag, .flags = 1 << 20};
    pmutab_attrs_close(need(pmutab_encode(machine, "cycles", &longer.options, &error), &error));
    pmutab_attrs_close(need(pmutab_encode(machine, "cpu/event=?/", &shorter, &error), &error));
    shorter.size = offsetof(pmutab_encode_options, parameters);
    pmutab_attrs_close(need(pmutab_encode(machine, "cycles", &shorter, &error), &error));
    check_refusal("cpu/event=?/", &shorter, PMUTAB_ERROR_SYNTAX);
    longer.future = 1;
    check_refusal("cycles", &longer.options, PMUTAB_ERROR_VERSION);
    check_refusal("cycles", &new_flag, PMUTAB_ERROR_VERSION);
    check_refusal(NULL, NULL, PMUTAB_ERROR_ARGUMENT);
    pmutab_attrs_close(NULL);
}

static void test_getters(void)
{
    char text[8];
    pmutab_attrs *attrs = encode("cycles,power/energy-pkg/,cpu/r1,cpu=3,cpu=1,cpu=2/", 0);
    CHECK_NUMBER(pmutab_attrs_text(attrs, 1, PMUTAB_ATTR_NAME, text, sizeof text), 17);
    CHECK_TEXT(text, "power/e");
    CHECK(pmutab_attrs_scale(attrs, 1) == 0x1p-32);
    CHECK_NUMBER(pmutab_attrs_number(attrs, 1, PMUTAB_ATTR_EVENT), 1);
    CHECK_NUMBER(pmutab_attrs_next_cpu(attrs, 0, -1), -1);
    CHECK_NUMBER(pmutab_attrs_next_cpu(attrs, 1, -1), 0);
    CHECK_NUMBER(pmutab_attrs_next_cpu(attrs, 1, 0), 2);
    CHECK_NUMBER(pmutab_attrs_next_cpu(attrs, 1, 2), -1);
    CHECK_NUMBER(pmutab_attrs_next_cpu(attrs, 2, -1), 1);
    CHECK_NUMBER(pmutab_attrs_next_cpu(attrs, 2, 1), 2);
    CHECK_NUMBER(pmutab_attrs_next_cpu(attrs, 2, 3), -1);
    CHECK_NUMBER(pmutab_attrs_text(attrs, 3, PMUTAB_ATTR_NAME, text, sizeof text), 0);
    CHECK_NUMBER(pmutab_attrs_number(attrs, 1, (pmutab_attr_field)99), 0);
    CHECK(pmutab_attrs_scale(attrs, -1) == 1);
    pmutab_attrs_close(attrs);
}

/* Each modifier as "name=value/least-most". */
static void check_modifiers(const char *event, uint32_t flags, const char *wanted)
{
    char all[2048] = "";
    char name[64];
    int count = 0;
    pmutab_attrs *attrs = encode(event, flags);
    CHECK(pmutab_modifier_count(attrs, 0, &count, &error) == PMUTAB_OK);
    for (int at = 0; at < count; at++) {
        unsigned long long most = pmutab_modifier_number(attrs, 0, at, PMUTAB_MODIFIER_MAX);
        unsigned long long value = pmutab_modifier_number(attrs, 0, at, PMUTAB_MODIFIER_VALUE);
        pmutab_modifier_text(attrs, 0, at, PMUTAB_MODIFIER_NAME, name, sizeof name);
        size_t used = strlen(all);
        snprintf(all + used, sizeof all - used, "%s%s=%llu/%llx", at ? " " : "", name, value, most);
    }
    CHECK_TEXT(all, wanted);
    CHECK_NUMBER(pmutab_modifier_text(attrs, 0, count, PMUTAB_MODIFIER_NAME, name, sizeof name), 0);
    pmutab_attrs_close(attrs);
}

static void test_modifiers(void)
{
    check_modifiers("uncore_imc_0/cas_count_read,thresh=2/", 0,
                    "D=0/1 e=0/1 edge=0/1 event=4/ff inv=0/1 thresh=2/ff umask=3/ff");
    check_modifiers("cycles:upp", 0,
                    "u=1/1 k=0/1 h=0/1 G=0/1 H=1/1 I=0/1 D=0/1 e=0/1 p=2/3 P=0/1 S=0/1 "
                    "period=0/7fffffffffffffff freq=0/7fffffffffffffff");
    check_modifiers("cpu::mem-loads:c=2:k:freq=9", PMUTAB_ENCODE_PFM_SYNTAX,
                    "u=0/1 k=1/1 mg=0/1 mh=1/1 pinned=0/1 excl=0/1 precise=0/3 "
                    "period=0/7fffffffffffffff freq=9/7fffffffffffffff e=0/1 i=0/1 c=2/ff t=0/1 "
                    "intx=0/1 intxcp=0/1 any=0/1 cmask=2/ff edge=0/1 event=205/ff "
                    "frontend=0/ffffff in_tx=0/1 in_tx_cp=0/1 inv=0/1 ldlat=3/ffff "
                    "offcore_rsp=0/ffffffffffffffff pc=0/1 umask=1/ff");
    check_modifiers("duration_time", 0, "");
}

static char *repeat(const char *start, const char *middle, size_t count, const char *end)
{
    char *text = malloc(strlen(start) + strlen(middle) * count + strlen(end) + 1);
    CHECK(text);
    char *at = stpcpy(text, start);
    while (count--)
        at = stpcpy(at, middle);
    stpcpy(at, end);
    return text;
}

/* `most` repeats are accepted, and one more is past the limit. */
static void check_limit(const char *start, const char *middle, size_t most, const char *end,
                        uint32_t flags)
{
    const pmutab_encode_options options = {.size = sizeof options, .flags = flags};
    char *text = repeat(start, middle, most, end);
    pmutab_attrs_close(encode(text, flags));
    free(text);
    text = repeat(start, middle, most + 1, end);
    check_refusal(text, &options, PMUTAB_ERROR_LIMIT);
    free(text);
}

static void test_limits(void)
{
    check_limit("cs", " ", PMT_EVENT_TEXT_MAX - 2, "", 0);
    check_limit("cs", ",cs", PMT_ATTRS_MAX - 1, "", 0);
    check_limit("{cs", ",cs", PMT_GROUP_MAX - 1, "}", 0);
    check_limit("cpu/r1", " ", PMT_TERMS_MAX - 2, "/", 0);
    check_limit("cs/cpu=1", ",cpu=1", PMT_TYPED_CPUS_MAX / 2, "/", 0);
    check_limit("cycles", ":u", PMT_PFM_WORDS_MAX, "", PMUTAB_ENCODE_PFM_SYNTAX);
}

static void test_library_calls(void)
{
    CHECK(pmt_event_exists(machine, "msr/tsc/", &error) == PMUTAB_OK);
    CHECK(pmt_event_exists(machine, "msr/nonesuch/", &error) == PMUTAB_ERROR_NOT_FOUND);
    CHECK(pmt_event_exists(machine, "slots", &error) == PMUTAB_ERROR_NOT_FOUND);

    pmutab_attrs *attrs =
        need(pmt_encode_leniently(machine, "{cs,sched:sched_switch,faults}:u,cpu_atom/r1/", NULL,
                                  &error),
             &error);
    CHECK_NUMBER(attrs->count, 4);
    CHECK(!attrs->items[0].problem && !attrs->items[1].problem && attrs->items[1].leader == 0);
    CHECK(attrs->items[2].problem && attrs->items[2].leader == 2 && attrs->items[2].event == 1);
    CHECK(strstr(attrs->items[3].problem, "absent"));
    pmutab_attrs_close(attrs);
    CHECK(!pmt_encode_leniently(machine, "cs,nonesuch", NULL, &error));
    CHECK(error.position == 3 && error.length == 8);
}

int main(void)
{
    machine = open_machine(NULL, "skylakex-2s");
    test_attr_sizes();
    test_options();
    test_getters();
    test_modifiers();
    test_limits();
    test_library_calls();
    pmutab_machine_close(machine);
    return 0;
}
