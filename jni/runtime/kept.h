/* An array's copy that stays on one device between launches. Its owner lets one thread at a time use it. */
#ifndef MERAPI_RUNTIME_KEPT_H
#define MERAPI_RUNTIME_KEPT_H

#include "runtime/buffer_pool.h"

/* Starts zeroed, and is filled by the first launch that has it. Whoever declares one calls kept_clear. */
typedef struct Kept {
    const Device *device; /* NULL while it is empty */
    Buffer buffer;
    size_t bytes;
    bool written; /* since it last moved */
    bool lost;    /* a failure has emptied it of results that had not come down */
} Kept;

/* Gives up the contents. */
void kept_clear(Kept *kept);

#endif
