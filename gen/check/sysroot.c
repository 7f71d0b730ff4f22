#include "check/sysroot.h"
struct sysroot *sysroot_open(struct load *load, struct diagnostics *diagnostics)
{
    (void)load;
    diagnose(diagnostics, SEVERITY_ERROR, "sysroot", (struct place){0}, "--sysroot is not supported yet");
    return NULL;
}
const struct formats *sysroot_formats(const struct sysroot *sysroot, const struct table *table, const struct catalog_record *event)
{
    (void)sysroot, (void)table, (void)event;
    return NULL;
}
bool sysroot_has_name(const struct sysroot *sysroot, const struct table *table, const char *name)
{
    (void)sysroot, (void)table, (void)name;
    return false;
}
void sysroot_close(struct sysroot *sysroot)
{
    (void)sysroot;
}
