#include "runtime/lane.h"

#include "runtime/device.h"

#include <stdlib.h>

enum {
    NS_PER_MS = 1000 * 1000,
    FAULT_ROOM = (sizeof(FaultRecord) + TRAY_ALIGNMENT - 1) / TRAY_ALIGNMENT * TRAY_ALIGNMENT
};

static void lane_free(Lane *lane)
{
    staging_memory_release(lane->device, &lane->tray);
    for (const View *view = lane->views; view < lane->views + MAX_VIEWS; view++)
        release_buffer(lane->device, view->buffer.mem);
    release_buffer(lane->device, lane->placeholder.mem);
    release_buffer(lane->device, lane->pack.mem);
    for (size_t i = 0; i < QUEUE_COUNT; i++)
        release_queue(lane->device, lane->queues[i]);
    free(lane);
}

static Status lane_equip(Lane *lane, Error *err)
{
    const Device *device = lane->device;
    TRY(device_create_queue(device, &lane->queues[0], err));
    TRY(staging_memory_create(device, TRAY_BYTES, true, &lane->tray, err));
    TRY(buffer_create(device, CL_MEM_READ_WRITE, sizeof(uint64_t), NULL, &lane->placeholder, err));
    size_t pack_bytes = device->state->quirks.simulator ? sizeof(FaultRecord) : TRAY_BYTES;
    return buffer_create(device, CL_MEM_READ_WRITE, pack_bytes, NULL, &lane->pack, err);
}

Status lane_open_all_queues(Lane *lane, Error *err)
{
    for (size_t i = 0; i < QUEUE_COUNT; i++)
        if (!lane->queues[i])
            TRY(device_create_queue(lane->device, &lane->queues[i], err));
    return STATUS_OK;
}

Status lane_check_before_lending(const Lane *lane, Error *err)
{
    const Device *device = lane->device;
    uint64_t idle_ms = (os_nanoseconds() - lane->idle_since_ns) / NS_PER_MS;
    if (!deadline_takes_pulses(device) || idle_ms < device->state->patience.trust_ms)
        return STATUS_OK;
    BufferPart byte = {lane->queues[0], device->state->pulse.buffer, 0, 1};
    return device_read_now(device, CALL_BOUNDED, byte, lane->tray.bytes, err);
}

void lane_note_kernels(Lane *lane, bool has_kernels)
{
    atomic_size_t *count = &lane->device->state->backlog.launches_with_kernels;
    if (has_kernels && !lane->has_kernels)
        atomic_fetch_add(count, 1);
    else if (!has_kernels && lane->has_kernels)
        atomic_fetch_sub(count, 1);
    lane->has_kernels = has_kernels;
}

void lane_drain(const Lane *lane, bool memory_is_lent)
{
    for (size_t i = 0; i < QUEUE_COUNT && lane->queues[i]; i++)
        drain_queue(lane->device, lane->queues[i], memory_is_lent);
}

/* lane is NULL if the loan ends without one to keep. */
static void end_loan(const Device *device, Lane *lane)
{
    LanePool *pool = &device->state->lanes;
    quarantine_leave(device);
    os_lock(&pool->mutex);
    if (lane)
        pool->idle[pool->idle_count++] = lane;
    pool->lent_count--;
    os_wake_all(&pool->returned);
    os_unlock(&pool->mutex);
}

Status lane_take(const Device *device, Lane **lane, Error *err)
{
    LanePool *pool = &device->state->lanes;
    TRY(quarantine_enter(device, err));
    os_lock(&pool->mutex);
    while (pool->lent_count == MAX_LANES)
        os_wait(&pool->returned, &pool->mutex);
    pool->lent_count++;
    Lane *taken = pool->idle_count > 0 ? pool->idle[--pool->idle_count] : NULL;
    os_unlock(&pool->mutex);
    if (!taken) {
        taken = calloc(1, sizeof *taken);
        if (!taken) {
            end_loan(device, NULL);
            return fail(err, STATUS_NO_MEMORY, "out of memory starting a launch");
        }
        taken->device = device;
        taken->idle_since_ns = os_nanoseconds();
        Status status = lane_equip(taken, err);
        if (status != STATUS_OK) {
            lane_return(taken, true);
            return status;
        }
    }
    taken->tray_used = FAULT_ROOM;
    *lane = taken;
    return STATUS_OK;
}

void lane_return(Lane *lane, bool failed)
{
    const Device *device = lane->device;
    lane_note_kernels(lane, false);
    lane->idle_since_ns = os_nanoseconds();
    if (failed)
        lane_free(lane);
    end_loan(device, failed ? NULL : lane);
}

bool lane_is_alone(const Lane *lane)
{
    LanePool *pool = &lane->device->state->lanes;
    os_lock(&pool->mutex);
    bool alone = pool->lent_count == 1;
    os_unlock(&pool->mutex);
    return alone;
}

void lane_pool_empty(const Device *device)
{
    LanePool *pool = &device->state->lanes;
    os_lock(&pool->mutex);
    while (pool->idle_count > 0)
        lane_free(pool->idle[--pool->idle_count]);
    os_unlock(&pool->mutex);
}
