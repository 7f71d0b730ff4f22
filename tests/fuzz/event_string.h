/* What the fuzzers of both event syntaxes do with an input. Its first byte chooses the machine and
 * the flags, and the rest is the string. Vendors' events are used if PMUTAB_LINUX_DB names them. */
#ifndef TESTS_FUZZ_EVENT_STRING_H
#define TESTS_FUZZ_EVENT_STRING_H

#include "check.h"
#include "encode/attrs.h"

static const char *const machine_names[] = {"skylakex-2s", "alderlake", "centriq", "zen4"};

enum {
    MACHINES = sizeof machine_names / sizeof *machine_names
};

/* Without the test machines, each is a CPU that is known by its id. */
static const pmutab_machine *get_machine(unsigned which)
{
    static pmutab_db *db;
    static pmutab_machine *machines[MACHINES];
    const char *image = getenv("PMUTAB_LINUX_DB");
    const char *roots = getenv("PMUTAB_MACHINES");
    char root[1024];
    if (!db)
        db = image && *image ? pmutab_db_open_file(image, NULL) : pmutab_db_open_builtin(NULL);
    if (!machines[which]) {
        pmutab_machine_options options = {.size = sizeof options, .cpuid = "GenuineIntel-6-8F-8"};
        if (roots && *roots) {
            snprintf(root, sizeof root, "%s/%s", roots, machine_names[which]);
            options = (pmutab_machine_options){.size = sizeof options, .sysroot = root};
        }
        machines[which] = pmutab_machine_open(db, &options, NULL);
    }
    CHECK(db && machines[which]);
    return machines[which];
}

/* What the kernel asks of any list, whatever was typed. */
static void check_attrs(const pmutab_attrs *attrs, size_t length)
{
    CHECK(attrs->count > 0);
    for (size_t at = 0; at < attrs->count; at++) {
        const struct pmt_attr *attr = &attrs->items[at];
        const struct perf_event_attr *fields = &attr->attr.fields;
        CHECK(attr->leader == at || (at > 0 && attr->leader == attr[-1].leader));
        const struct pmt_attr *leader = &attrs->items[attr->leader];
        CHECK(*attr->name && (size_t)attr->position + attr->length <= length);
        CHECK(attr == leader || (pmt_attrs_may_group(leader, attr) && !fields->pinned));
        CHECK(!(attr->flags & PMT_ATTR_NEEDS_LEADER) || leader->flags & PMT_ATTR_IS_LEADER);
        CHECK(!(attr->flags & PMT_ATTR_NO_EXCLUDE) ||
              !(fields->exclude_user || fields->exclude_kernel || fields->exclude_hv ||
                fields->exclude_guest || fields->exclude_host || fields->exclude_idle));
    }
    int count = 0;
    char text[16];
    CHECK(pmutab_modifier_count(attrs, 0, &count, NULL) == PMUTAB_OK);
    CHECK(!count ||
          pmutab_modifier_text(attrs, 0, count - 1, PMUTAB_MODIFIER_NAME, text, sizeof text));
}

static int fuzz_event_string(const uint8_t *data, size_t size, uint32_t syntax)
{
    if (!size)
        return 0;
    const pmutab_machine *machine = get_machine(data[0] % MACHINES);
    const pmutab_encode_options options = {.size = sizeof options,
                                           .flags =
                                               syntax | (data[0] & 4 ? PMUTAB_ENCODE_SAMPLING : 0),
                                           .parameters = data[0] & 8 ? "1" : NULL};
    char *text = strndup((const char *)data + 1, size - 1);
    pmutab_error error;
    CHECK(text);
    pmutab_attrs *attrs = pmutab_encode(machine, text, &options, NULL);
    if (attrs)
        check_attrs(attrs, strlen(text));

    /* Searching for remedies and names is slow, so only some inputs do. */
    if (data[0] & 64 && size % 4 == 0) {
        pmutab_attrs *again = pmutab_encode(machine, text, &options, &error);
        CHECK(!again == !attrs);
        CHECK(again || (*error.message && error.position + error.length <= strlen(text)));
        pmutab_attrs_close(again);
        pmutab_attrs_close(pmt_encode_leniently(machine, text, &options, NULL));
        if (!attrs || attrs->count < 4)
            pmutab_attrs_close(pmutab_decode(machine, text, &options, NULL));
    }
    pmutab_attrs_close(attrs);
    free(text);
    return 0;
}

#endif
