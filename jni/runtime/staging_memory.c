#include "runtime/staging_memory.h"

#include "runtime/device.h"

#include <stdatomic.h>
#include <stdlib.h>

static atomic_size_t pinned_bytes;

static Status out_of_memory(Error *err)
{
    return fail(err, STATUS_NO_MEMORY, "out of memory staging a transfer");
}

static bool reserve(size_t size)
{
    size_t used = atomic_load(&pinned_bytes);
    while (used + size <= MAX_PINNED_BYTES)
        if (atomic_compare_exchange_weak(&pinned_bytes, &used, used + size))
            return true;
    return false;
}

static Status pin(const Device *device, StagingMemory *memory, Error *err)
{
    TRY(device_create_buffer(device, CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR, memory->size, NULL,
                             &memory->pinned, err));
    BufferPart all = {device->state->service_queue, memory->pinned, 0, memory->size};
    return device_map(device, CALL_BOUNDED, all, CL_MAP_READ | CL_MAP_WRITE, &memory->bytes, err);
}

static void unpin(const Device *device, const StagingMemory *memory)
{
    release_mapping(device, device->state->service_queue, memory->pinned, memory->bytes);
    release_buffer(device, memory->pinned);
    atomic_fetch_sub(&pinned_bytes, memory->size);
}

Status staging_memory_create(const Device *device, size_t size, bool wants_pinning, StagingMemory *memory,
                             Error *err)
{
    StagingMemory made = {.size = size};
    /* A simulator's check for races walks every byte of every buffer after each kernel, and to map a
     * server's buffer is to fetch it. */
    if (wants_pinning && !device->state->quirks.simulator && !device->is_remote &&
        size <= device->max_buffer_bytes && reserve(size)) {
        Status status = pin(device, &made, err);
        if (status != STATUS_OK) {
            unpin(device, &made);
            return status;
        }
    } else {
        made.bytes = malloc(size);
        if (!made.bytes)
            return out_of_memory(err);
    }
    *memory = made;
    return STATUS_OK;
}

void staging_memory_release(const Device *device, StagingMemory *memory)
{
    if (memory->pinned)
        unpin(device, memory);
    else
        release_host_memory(device, memory->bytes);
    *memory = (StagingMemory){0};
}

size_t staging_memory_pinned_bytes(void)
{
    return atomic_load(&pinned_bytes);
}

Status slot_ring_take(const Device *device, SlotRing **ring, Error *err)
{
    RingPool *pool = &device->state->rings;
    SlotRing *taken = NULL;
    os_lock(&pool->mutex);
    for (size_t i = 0; i < MAX_PINNED_RINGS && !taken; i++)
        if (!pool->rings[i].lent)
            taken = &pool->rings[i];
    if (taken)
        taken->lent = taken->pooled = true;
    os_unlock(&pool->mutex);
    *ring = taken ? taken : calloc(1, sizeof **ring);
    return *ring ? STATUS_OK : out_of_memory(err);
}

Status slot_ring_slot(const Device *device, SlotRing *ring, size_t index, uint8_t **bytes, Error *err)
{
    StagingMemory *slot = &ring->slots[index];
    if (!slot->bytes)
        TRY(staging_memory_create(device, SLOT_BYTES, ring->pooled, slot, err));
    *bytes = slot->bytes;
    return STATUS_OK;
}

/* Ordinary memory goes, so that the next user may find room in the budget, unless there is no other kind. */
static void release_slots(const Device *device, SlotRing *ring, bool pinned_too)
{
    for (StagingMemory *slot = ring->slots; slot < ring->slots + SLOT_COUNT; slot++)
        if (pinned_too || !(slot->pinned || (device->is_remote && ring->pooled)))
            staging_memory_release(device, slot);
}

void slot_ring_return(const Device *device, SlotRing *ring)
{
    release_slots(device, ring, false);
    if (!ring->pooled) {
        free(ring);
        return;
    }
    os_lock(&device->state->rings.mutex);
    ring->lent = false;
    os_unlock(&device->state->rings.mutex);
}

void ring_pool_empty(const Device *device)
{
    RingPool *pool = &device->state->rings;
    os_lock(&pool->mutex);
    for (SlotRing *ring = pool->rings; ring < pool->rings + MAX_PINNED_RINGS; ring++)
        if (!ring->lent)
            release_slots(device, ring, true);
    os_unlock(&pool->mutex);
}
