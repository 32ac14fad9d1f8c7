#include "runtime/sharing.h"

#include "runtime/device.h"

/* NULL if this slice uses them all. */
static View *find_view(Lane *lane, const uint8_t *start, size_t bytes)
{
    View *oldest = lane->views;
    for (View *view = lane->views; view < lane->views + MAX_VIEWS; view++) {
        if (view->start == start && view->buffer.capacity == bytes)
            return view;
        oldest = view->last_use < oldest->last_use ? view : oldest;
    }
    if (oldest->last_use == lane->sharings)
        return NULL;
    release_buffer(lane->device, oldest->buffer.mem);
    *oldest = (View){0};
    return oldest;
}

/* A new buffer costs PoCL a command of its own, so the last few are kept. */
static Status share(const Flight *flight, Transfer *transfer, Error *err)
{
    const Device *device = flight->device;
    TRY(transfer_pin(transfer, &transfer->elements, err));
    uint8_t *start = transfer->elements + transfer->window.start;
    size_t bytes = extent_bytes(transfer->window);
    transfer->place.shift = -(int64_t)transfer->window.start;
    View *view =
        device->state->quirks.never_copies_shared_memory ? find_view(flight->lane, start, bytes) : NULL;
    transfer->borrows_buffer = view != NULL;
    cl_mem_flags flags =
        CL_MEM_USE_HOST_PTR | (view || transfer->arg->written ? CL_MEM_READ_WRITE : CL_MEM_READ_ONLY);
    if (!view)
        return buffer_create(device, flags, bytes, start, &transfer->place.buffer, err);
    if (!view->buffer.mem)
        TRY(buffer_create(device, flags, bytes, start, &view->buffer, err));
    view->start = start;
    view->last_use = flight->lane->sharings;
    transfer->place.buffer = view->buffer;
    return STATUS_OK;
}

Status sharing_begin(const Flight *flight, Error *err)
{
    flight->lane->sharings++;
    EACH_TRANSFER (transfer, flight)
        if (transfer->route == ROUTE_SHARED)
            TRY(share(flight, transfer, err));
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
    return device_unmap(device, (BufferPart){.queue = queue, .mem = mem}, mapped, err);
}

Status sharing_publish(const Flight *flight, Error *err)
{
    EACH_TRANSFER (transfer, flight)
        transfer->host_changed |= transfer->route == ROUTE_SHARED && transfer->is_modified;
    if (flight->device->state->quirks.never_copies_shared_memory)
        return STATUS_OK;
    EACH_TRANSFER (transfer, flight)
        if (transfer->route == ROUTE_SHARED && transfer->is_modified)
            TRY(map_and_unmap(flight, transfer, err));
    return STATUS_OK;
}

bool sharing_is_under_way(const Flight *flight)
{
    EACH_TRANSFER (transfer, flight)
        if (transfer->route == ROUTE_SHARED && transfer->elements)
            return true;
    return false;
}

void sharing_end(const Flight *flight)
{
    EACH_TRANSFER (transfer, flight) {
        if (transfer->route != ROUTE_SHARED)
            continue;
        if (!transfer->borrows_buffer)
            release_buffer(flight->device, transfer->place.buffer.mem);
        if (transfer->elements)
            transfer_unpin(transfer, transfer->elements, transfer->host_changed);
        transfer->place.buffer = (Buffer){0};
        transfer->elements = NULL;
    }
}
