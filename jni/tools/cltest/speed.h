/* How fast a device's bus is, by the driver's own transfers. */
#ifndef MERAPI_TOOLS_CLTEST_SPEED_H
#define MERAPI_TOOLS_CLTEST_SPEED_H

#include "runtime/discovery.h"

/* In GB/s. */
typedef struct Rates {
    double up;
    double down;
} Rates;

typedef struct Speed {
    double launch_microseconds;
    size_t transfer_bytes;
    Rates pinned;
    Rates pageable;
} Speed;

/* Fills all but the launch's time, and checks that what went up came down. */
MUST_CHECK Status speed_of_transfers(const Device *device, Speed *speed, Error *err);

#endif
