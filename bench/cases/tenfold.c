/* tenfold IMAGE TABLE LARGE_IMAGE LARGE_TABLE: reports lookups in the large image as ours. */
#include "tables.h"
#include "timing.h"

int main(int argc, char **argv)
{
    if (argc != 5)
        bench_fail("usage: tenfold IMAGE TABLE LARGE_IMAGE LARGE_TABLE");
    pmutab_db *plain_db = tables_open(argv[1]);
    pmutab_db *large_db = tables_open(argv[3]);
    struct workload plain = workload_make(plain_db, pmutab_db_find_table(plain_db, argv[2]));
    struct workload large = workload_make(large_db, pmutab_db_find_table(large_db, argv[4]));
    if (plain.count != large.count)
        bench_fail("%s and %s differ in size", argv[2], argv[4]);
    bench_compare(argv[4], plain.count, (struct bench_side){workload_pass, &large},
                  (struct bench_side){workload_pass, &plain});
    workload_free(&plain);
    workload_free(&large);
    pmutab_db_close(plain_db);
    pmutab_db_close(large_db);
    return 0;
}
