/* Timing for the benchmarks in C. The two sides take turns, so that both meet the same noise, and
 * each keeps its best round. Bench.results reads what is printed. */
#ifndef BENCH_TIMING_H
#define BENCH_TIMING_H

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum {
    BENCH_ROUNDS = 25,
    BENCH_ROUND_NS = 10 * 1000 * 1000,
};

/* One pass over the work. It returns a number computed from the answers, so that the compiler
 * cannot drop them. */
typedef size_t bench_pass(void *context);

struct bench_side {
    bench_pass *pass;
    void *context;
};

static inline __attribute__((format(printf, 1, 2))) _Noreturn void bench_fail(const char *format,
                                                                              ...)
{
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
    exit(1);
}

static inline double bench_now_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

/* Nanoseconds a pass, over as many as fill a round. */
static inline double bench_round(struct bench_side side)
{
    double start = bench_now_ns();
    double elapsed = 0;
    size_t passes = 0;
    for (size_t batch = 1; elapsed < BENCH_ROUND_NS; batch *= 2) {
        for (size_t i = 0; i < batch; i++) {
            size_t answer = side.pass(side.context);
            __asm__ volatile("" : : "r"(answer) : "memory");
        }
        passes += batch;
        elapsed = bench_now_ns() - start;
    }
    return elapsed / (double)passes;
}

/* Neither text may need escaping in JSON. */
static inline void bench_report(const char *name, double ours, double peer, const char *unit)
{
    printf("{\"name\": \"%s\", \"ours\": %.9g, \"peer\": %.9g, \"unit\": \"%s\"}\n", name, ours,
           peer, unit);
}

/* Reports nanoseconds an operation, where a pass of either side does `operations` of them. */
static inline void bench_compare(const char *name, size_t operations, struct bench_side ours,
                                 struct bench_side peer)
{
    double our_best = INFINITY;
    double peer_best = INFINITY;
    for (int round = 0; round < BENCH_ROUNDS; round++) {
        our_best = fmin(our_best, bench_round(ours));
        peer_best = fmin(peer_best, bench_round(peer));
    }
    bench_report(name, our_best / (double)operations, peer_best / (double)operations, "ns");
}

#endif
