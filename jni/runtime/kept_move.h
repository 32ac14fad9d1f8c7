/* Fills and reads a Kept outside any launch. */
#ifndef MERAPI_RUNTIME_KEPT_MOVE_H
#define MERAPI_RUNTIME_KEPT_MOVE_H

#include "runtime/launch.h"

/* Gives an empty Kept a buffer with undefined contents. STATUS_UNSUPPORTED: it is too large. */
MUST_CHECK Status kept_allocate(Kept *kept, const Device *device, size_t bytes, Error *err);

/* The host's side is as in a LaunchArg, and the caller has checked that it holds these bytes. */
typedef struct KeptMove {
    ArrayHost *host; /* never NULL */
    HostArray *array;
    size_t array_bytes; /* all of it; 0 if unknown, and then it is never page-locked */
    uint8_t *memory;
    bool page_locked;
    bool up;
    size_t host_offset;
    size_t device_offset;
    size_t bytes;
} KeptMove;

/* The Kept is not empty. Moving all of it, either way, clears written. */
MUST_CHECK Status kept_move(Kept *kept, const KeptMove *move, LaunchResult *result, Error *err);

#endif
