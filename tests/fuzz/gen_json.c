/* The input is a model's event file. Form feeds cut off, in turn, a file of standard events, one of
 * metric groups and one of a sys table. */
#include "tree_fuzzer.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const files[][2] = {
        {"x86/chip/core.json", "[]"},
        {"x86/standard.json", "[]"},
        {"x86/chip/metricgroups.json", "{}"},
        {"x86/chip/sys/ddr.json", "[]"},
    };
    static bool started;
    if (!started) {
        make_tree();
        put_text("x86/mapfile.csv", "GenuineIntel-6-1,v1,chip,core\n");
        started = true;
    }
    const uint8_t *end = data + size;
    for (size_t at = 0; at < sizeof files / sizeof *files; at++) {
        const uint8_t *cut = memchr(data, '\f', (size_t)(end - data));
        if (data == end)
            put_text(files[at][0], files[at][1]);
        else
            put(files[at][0], data, (size_t)((cut ? cut : end) - data));
        data = cut ? cut + 1 : end;
    }
    compile_tree(NULL, size % 2);
    return 0;
}
