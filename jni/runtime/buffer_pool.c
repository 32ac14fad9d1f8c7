#include "runtime/buffer_pool.h"

#include "runtime/device.h"

#include <stdatomic.h>
#include <string.h>

enum {
    SMALLEST_CAPACITY = 4096,
    CAPACITIES_PER_DOUBLING = 8,
    MAX_IDLE_HOST_BYTES = 1024 * 1024 * 1024
};

Status buffer_create(const Device *device, cl_mem_flags flags, size_t bytes, uint8_t *host, Buffer *buffer,
                     Error *err)
{
    static _Atomic(uint64_t) serials;
    cl_mem mem = NULL;
    TRY(device_create_buffer(device, flags, bytes, host, &mem, err));
    *buffer = (Buffer){mem, bytes, atomic_fetch_add(&serials, 1) + 1};
    return STATUS_OK;
}

/* Few enough capacities that arrays of drifting sizes find a buffer, wasting at most an eighth. */
static size_t capacity_for(const Device *device, size_t bytes)
{
    if (device->state->quirks.simulator)
        return bytes;
    size_t step = SMALLEST_CAPACITY;
    while (bytes / step >= (size_t)2 * CAPACITIES_PER_DOUBLING)
        step *= 2;
    size_t capacity = (bytes + step - 1) / step * step;
    return capacity <= device->max_buffer_bytes ? capacity : bytes;
}

/* Idle buffers get a quarter of the memory that launches are not using. */
static uint64_t idle_budget(const Device *device)
{
    uint64_t lent = device->state->buffers.lent_bytes;
    uint64_t budget = lent < device->memory_bytes ? (device->memory_bytes - lent) / 4 : 0;
    return device->shares_host_memory && budget > MAX_IDLE_HOST_BYTES ? MAX_IDLE_HOST_BYTES : budget;
}

static Buffer remove_idle(BufferPool *pool, size_t index)
{
    Buffer buffer = pool->idle[index];
    pool->idle_count--;
    pool->idle_bytes -= buffer.capacity;
    memmove(&pool->idle[index], &pool->idle[index + 1], (pool->idle_count - index) * sizeof(Buffer));
    return buffer;
}

static void trim(const Device *device, size_t max_count, uint64_t max_bytes)
{
    BufferPool *pool = &device->state->buffers;
    while (pool->idle_count > max_count || pool->idle_bytes > max_bytes)
        release_buffer(device, remove_idle(pool, 0).mem);
}

Status buffer_take(const Device *device, size_t bytes, Buffer *buffer, Error *err)
{
    BufferPool *pool = &device->state->buffers;
    Buffer taken = {.capacity = capacity_for(device, bytes)};
    os_lock(&pool->mutex);
    for (size_t i = pool->idle_count; i > 0 && !taken.mem; i--)
        if (pool->idle[i - 1].capacity == taken.capacity)
            taken = remove_idle(pool, i - 1);
    pool->lent_bytes += taken.capacity;
    if (!taken.mem)
        trim(device, MAX_IDLE_BUFFERS, idle_budget(device));
    os_unlock(&pool->mutex);

    Status status = STATUS_OK;
    if (!taken.mem)
        status = buffer_create(device, CL_MEM_READ_WRITE, taken.capacity, NULL, &taken, err);
    if (status == STATUS_OK) {
        *buffer = taken;
        return STATUS_OK;
    }
    os_lock(&pool->mutex);
    pool->lent_bytes -= taken.capacity;
    os_unlock(&pool->mutex);
    return status;
}

void buffer_return(const Device *device, Buffer buffer)
{
    BufferPool *pool = &device->state->buffers;
    os_lock(&pool->mutex);
    pool->lent_bytes -= buffer.capacity;
    uint64_t budget = idle_budget(device);
    if (buffer.capacity > budget) {
        release_buffer(device, buffer.mem);
    } else {
        trim(device, MAX_IDLE_BUFFERS - 1, budget - buffer.capacity);
        pool->idle[pool->idle_count++] = buffer;
        pool->idle_bytes += buffer.capacity;
    }
    os_unlock(&pool->mutex);
}

uint64_t buffer_pool_lent_bytes(const Device *device)
{
    BufferPool *pool = &device->state->buffers;
    os_lock(&pool->mutex);
    uint64_t bytes = pool->lent_bytes;
    os_unlock(&pool->mutex);
    return bytes;
}

void buffer_pool_empty(const Device *device)
{
    os_lock(&device->state->buffers.mutex);
    trim(device, 0, 0);
    os_unlock(&device->state->buffers.mutex);
}
