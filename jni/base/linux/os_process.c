/* Threads and clocks on Linux. */
#define _GNU_SOURCE
#include "base/os.h"
#include "base/posix/variant.h"

#include <sched.h>
#include <unistd.h>

/* Weak, because glibc has it only from 2.30. NOLINTNEXTLINE(readability-*) */
extern int pthread_cond_clockwait(pthread_cond_t *, pthread_mutex_t *, clockid_t, const struct timespec *)
    __attribute__((weak));

void os_wait_at_most(OsCondition *condition, OsMutex *mutex, uint64_t nanoseconds)
{
    const uint64_t second = 1000000000U;
    struct timespec now = {0};
    (void)clock_gettime(pthread_cond_clockwait ? CLOCK_MONOTONIC : CLOCK_REALTIME, &now);
    uint64_t fraction = (uint64_t)now.tv_nsec + nanoseconds % second;
    struct timespec until = {.tv_sec = now.tv_sec + (time_t)(nanoseconds / second + fraction / second),
                             .tv_nsec = (long)(fraction % second)};
    if (pthread_cond_clockwait)
        (void)pthread_cond_clockwait(&condition->handle, &mutex->handle, CLOCK_MONOTONIC, &until);
    else
        (void)pthread_cond_timedwait(&condition->handle, &mutex->handle, &until);
}

uintptr_t variant_stack_floor(void)
{
    pthread_attr_t attributes;
    if (pthread_getattr_np(pthread_self(), &attributes) != 0)
        return 0;
    void *lowest = NULL;
    size_t size = 0;
    if (pthread_attr_getstack(&attributes, &lowest, &size) != 0)
        lowest = NULL;
    (void)pthread_attr_destroy(&attributes);
    return (uintptr_t)lowest;
}

unsigned os_processor_count(void)
{
    cpu_set_t allowed;
    long count = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed)
                                                                     : sysconf(_SC_NPROCESSORS_ONLN);
    return count > 0 ? (unsigned)count : 1;
}

struct timespec variant_change_time(const struct stat *facts)
{
    return facts->st_mtim;
}
