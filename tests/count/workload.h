/* Work whose counts are known beforehand. */
#ifndef TESTS_WORKLOAD_H
#define TESTS_WORKLOAD_H

#include <stdlib.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

/* One page fault for each page. The sanitizers would add faults of their own. */
static inline __attribute__((no_sanitize("address", "thread"))) void touch_pages(size_t count)
{
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    volatile char *memory =
        mmap(NULL, count * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED)
        abort();
    madvise((void *)memory, count * page, MADV_NOHUGEPAGE);
    for (size_t i = 0; i < count; i++)
        memory[i * page] = 1;
    munmap((void *)memory, count * page);
}

static inline double thread_milliseconds(void)
{
    struct timespec time;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return (double)time.tv_sec * 1e3 + (double)time.tv_nsec / 1e6;
}

/* Uses this much CPU time, nearly all of it in user mode. */
static inline void spin(double milliseconds)
{
    for (double end = thread_milliseconds() + milliseconds; thread_milliseconds() < end;)
        for (volatile int i = 0; i < 20000; i++)
            ;
}

#endif
