/* The input is the mapfile of architectures that each have a rule of their own for ids. */
#include "tree_fuzzer.h"

static const char *const archs[] = {"acme", "arm64", "powerpc", "riscv", "x86"};

static const char *in_arch(size_t arch, const char *name)
{
    static char path[64];
    snprintf(path, sizeof path, "%s/%s", archs[arch], name);
    return path;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static bool started;
    if (!started)
        make_tree();
    for (size_t arch = 0; arch < sizeof archs / sizeof *archs; arch++) {
        if (!started) {
            put_text(in_arch(arch, "a/core.json"), "[]");
            put_text(in_arch(arch, "v/b/core.json"), "[]");
            put_text(in_arch(arch, "v/b/sys/ddr.json"), "[]");
        }
        put(in_arch(arch, "mapfile.csv"), data, size);
    }
    started = true;
    compile_tree(size % 3 ? NULL : "a", size % 2);
    return 0;
}
