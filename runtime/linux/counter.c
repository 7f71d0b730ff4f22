#include "linux/counter.h"

#include <errno.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    READ_ATTEMPTS = 1000
};

int pmt_perf_open(struct perf_event_attr *attr, int task, int cpu, int leader)
{
    long descriptor = syscall(SYS_perf_event_open, attr, task, cpu, leader, PERF_FLAG_FD_CLOEXEC);
    return descriptor < 0 ? -errno : (int)descriptor;
}

int pmt_perf_enable(int leader, bool enable)
{
    int result = ioctl(leader, enable ? PERF_EVENT_IOC_ENABLE : PERF_EVENT_IOC_DISABLE, 0);
    return result < 0 ? -errno : 0;
}

int pmt_perf_read(int descriptor, uint64_t *words, size_t count)
{
    for (int attempt = 1;; attempt++) {
        ssize_t size = read(descriptor, words, count * sizeof *words);
        if (size >= 0)
            return (int)((size_t)size / sizeof *words);
        /* ECHILD: a child task's copy of the group is being built or taken apart just now. */
        if ((errno != ECHILD && errno != EINTR) || attempt == READ_ATTEMPTS)
            return -errno;
        usleep(100);
    }
}

void pmt_perf_close(int descriptor)
{
    close(descriptor);
}
