/* Encodes one event and ends. The arguments are an image and a sysroot. */
#include <pmutab.h>

#include <linux/perf_event.h>

int main(int count, char **words)
{
    if (count != 3)
        return 2;
    struct perf_event_attr attr;
    const pmutab_machine_options options = {.size = sizeof options, .sysroot = words[2]};
    pmutab_db *db = pmutab_db_open_file(words[1], NULL);
    pmutab_machine *machine = db ? pmutab_machine_open(db, &options, NULL) : NULL;
    pmutab_attrs *attrs = machine ? pmutab_encode(machine, "l2_rqsts.all_rfo", NULL, NULL) : NULL;
    return !attrs || pmutab_attrs_get(attrs, 0, &attr, sizeof attr, NULL) != PMUTAB_OK ||
           attr.config != 0xe224;
}
