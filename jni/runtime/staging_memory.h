/* Host memory through which data is staged. It is pinned, so that the bus reaches it directly, within one
 * budget for the whole process. Beyond that it is ordinary memory: a thread that holds a pin must not wait
 * for another, which may be waiting for the collector. */
#ifndef MERAPI_RUNTIME_STAGING_MEMORY_H
#define MERAPI_RUNTIME_STAGING_MEMORY_H

#include "runtime/cl_api.h"
#include "runtime/discovery.h"

enum {
    MAX_PINNED_BYTES = 240 * 1024 * 1024,
    SLOT_COUNT = 4,
    SLOT_BYTES = 8 * 1024 * 1024,
    MAX_PINNED_RINGS = 3 /* of one device, which leaves room for another */
};

/* Starts zeroed. */
typedef struct StagingMemory {
    uint8_t *bytes;
    size_t size;
    cl_mem pinned; /* NULL for ordinary memory */
} StagingMemory;

MUST_CHECK Status staging_memory_create(const Device *device, size_t size, bool wants_pinning,
                                        StagingMemory *memory, Error *err);
void staging_memory_release(const Device *device, StagingMemory *memory);

/* How much is pinned at this moment. */
size_t staging_memory_pinned_bytes(void);

/* The slots through which one launch moves large arrays, a piece at a time. */
typedef struct SlotRing {
    StagingMemory slots[SLOT_COUNT]; /* made when first needed */
    bool pooled;
    bool lent;
} SlotRing;

typedef struct RingPool {
    OsMutex mutex;
    SlotRing rings[MAX_PINNED_RINGS];
} RingPool;

/* Never waits: while the pool's rings are lent, it makes one of ordinary memory. */
MUST_CHECK Status slot_ring_take(const Device *device, SlotRing **ring, Error *err);
MUST_CHECK Status slot_ring_slot(const Device *device, SlotRing *ring, size_t index, uint8_t **bytes,
                                 Error *err);

/* No command may still use it. */
void slot_ring_return(const Device *device, SlotRing *ring);

/* Releases the slots of the idle rings. */
void ring_pool_empty(const Device *device);

#endif
