/* When to stop waiting for a device. A kernel may take as long as it likes, unless the user sets a limit. But
 * a call that has no kernel or build to wait for is soon overdue, a device or server can be asked whether it
 * is there, and a driver may say that its device is gone.
 *
 * A call with a deadline runs on another thread, which costs more than a small launch. So only a *strict*
 * device, one that is remote or has a limit, makes all its calls that way; on another GPU a wait polls first.
 * An abandoned command may run at any later time, so a wait for one that uses the host's arrays ends only
 * when the driver says that the device is gone, and a strict device is never lent them. */
#ifndef MERAPI_RUNTIME_DEADLINE_H
#define MERAPI_RUNTIME_DEADLINE_H

#include "runtime/driver_call.h"

#include <stdatomic.h>

enum {
    DEFAULT_SILENCE_MS = 30 * 1000,
    DEFAULT_LONG_MS = 10 * 60 * 1000,
    DEFAULT_TRUST_MS = 1000
};

/* Set before the device is first used. */
typedef struct Patience {
    bool is_endless;     /* no deadline at all */
    uint32_t limit_ms;   /* for any call but a build; 0 for none */
    uint32_t silence_ms; /* for a call with no kernel or build to wait for */
    uint32_t long_ms;    /* for a pulse behind a kernel, and for a build unless the limit is longer */
    uint32_t trust_ms;   /* a device that has rested for longer must answer before it is lent anything */
} Patience;

/* What a slow call may be waiting for. */
typedef struct Backlog {
    atomic_size_t launches_with_kernels;
    atomic_size_t builds;
} Backlog;

#define DEFAULT_PATIENCE \
    ((Patience){.silence_ms = DEFAULT_SILENCE_MS, .long_ms = DEFAULT_LONG_MS, .trust_ms = DEFAULT_TRUST_MS})

bool deadline_is_strict(const Device *device);

/* A command that was abandoned may run when the memory is no longer the array's. And what is lent to a server
 * crosses the network whole. */
bool device_may_borrow_memory(const Device *device);

/* Whether such a call has a deadline on this device. */
bool deadline_applies(const Device *device, CallKind kind);

/* Whether a long wait asks the device for a sign of life. A local one with a limit has that instead. */
bool deadline_takes_pulses(const Device *device);

bool deadline_has_kernels(const Device *device);

/* Makes the call and checks its code. One that is overdue begins a quarantine, and may still happen. */
MUST_CHECK Status deadline_call(DriverCall *call, Error *err);

/* The same for a call that drains or releases. In a quarantine it is made later, unless memory is lent. */
void deadline_clean_up(DriverCall *call);

/* After a wait has succeeded: fails if the driver says that the device is gone, and so may have lied. */
MUST_CHECK Status deadline_confirm(const Device *device, const char *call, Error *err);

#endif
