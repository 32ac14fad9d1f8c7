#include "runtime/launch_buffers.h"

#include "runtime/device.h"

/* If its writes may have to be discarded, the kernel works on a copy. */
static Status take_kept(const Flight *flight, Transfer *transfer, Error *err)
{
    const Kept *kept = transfer->arg->kept;
    if (!transfer->is_modified || !flight->launch->judge) {
        transfer->place.buffer = kept->buffer;
        transfer->borrows_buffer = true;
        return STATUS_OK;
    }
    TRY(buffer_take(flight->device, kept->bytes, &transfer->place.buffer, err));
    BufferPart copy = {flight->lane->queues[0], transfer->place.buffer.mem, 0, kept->bytes};
    return device_copy(flight->device, kept->buffer.mem, 0, copy, err);
}

static Status take(const Flight *flight, Transfer *transfer, Error *err)
{
    if (transfer->arg->kept && transfer->arg->kept->device)
        return take_kept(flight, transfer, err);
    if (transfer->streamed_bytes == 0) {
        transfer->place.shift = -(int64_t)transfer->window.start;
        return buffer_take(flight->device, extent_bytes(transfer->window), &transfer->place.buffer, err);
    }
    for (uint32_t i = 0; i < flight->plan.window_count; i++)
        TRY(buffer_take(flight->device, transfer->streamed_bytes, &transfer->windows[i], err));
    return STATUS_OK;
}

Status launch_buffers_take(const Flight *flight, Error *err)
{
    EACH_TRANSFER (transfer, flight)
        if (!extent_is_empty(transfer->window) && transfer->route != ROUTE_SHARED &&
            transfer->route != ROUTE_PACKED)
            TRY(take(flight, transfer, err));
    return STATUS_OK;
}

/* After a failure, what a kernel has written is undefined. */
static void settle_borrowed(Flight *flight, Kept *kept, bool written, bool failed)
{
    if (failed && written) {
        flight->lost_kept_results |= kept->written;
        flight->result->host_changed |= kept->written;
        buffer_return(flight->device, kept->buffer);
        *kept = (Kept){.lost = kept->written};
    } else {
        kept->written |= written;
    }
}

static void settle_kept(Flight *flight, const Transfer *transfer, bool failed)
{
    Kept *kept = transfer->arg->kept;
    bool written = transfer->is_modified && flight->first_start_ns != 0;
    if (transfer->borrows_buffer) {
        settle_borrowed(flight, kept, written, failed);
    } else if (failed || (written && flight->result->discarded)) {
        buffer_return(flight->device, transfer->place.buffer);
    } else {
        if (kept->device)
            buffer_return(flight->device, kept->buffer);
        kept->device = flight->device;
        kept->buffer = transfer->place.buffer;
        kept->bytes = transfer->arg->bytes;
        kept->written |= written;
    }
}

void launch_buffers_return(Flight *flight, bool failed)
{
    EACH_TRANSFER (transfer, flight) {
        for (uint32_t i = 0; i < flight->plan.window_count; i++)
            if (transfer->windows[i].mem)
                buffer_return(flight->device, transfer->windows[i]);
        if (!transfer->place.buffer.mem)
            continue;
        if (transfer->arg->kept)
            settle_kept(flight, transfer, failed);
        else if (!transfer->borrows_buffer)
            buffer_return(flight->device, transfer->place.buffer);
    }
}
