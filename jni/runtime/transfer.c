/* What all routes have in common, and those that take few steps. */
#include "runtime/transfer.h"

#include "runtime/copy_crew.h"
#include "runtime/device.h"
#include "runtime/page_lock.h"

#include <string.h>

Status transfer_pin(const Transfer *transfer, uint8_t **elements, Error *err)
{
    const LaunchArg *arg = transfer->arg;
    *elements = arg->kind == LAUNCH_BLOCK ? arg->block + transfer->start
                                          : transfer->host->pin(transfer->host, arg->array);
    if (*elements)
        return STATUS_OK;
    fail(err, STATUS_NO_MEMORY, "out of memory pinning an array of %zu bytes", arg->bytes);
    return STATUS_NO_MEMORY;
}

void transfer_unpin(Transfer *transfer, uint8_t *elements, bool changed)
{
    if (transfer->arg->kind == LAUNCH_BLOCK)
        return;
    transfer->host_changed |= changed;
    transfer->host->unpin(transfer->host, transfer->arg->array, elements, changed);
}

Status transfer_enqueue(const Transfer *transfer, Direction direction, size_t offset, size_t bytes,
                        uint8_t *memory, cl_event *event, Error *err)
{
    const Lane *lane = transfer->lane;
    cl_mem mem = transfer->buffer.mem;
    if (bytes == 0)
        return STATUS_OK;
    offset += transfer->start;
    if (direction == UP)
        return CL_CALL(lane->device, err, EnqueueWriteBuffer, lane->queue, mem, CL_FALSE, offset, bytes,
                       memory, 0, NULL, event);
    return CL_CALL(lane->device, err, EnqueueReadBuffer, lane->queue, mem, CL_FALSE, offset, bytes, memory, 0,
                   NULL, event);
}

Status transfer_use_copier(const Transfer *transfer, Direction direction, size_t offset, size_t bytes,
                           uint8_t *memory, Error *err)
{
    BlockCopier *copier = transfer->arg->copier;
    offset += transfer->start;
    return direction == UP ? copier->fill(copier, offset, bytes, memory, err)
                           : copier->drain(copier, offset, bytes, memory, err);
}

static Status copy_whole(Transfer *transfer, Direction direction, uint8_t *memory, Error *err)
{
    size_t bytes = transfer->bytes[direction];
    if (bytes == 0)
        return STATUS_OK;
    if (transfer->arg->copier)
        return transfer_use_copier(transfer, direction, 0, bytes, memory, err);
    uint8_t *elements = NULL;
    TRY(transfer_pin(transfer, &elements, err));
    if (direction == UP)
        copy_crew_copy(memory, elements, bytes);
    else
        copy_crew_copy(elements, memory, bytes);
    transfer_unpin(transfer, elements, direction == DOWN);
    return STATUS_OK;
}

Status transfer_copy_tray(Transfer *transfer, Direction direction, Error *err)
{
    return copy_whole(transfer, direction, transfer->tray, err);
}

static Status unmap(const Transfer *transfer, uint8_t *mapped, Error *err)
{
    const Lane *lane = transfer->lane;
    TRY(CL_CALL(lane->device, err, EnqueueUnmapMemObject, lane->queue, transfer->buffer.mem, mapped, 0, NULL,
                NULL));
    return CL_CALL(lane->device, err, Finish, lane->queue);
}

Status transfer_mapped(Transfer *transfer, Direction direction, Error *err)
{
    const Lane *lane = transfer->lane;
    cl_map_flags flags = direction == UP ? CL_MAP_WRITE_INVALIDATE_REGION : CL_MAP_READ;
    uint8_t *mapped = NULL;
    TRY(device_map(lane->device, lane->queue, transfer->buffer.mem, flags, transfer->bytes[direction],
                   &mapped, err));
    Status copied = copy_whole(transfer, direction, mapped, err);
    TRY(unmap(transfer, mapped, err));
    return copied;
}

static PageSpan whole_pages_in(uint8_t *elements, size_t bytes)
{
    size_t page = os_page_size();
    size_t head = (page - (uintptr_t)elements % page) % page;
    return (PageSpan){elements + head, (bytes - head) / page * page};
}

/* The array's two ends share their pages with other objects, so they go through the tray. */
static Status move_locked(const Transfer *transfer, Direction direction, uint8_t *elements, PageSpan span,
                          Error *err)
{
    size_t head = (size_t)(span.start - elements);
    size_t tail_offset = head + span.bytes;
    size_t tail = transfer->arg->bytes - tail_offset;
    if (direction == UP) {
        memcpy(transfer->tray, elements, head);
        memcpy(transfer->tray + head, elements + tail_offset, tail);
    }
    TRY(transfer_enqueue(transfer, direction, head, span.bytes, span.start, NULL, err));
    TRY(transfer_enqueue(transfer, direction, 0, head, transfer->tray, NULL, err));
    TRY(transfer_enqueue(transfer, direction, tail_offset, tail, transfer->tray + head, NULL, err));
    TRY(CL_CALL(transfer->lane->device, err, Finish, transfer->lane->queue));
    if (direction == DOWN) {
        memcpy(elements, transfer->tray, head);
        memcpy(elements + tail_offset, transfer->tray + head, tail);
    }
    return STATUS_OK;
}

/* The host cannot be asked while the array is pinned, so a collection may slip in between the first question
 * and the pin. The second question finds that out. Nothing is lost: at worst the bus has used pages that the
 * heap no longer has, and the caller moves the data again. */
Status transfer_in_place(Transfer *transfer, Direction direction, bool *moved, Error *err)
{
    *moved = false;
    ArrayHost *host = transfer->host;
    const Lane *lane = transfer->lane;
    uint64_t epoch = host->epoch(host, transfer->identity);
    if (epoch == EPOCH_UNKNOWN)
        return STATUS_OK;
    uint8_t *elements = NULL;
    TRY(transfer_pin(transfer, &elements, err));
    PageSpan span = whole_pages_in(elements, transfer->arg->bytes);
    PageLock *lock = page_lock_claim(lane->device, transfer->identity, epoch, span);
    Status status = lock ? move_locked(transfer, direction, elements, span, err) : STATUS_OK;
    if (status != STATUS_OK)
        CL_CLEAN_UP(lane->device, Finish, lane->queue); /* nothing may write to an unpinned heap */
    transfer_unpin(transfer, elements, lock && direction == DOWN);
    if (lock) {
        *moved = status == STATUS_OK && host->epoch(host, transfer->identity) == epoch;
        page_lock_return(lock, !*moved);
    }
    return status;
}

Status transfer_share(Transfer *transfer, Error *err)
{
    const LaunchArg *arg = transfer->arg;
    TRY(transfer_pin(transfer, &transfer->shared, err));
    cl_mem_flags flags = CL_MEM_USE_HOST_PTR | (arg->written ? CL_MEM_READ_WRITE : CL_MEM_READ_ONLY);
    return device_create_buffer(transfer->lane->device, flags, arg->bytes, transfer->shared,
                                &transfer->buffer.mem, err);
}

/* A driver may have worked on a copy, which it writes back only when the buffer is mapped. */
Status transfer_publish(const Transfer *transfer, Error *err)
{
    const Lane *lane = transfer->lane;
    uint8_t *mapped = NULL;
    TRY(device_map(lane->device, lane->queue, transfer->buffer.mem, CL_MAP_READ, transfer->arg->bytes,
                   &mapped, err));
    return unmap(transfer, mapped, err);
}

void transfer_unshare(Transfer *transfer)
{
    if (transfer->buffer.mem)
        CL_CLEAN_UP(transfer->lane->device, ReleaseMemObject, transfer->buffer.mem);
    if (transfer->shared)
        transfer_unpin(transfer, transfer->shared, transfer->host_changed);
    transfer->buffer.mem = NULL;
    transfer->shared = NULL;
}
