/* Drivers built on LLVM replace the process's signal handlers. A JVM needs its own for null checks and for
 * division by zero, so each call that may replace them runs under this guard. */
#ifndef MERAPI_RUNTIME_SIGNAL_GUARD_H
#define MERAPI_RUNTIME_SIGNAL_GUARD_H

#include "base/os.h"

enum {
    /* Drivers recurse along a large kernel; untouched pages cost nothing. */
    COMPILER_STACK_BYTES = 256 * 1024 * 1024
};

/* The first member of the caller's own state. */
typedef struct GuardedTask GuardedTask;
struct GuardedTask {
    Status (*run)(GuardedTask *task, const OsSignals *saved, Error *err);
};

/* Runs one task at a time, on a stack deep enough for a driver's compiler, and then restores the handlers.
 * A task that makes several such calls restores them after each. */
MUST_CHECK Status signal_guard_run(GuardedTask *task, Error *err);

/* A task that owns all that it touches. The first member of the caller's own state, on the heap. */
typedef struct TimedTask TimedTask;
struct TimedTask {
    GuardedTask guarded;
    void (*discard)(TimedTask *task);
};

/* As signal_guard_run, on an ordinary stack, but waits only so long. A task that is overdue is no failure,
 * and no longer the caller's: it is discarded if it ever ends. */
MUST_CHECK Status signal_guard_run_timed(TimedTask *task, uint32_t deadline_ms, bool *overdue, Error *err);

/* Asks drivers to leave the handlers alone. Call it before loading any. */
MUST_CHECK Status signal_guard_set_variables(Error *err);

/* Makes each loaded LLVM believe that its handlers are installed, so that it does not install them while a
 * driver starts or compiles, when other threads would meet them. */
void signal_guard_disarm_llvm(const OsSignals *saved);

#endif
