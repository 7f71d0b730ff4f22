/* lookup NAME IMAGE CPUID */
#include "tables.h"
#include "tables_perf.h"
#include "timing.h"

#include <string.h>

/* Replacing glibc's allocator, unlike wrapping it at link time, also sees the calls that libc makes
 * on our behalf. */
void *glibc_malloc(size_t size) __asm__("__libc_malloc");
void *glibc_calloc(size_t count, size_t size) __asm__("__libc_calloc");
void *glibc_realloc(void *memory, size_t size) __asm__("__libc_realloc");

static volatile size_t allocations;

void *malloc(size_t size)
{
    allocations++;
    return glibc_malloc(size);
}

void *calloc(size_t nmemb, size_t size)
{
    allocations++;
    return glibc_calloc(nmemb, size);
}

void *realloc(void *ptr, size_t size)
{
    allocations++;
    return glibc_realloc(ptr, size);
}

struct peer_work {
    const struct workload *work;
    const struct pmu_events_table *table;
};

static size_t peer_pass(void *context)
{
    const struct peer_work *peer = context;
    size_t total = 0;
    for (size_t i = 0; i < peer->work->count; i++)
        total += (size_t)peer_encoding(peer->table, peer->work->names[i])[0];
    return total;
}

static void check_same_answers(const struct peer_work *peer)
{
    const struct workload *work = peer->work;
    if (!peer->table || peer_core_event_count(peer->table) != work->count)
        bench_fail("perf's table does not have %zu core events", work->count);
    for (size_t i = 0; i < work->count; i++) {
        char ours[TABLES_TEXT_SIZE];
        workload_encoding(work, work->names[i], ours);
        const char *theirs = peer_encoding(peer->table, work->names[i]);
        if (!theirs || strcmp(ours, theirs) != 0)
            bench_fail("%s is %s, but in perf %s", work->names[i], ours,
                       theirs ? theirs : "absent");
    }
}

static void check_no_allocation(struct workload *work)
{
    size_t before = allocations;
    if (before < work->count)
        bench_fail("allocations are not being counted");
    workload_pass(work);
    if (allocations != before)
        bench_fail("%zu lookups allocated %zu times", work->count, allocations - before);
}

int main(int argc, char **argv)
{
    if (argc != 4)
        bench_fail("usage: lookup NAME IMAGE CPUID");
    pmutab_db *db = tables_open(argv[2]);
    struct workload work = workload_make(db, tables_match(db, argv[3]));
    struct peer_work peer = {&work, peer_match(argv[3])};
    check_no_allocation(&work);
    check_same_answers(&peer);
    bench_compare(argv[1], work.count, (struct bench_side){workload_pass, &work},
                  (struct bench_side){peer_pass, &peer});
    workload_free(&work);
    pmutab_db_close(db);
    return 0;
}
