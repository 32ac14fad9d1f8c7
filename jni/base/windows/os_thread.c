/* Threads, locks and clocks on Windows. */
#include "base/os.h"
#include "base/windows/win32.h"

#include <errno.h>
#include <process.h>
#include <stdlib.h>

enum {
    NANOSECONDS_PER_MILLISECOND = 1000 * 1000,
    USUAL_STACK = 1024 * 1024,
    /* The pages that Windows keeps to raise a stack overflow, and those that a JVM guards. */
    STACK_GUARD_BYTES = 64 * 1024
};

_Static_assert(sizeof(OsMutex) == sizeof(SRWLOCK), "OsMutex is an SRWLOCK");
_Static_assert(sizeof(OsCondition) == sizeof(CONDITION_VARIABLE), "OsCondition is a CONDITION_VARIABLE");

void os_lock(OsMutex *mutex)
{
    AcquireSRWLockExclusive((SRWLOCK *)mutex);
}

void os_unlock(OsMutex *mutex)
{
    ReleaseSRWLockExclusive((SRWLOCK *)mutex);
}

static void sleep_on(OsCondition *condition, OsMutex *mutex, DWORD milliseconds)
{
    /* Fails only by running out of time. */
    (void)SleepConditionVariableSRW((CONDITION_VARIABLE *)condition, (SRWLOCK *)mutex, milliseconds, 0);
}

void os_wait(OsCondition *condition, OsMutex *mutex)
{
    sleep_on(condition, mutex, INFINITE);
}

void os_wait_at_most(OsCondition *condition, OsMutex *mutex, uint64_t nanoseconds)
{
    uint64_t milliseconds =
        nanoseconds / NANOSECONDS_PER_MILLISECOND + (nanoseconds % NANOSECONDS_PER_MILLISECOND > 0);
    sleep_on(condition, mutex, milliseconds < INFINITE ? (DWORD)milliseconds : INFINITE - 1);
}

void os_wake_all(OsCondition *condition)
{
    WakeAllConditionVariable((CONDITION_VARIABLE *)condition);
}

typedef struct ThreadStart {
    OsTask task;
    void *argument;
} ThreadStart;

static unsigned __stdcall thread_main(void *owned_start)
{
    ThreadStart start = *(ThreadStart *)owned_start;
    free(owned_start);
    start.task(start.argument);
    return 0;
}

/* A JVM unloads a library with its class loader, but our threads and the drivers' callbacks outlive that. */
static bool keep_this_library(void)
{
    static const char anchor;
    HMODULE module = NULL;
    return GetModuleHandleExA(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN, &anchor,
                              &module);
}

static Status run_thread(size_t stack_bytes, ThreadStart start, bool wait, Error *err)
{
    if (!keep_this_library())
        return fail_windows("pin", "Merapi's library", GetLastError(), err);
    ThreadStart *owned_start = malloc(sizeof *owned_start);
    if (!owned_start)
        return fail(err, STATUS_NO_MEMORY, "out of memory starting a thread");
    *owned_start = start;
    HANDLE thread = (HANDLE)_beginthreadex(NULL, (unsigned)stack_bytes, thread_main, owned_start,
                                           STACK_SIZE_PARAM_IS_A_RESERVATION, NULL);
    if (!thread) {
        free(owned_start);
        return fail(err, STATUS_HOST, "cannot start a thread with %zu bytes of stack (error %d)", stack_bytes,
                    errno);
    }
    if (wait)
        (void)WaitForSingleObject(thread, INFINITE); /* fails only for a handle that is not ours */
    (void)CloseHandle(thread);
    return STATUS_OK;
}

Status os_run_on_new_stack(size_t stack_bytes, OsTask task, void *argument, Error *err)
{
    return run_thread(stack_bytes, (ThreadStart){task, argument}, true, err);
}

Status os_start_thread(OsTask task, void *argument, Error *err)
{
    /* As much as on Linux, since drivers run on these. It is only reserved. */
    return run_thread(8 * USUAL_STACK, (ThreadStart){task, argument}, false, err);
}

void os_yield(void)
{
    (void)SwitchToThread();
}

size_t os_stack_remaining(void)
{
    ULONG_PTR low = 0;
    ULONG_PTR high = 0;
    GetCurrentThreadStackLimits(&low, &high);
    uintptr_t here = (uintptr_t)__builtin_frame_address(0);
    if (here <= low || here > high)
        return SIZE_MAX;
    return here - low > STACK_GUARD_BYTES ? here - low - STACK_GUARD_BYTES : 0;
}

/* It is written in the program's header. */
size_t os_default_stack_size(void)
{
    const IMAGE_DOS_HEADER *program = (const IMAGE_DOS_HEADER *)GetModuleHandleW(NULL);
    if (!program)
        return USUAL_STACK;
    const IMAGE_NT_HEADERS *headers = (const IMAGE_NT_HEADERS *)((const char *)program + program->e_lfanew);
    size_t size = headers->OptionalHeader.SizeOfStackReserve;
    return size > 0 ? size : USUAL_STACK;
}

unsigned os_processor_count(void)
{
    DWORD_PTR allowed = 0;
    DWORD_PTR all = 0;
    /* A process that spans several groups of processors has no mask. */
    DWORD count = GetProcessAffinityMask(GetCurrentProcess(), &allowed, &all) && allowed != all
                      ? (DWORD)__builtin_popcountll(allowed)
                      : 0;
    if (count == 0)
        count = GetActiveProcessorCount(ALL_PROCESSOR_GROUPS);
    return count > 0 ? count : 1;
}

size_t os_page_size(void)
{
    SYSTEM_INFO system;
    GetSystemInfo(&system);
    return system.dwPageSize;
}

uint64_t os_nanoseconds(void)
{
    const uint64_t second = 1000000000U;
    LARGE_INTEGER counter;
    LARGE_INTEGER frequency;
    (void)QueryPerformanceCounter(&counter); /* neither fails since Windows XP */
    (void)QueryPerformanceFrequency(&frequency);
    uint64_t ticks = (uint64_t)counter.QuadPart;
    uint64_t per_second = (uint64_t)frequency.QuadPart;
    return ticks / per_second * second + ticks % per_second * second / per_second;
}
