/* Threads and clocks on macOS. */
#include "base/os.h"
#include "base/posix/variant.h"

#include <unistd.h>

void os_wait_at_most(OsCondition *condition, OsMutex *mutex, uint64_t nanoseconds)
{
    const uint64_t second = 1000000000U;
    struct timespec span = {.tv_sec = (time_t)(nanoseconds / second),
                            .tv_nsec = (long)(nanoseconds % second)};
    (void)pthread_cond_timedwait_relative_np(&condition->handle, &mutex->handle, &span);
}

uintptr_t variant_stack_floor(void)
{
    return (uintptr_t)pthread_get_stackaddr_np(pthread_self()) - pthread_get_stacksize_np(pthread_self());
}

unsigned os_processor_count(void)
{
    long count = sysconf(_SC_NPROCESSORS_ONLN);
    return count > 0 ? (unsigned)count : 1;
}

struct timespec variant_change_time(const struct stat *facts)
{
    return facts->st_mtimespec;
}
