/* When to stop waiting for a device. Nothing tells a long kernel from a frozen device, so only the user's
 * limit ends the wait for one. But a call that has no kernel or build to wait for is soon overdue, a server
 * can be asked whether it is there, and a driver may say that its device is gone.
 *
 * A call with a deadline runs on another thread, which costs more than a small launch. So only a *strict*
 * device, one that is remote or has a limit, makes all its calls that way. An abandoned command may run at
 * any later time, so a strict device is never lent the host's arrays. */
#ifndef MERAPI_RUNTIME_DEADLINE_H
#define MERAPI_RUNTIME_DEADLINE_H

#include "runtime/driver_call.h"

#include <stdatomic.h>

enum {
    DEFAULT_SILENCE_MS = 30 * 1000,
    DEFAULT_BUILD_MS = 10 * 60 * 1000
};

/* Set before the device is first used. */
typedef struct Patience {
    bool is_endless;     /* no deadline at all */
    uint32_t limit_ms;   /* for any call but a build; 0 for none */
    uint32_t silence_ms; /* for a call with no kernel or build to wait for */
    uint32_t build_ms;   /* or the limit, if that is longer */
} Patience;

/* What a slow call may be waiting for. */
typedef struct Backlog {
    atomic_size_t launches_with_kernels;
    atomic_size_t builds;
} Backlog;

#define DEFAULT_PATIENCE ((Patience){.silence_ms = DEFAULT_SILENCE_MS, .build_ms = DEFAULT_BUILD_MS})

bool deadline_is_strict(const Device *device);

/* A command that was abandoned may run when the memory is no longer the array's. And what is lent to a server
 * crosses the network whole. */
bool device_may_borrow_memory(const Device *device);

/* Whether such a call has a deadline on this device. */
bool deadline_applies(const Device *device, CallKind kind);

/* Makes the call and checks its code. One that is overdue begins a quarantine, and may still happen. */
MUST_CHECK Status deadline_call(DriverCall *call, Error *err);

/* The same for a call that drains or releases. In a quarantine it is made later. */
void deadline_clean_up(DriverCall *call);

/* After a wait has succeeded: fails if the driver says that the device is gone, and so may have lied. */
MUST_CHECK Status deadline_confirm(const Device *device, const char *call, Error *err);

#endif
