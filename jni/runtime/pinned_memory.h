/* A lock on the pages of memory that never moves, so that a device's bus reaches it directly. */
#ifndef MERAPI_RUNTIME_PINNED_MEMORY_H
#define MERAPI_RUNTIME_PINNED_MEMORY_H

#include "runtime/discovery.h"

typedef struct PinnedMemory PinnedMemory;

/* bytes is above 0. The caller unlocks *pinned before it frees the memory. */
MUST_CHECK Status pinned_memory_lock(const Device *device, uint8_t *start, size_t bytes,
                                     PinnedMemory **pinned, Error *err);

/* No transfer may be using it. */
void pinned_memory_unlock(PinnedMemory *pinned);

#endif
