/* Our side of the benchmarks that search tables. */
#ifndef BENCH_TABLES_H
#define BENCH_TABLES_H

#include <pmutab.h>

enum {
    TABLES_TEXT_SIZE = 512
};

/* Every core event of one table, in a shuffled order that is the same in each run. */
struct workload {
    const pmutab_db *db;
    int table;
    char **names;
    size_t count;
};

/* These end the program on failure. */
pmutab_db *tables_open(const char *path);
int tables_match(const pmutab_db *db, const char *cpuid);
struct workload workload_make(const pmutab_db *db, int table);
size_t workload_encoding(const struct workload *work, const char *name,
                         char encoding[TABLES_TEXT_SIZE]);

void workload_free(struct workload *work);

/* A bench_pass over a workload. */
size_t workload_pass(void *context);

#endif
