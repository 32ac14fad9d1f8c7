/* A device on which a call was abandoned may still run its commands. Until it has caught up, nothing more is
 * asked of it, and nothing that those commands could touch is released. Thread-safe. */
#ifndef MERAPI_RUNTIME_QUARANTINE_H
#define MERAPI_RUNTIME_QUARANTINE_H

#include "runtime/errand.h"

#include <stdatomic.h>

enum {
    MAX_REASON_BYTES = 512
};

typedef struct Deferred Deferred;

/* Starts zeroed. */
typedef struct Quarantine {
    atomic_bool is_on;
    atomic_size_t visitors; /* launches and moves under way, which may hold what old commands touch */
    size_t stuck_calls;
    bool is_cleaning;
    bool is_endless; /* a step of the cleaning was lost for lack of memory */
    Deferred *first;
    Deferred *last;
    char reason[MAX_REASON_BYTES];
} Quarantine;

/* Abandons the errand, and begins the quarantine unless it is on. */
void quarantine_begin(const Device *device, Errand *errand, const char *reason);

bool quarantine_is_on(const Device *device);

/* Ends the quarantine if it can, and else fails with its reason. */
MUST_CHECK Status quarantine_check(const Device *device, Error *err);

/* During a quarantine, keeps a call that drains or releases for later, in order, and returns true. */
bool quarantine_defer(const DriverCall *call);

/* Around the use of a lane. */
MUST_CHECK Status quarantine_enter(const Device *device, Error *err);
void quarantine_leave(const Device *device);

#endif
