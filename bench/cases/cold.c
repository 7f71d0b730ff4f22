/* Runs the two programs in turn, from spawn to exit, and keeps the best of each. Page faults stand
 * for pages touched. This program, run with no arguments, shows what any process costs. */
#include "timing.h"

#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    RUNS = 500
};

struct cost {
    double microseconds;
    double faults;
};

static void measure(char **words, struct cost *best)
{
    struct rusage usage;
    pid_t child = 0;
    int status = 0;
    double start = bench_now_ns();
    if (posix_spawn(&child, words[0], NULL, NULL, words, environ) != 0 ||
        wait4(child, &status, 0, &usage) != child || status != 0)
        bench_fail("%s failed", words[0]);
    best->microseconds = fmin(best->microseconds, (bench_now_ns() - start) / 1e3);
    best->faults = fmin(best->faults, (double)(usage.ru_minflt + usage.ru_majflt));
}

int main(int count, char **words)
{
    if (count != 5)
        return count != 1;
    struct cost ours = {INFINITY, INFINITY};
    struct cost theirs = ours;
    struct cost empty = ours;
    for (int run = 0; run < RUNS; run++) {
        measure((char *[]){words[1], words[3], words[4], NULL}, &ours);
        measure((char *[]){words[2], NULL}, &theirs);
        measure((char *[]){words[0], NULL}, &empty);
    }
    printf("{\"name\": \"cold.time\", \"ours\": %f, \"peer\": %f, \"unit\": \"us\", "
           "\"note\": \"an empty process takes %.0f\"}\n",
           ours.microseconds, theirs.microseconds, empty.microseconds);
    printf("{\"name\": \"cold.pages\", \"ours\": %f, \"peer\": %f, \"unit\": \"faults\", "
           "\"note\": \"an empty process takes %.0f\"}\n",
           ours.faults, theirs.faults, empty.faults);
    return 0;
}
