/* Threads, locks and clocks on POSIX. Locking a default mutex, and waiting on it, cannot fail. */
#define _GNU_SOURCE
#include "base/os.h"
#include "base/posix/variant.h"

#include <sched.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

enum {
    SMALLEST_USUAL_STACK = 512 * 1024,
    USUAL_PAGE_SIZE = 4096
};

void os_lock(OsMutex *mutex)
{
    (void)pthread_mutex_lock(&mutex->handle);
}

void os_unlock(OsMutex *mutex)
{
    (void)pthread_mutex_unlock(&mutex->handle);
}

void os_wait(OsCondition *condition, OsMutex *mutex)
{
    (void)pthread_cond_wait(&condition->handle, &mutex->handle);
}

void os_wake_all(OsCondition *condition)
{
    (void)pthread_cond_broadcast(&condition->handle);
}

typedef struct ThreadStart {
    OsTask task;
    void *argument;
} ThreadStart;

static void *thread_main(void *owned_start)
{
    ThreadStart start = *(ThreadStart *)owned_start;
    free(owned_start);
    start.task(start.argument);
    return NULL;
}

static Status create_thread(size_t stack_bytes, ThreadStart start, pthread_t *thread, Error *err)
{
    ThreadStart *owned_start = malloc(sizeof *owned_start);
    if (!owned_start)
        return fail(err, STATUS_NO_MEMORY, "out of memory starting a thread");
    *owned_start = start;
    pthread_attr_t attributes;
    int code = pthread_attr_init(&attributes);
    if (code == 0) {
        code = pthread_attr_setstacksize(&attributes, stack_bytes);
        if (code == 0)
            code = pthread_create(thread, &attributes, thread_main, owned_start);
        (void)pthread_attr_destroy(&attributes);
    }
    if (code == 0)
        return STATUS_OK;
    free(owned_start);
    return fail(err, STATUS_HOST, "cannot start a thread with %zu bytes of stack (error %d)", stack_bytes,
                code);
}

Status os_run_on_new_stack(size_t stack_bytes, OsTask task, void *argument, Error *err)
{
    pthread_t thread = {0};
    TRY(create_thread(stack_bytes, (ThreadStart){task, argument}, &thread, err));
    (void)pthread_join(thread, NULL); /* fails only for a thread that is not ours to join */
    return STATUS_OK;
}

Status os_start_thread(OsTask task, void *argument, Error *err)
{
    pthread_t thread = {0};
    TRY(create_thread(os_default_stack_size(), (ThreadStart){task, argument}, &thread, err));
    (void)pthread_detach(thread);
    return STATUS_OK;
}

void os_yield(void)
{
    (void)sched_yield();
}

size_t os_stack_remaining(void)
{
    /* Kept, because on the main thread the C library reads a file to find it. */
    static _Thread_local uintptr_t stack_floor;
    if (stack_floor == 0)
        stack_floor = variant_stack_floor();
    uintptr_t here = (uintptr_t)__builtin_frame_address(0);
    return stack_floor != 0 && here > stack_floor ? here - stack_floor : SIZE_MAX;
}

size_t os_default_stack_size(void)
{
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0)
        return SMALLEST_USUAL_STACK;
    size_t size = 0;
    if (pthread_attr_getstacksize(&attributes, &size) != 0 || size == 0)
        size = SMALLEST_USUAL_STACK;
    (void)pthread_attr_destroy(&attributes);
    return size;
}

size_t os_page_size(void)
{
    long size = sysconf(_SC_PAGESIZE);
    return size > 0 ? (size_t)size : USUAL_PAGE_SIZE;
}

uint64_t os_nanoseconds(void)
{
    struct timespec now = {0};
    (void)clock_gettime(CLOCK_MONOTONIC, &now); /* POSIX requires this clock */
    return (uint64_t)now.tv_sec * 1000000000U + (uint64_t)now.tv_nsec;
}
