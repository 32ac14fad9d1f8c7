#include "runtime/sharing.h"

#include "runtime/device.h"

Status sharing_begin(const Flight *flight, Error *err)
{
    EACH_TRANSFER (transfer, flight) {
        if (transfer->route != ROUTE_SHARED)
            continue;
        TRY(transfer_pin(transfer, &transfer->elements, err));
        cl_mem_flags flags =
            CL_MEM_USE_HOST_PTR | (transfer->arg->written ? CL_MEM_READ_WRITE : CL_MEM_READ_ONLY);
        transfer->place.shift = -(int64_t)transfer->window.start;
        TRY(buffer_create(flight->device, flags, extent_bytes(transfer->window),
                          transfer->elements + transfer->window.start, &transfer->place.buffer, err));
    }
    return STATUS_OK;
}

/* A driver may have worked on a copy, which it writes back only when the buffer is mapped. */
static Status map_and_unmap(const Flight *flight, const Transfer *transfer, Error *err)
{
    const Device *device = flight->device;
    cl_command_queue queue = flight->lane->queues[0];
    cl_mem mem = transfer->place.buffer.mem;
    Extent written = transfer->touch.written;
    cl_int code = CL_SUCCESS;
    uint8_t *mapped = device->state->api->EnqueueMapBuffer(queue, mem, CL_FALSE, CL_MAP_READ,
                                                           written.start - transfer->window.start,
                                                           extent_bytes(written), 0, NULL, NULL, &code);
    TRY(device_check_made(device, mapped != NULL, code, "clEnqueueMapBuffer", err));
    return CL_CALL(device, err, EnqueueUnmapMemObject, queue, mem, mapped, 0, NULL, NULL);
}

Status sharing_publish(const Flight *flight, Error *err)
{
    EACH_TRANSFER (transfer, flight)
        transfer->host_changed |= transfer->route == ROUTE_SHARED && transfer->is_modified;
    EACH_TRANSFER (transfer, flight)
        if (transfer->route == ROUTE_SHARED && transfer->is_modified)
            TRY(map_and_unmap(flight, transfer, err));
    return STATUS_OK;
}

void sharing_end(const Flight *flight)
{
    EACH_TRANSFER (transfer, flight) {
        if (transfer->route != ROUTE_SHARED)
            continue;
        if (transfer->place.buffer.mem)
            CL_CLEAN_UP(flight->device, ReleaseMemObject, transfer->place.buffer.mem);
        if (transfer->elements)
            transfer_unpin(transfer, transfer->elements, transfer->host_changed);
        transfer->place.buffer = (Buffer){0};
        transfer->elements = NULL;
    }
}
