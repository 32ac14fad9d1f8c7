#include "tools/cltest/speed.h"

#include "runtime/context.h"
#include "runtime/device.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAX_TRANSFER_BYTES = 32 * 1024 * 1024,
    ROUNDS = 3
};

typedef struct Bus {
    const Device *device;
    size_t bytes;
    cl_command_queue queue;
    cl_mem buffer;
    cl_mem pinned_buffer;
    uint8_t *pinned;
    uint8_t *pageable;
} Bus;

static void keep_best(double *best, const Bus *bus, uint64_t start_ns)
{
    double rate = (double)bus->bytes / (double)(os_nanoseconds() - start_ns + 1);
    if (rate > *best)
        *best = rate;
}

static Status measure(const Bus *bus, uint8_t *host, Rates *rates, Error *err)
{
    for (int round = 1; round <= ROUNDS; round++) {
        memset(host, round, bus->bytes);
        uint64_t start = os_nanoseconds();
        TRY(CL_CALL(bus->device, err, EnqueueWriteBuffer, bus->queue, bus->buffer, CL_TRUE, 0, bus->bytes,
                    host, 0, NULL, NULL));
        TRY(CL_CALL(bus->device, err, Finish, bus->queue)); /* a blocking write may only have taken a copy */
        keep_best(&rates->up, bus, start);
        memset(host, 0, bus->bytes);
        start = os_nanoseconds();
        TRY(CL_CALL(bus->device, err, EnqueueReadBuffer, bus->queue, bus->buffer, CL_TRUE, 0, bus->bytes,
                    host, 0, NULL, NULL));
        keep_best(&rates->down, bus, start);
        if (host[0] != round || memcmp(host, host + 1, bus->bytes - 1) != 0)
            return fail(err, STATUS_DEVICE, "%zu bytes went to the device and came back changed", bus->bytes);
    }
    return STATUS_OK;
}

static Status open_bus(Bus *bus, Error *err)
{
    const Device *device = bus->device;
    bus->pageable = malloc(bus->bytes);
    if (!bus->pageable) {
        fail(err, STATUS_NO_MEMORY, "out of memory measuring transfers");
        return STATUS_NO_MEMORY;
    }
    TRY(device_require_context(device, err));
    TRY(device_create_queue(device, &bus->queue, err));
    TRY(device_create_buffer(device, CL_MEM_READ_WRITE, bus->bytes, NULL, &bus->buffer, err));
    TRY(device_create_buffer(device, CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR, bus->bytes, NULL,
                             &bus->pinned_buffer, err));
    return device_map(device, CALL_PLAIN, (BufferPart){bus->queue, bus->pinned_buffer, 0, bus->bytes},
                      CL_MAP_READ | CL_MAP_WRITE, &bus->pinned, err);
}

static void close_bus(const Bus *bus)
{
    if (bus->pinned) {
        CL_CLEAN_UP(bus->device, EnqueueUnmapMemObject, bus->queue, bus->pinned_buffer, bus->pinned, 0, NULL,
                    NULL);
        CL_CLEAN_UP(bus->device, Finish, bus->queue);
    }
    if (bus->pinned_buffer)
        CL_CLEAN_UP(bus->device, ReleaseMemObject, bus->pinned_buffer);
    if (bus->buffer)
        CL_CLEAN_UP(bus->device, ReleaseMemObject, bus->buffer);
    if (bus->queue)
        CL_CLEAN_UP(bus->device, ReleaseCommandQueue, bus->queue);
    free(bus->pageable);
}

Status speed_of_transfers(const Device *device, Speed *speed, Error *err)
{
    uint64_t room = (device->max_buffer_bytes + 1) / 2;
    Bus bus = {.device = device,
               .bytes = room > 0 && room < MAX_TRANSFER_BYTES ? (size_t)room : MAX_TRANSFER_BYTES};
    speed->transfer_bytes = bus.bytes;
    Status status = open_bus(&bus, err);
    if (status == STATUS_OK)
        status = measure(&bus, bus.pinned, &speed->pinned, err);
    if (status == STATUS_OK)
        status = measure(&bus, bus.pageable, &speed->pageable, err);
    close_bus(&bus);
    return status;
}
