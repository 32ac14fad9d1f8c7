#include "runtime/signal_guard.h"

#include <stdlib.h>

enum {
    WATCH_INTERVAL_NS = 10 * 1000 * 1000,
    MAX_LLVM_COPIES = 8,
    MAX_DISARM_ATTEMPTS = 32
};

/* Two guards at once could each save the handlers that the other's driver has just installed. */
static OsMutex guard_mutex = OS_MUTEX_INIT;

typedef struct GuardedCall {
    GuardedTask *task;
    Error *err;
    Status status;
} GuardedCall;

static void run_guarded(void *argument)
{
    GuardedCall *call = argument;
    OsSignals *saved = os_signals_save();
    if (!saved) {
        call->status = fail(call->err, STATUS_NO_MEMORY, "out of memory saving the signal handlers");
        return;
    }
    call->status = call->task->run(call->task, saved, call->err);
    os_signals_restore(saved);
    os_signals_free(saved);
}

Status signal_guard_run(GuardedTask *task, Error *err)
{
    GuardedCall call = {.task = task, .err = err};
    os_lock(&guard_mutex);
    Status started = os_run_on_new_stack(COMPILER_STACK_BYTES, run_guarded, &call, err);
    os_unlock(&guard_mutex);
    return started == STATUS_OK ? call.status : started;
}

/* The waiter's, until it gives up; then the running thread's. */
typedef struct TimedCall {
    GuardedCall call;
    Error err;
    bool ended;
    bool abandoned;
} TimedCall;

static OsMutex timed_mutex = OS_MUTEX_INIT;
static OsCondition timed_call_ended = OS_CONDITION_INIT;

static void run_timed(void *argument)
{
    TimedCall *timed = argument;
    run_guarded(&timed->call);
    os_lock(&timed_mutex);
    timed->ended = true;
    bool abandoned = timed->abandoned;
    os_wake_all(&timed_call_ended);
    os_unlock(&timed_mutex);
    if (abandoned) {
        TimedTask *task = (TimedTask *)timed->call.task;
        task->discard(task);
        error_clear(&timed->err);
        free(timed);
    }
}

/* A driver that hangs may have taken the handlers first, and would keep them. Returns whether it ended. */
static bool watch(TimedCall *timed, uint32_t deadline_ms, const OsSignals *saved)
{
    uint64_t deadline = os_nanoseconds() + (uint64_t)deadline_ms * 1000 * 1000;
    os_lock(&timed_mutex);
    while (!timed->ended && os_nanoseconds() < deadline) {
        os_wait_at_most(&timed_call_ended, &timed_mutex, WATCH_INTERVAL_NS);
        if (!timed->ended)
            os_signals_restore(saved);
    }
    bool ended = timed->ended;
    timed->abandoned = !ended;
    os_unlock(&timed_mutex);
    return ended;
}

Status signal_guard_run_timed(TimedTask *task, uint32_t deadline_ms, bool *overdue, Error *err)
{
    os_lock(&guard_mutex);
    OsSignals *saved = os_signals_save();
    TimedCall *timed = saved ? malloc(sizeof *timed) : NULL;
    if (timed)
        *timed = (TimedCall){.call = {.task = &task->guarded, .err = &timed->err}};
    Status status = timed ? os_start_thread(run_timed, timed, err)
                          : fail(err, STATUS_NO_MEMORY, "out of memory calling an OpenCL driver");
    *overdue = timed && status == STATUS_OK && !watch(timed, deadline_ms, saved);
    os_signals_free(saved);
    os_unlock(&guard_mutex);
    if (!timed || *overdue)
        return status; /* NOLINT(clang-analyzer-unix.Malloc): the thread frees it */
    if (timed->call.status != STATUS_OK)
        status = fail(err, timed->call.status, "%s", error_message(&timed->err));
    error_clear(&timed->err);
    free(timed);
    return status;
}

Status signal_guard_set_variables(Error *err)
{
    TRY(os_default_variable("POCL_SIGFPE_HANDLER", "0", err));
    TRY(os_default_variable("CL_DISABLE_STACK_TRACE", "1", err)); /* Intel's CPU runtime */
    /* To sort the platforms ocl-icd starts their devices, before LLVM can be disarmed. */
    return os_default_variable("OCL_ICD_PLATFORM_SORT", "none", err);
}

void signal_guard_disarm_llvm(const OsSignals *saved)
{
    typedef void (*SetInterruptFunction)(OsFunction handler);
    OsFunction found[MAX_LLVM_COPIES];
    size_t count =
        os_loaded_functions("libLLVM", "_ZN4llvm3sys20SetInterruptFunctionEPFvvE", found, COUNT_OF(found));
    for (size_t i = 0; i < count; i++) {
        /* A fault on another thread makes LLVM uninstall itself, which looks as if it had never tried. */
        for (int attempt = 0; attempt < MAX_DISARM_ATTEMPTS; attempt++) {
            ((SetInterruptFunction)found[i])(NULL);
            if (os_signals_restore(saved))
                break;
        }
    }
}
