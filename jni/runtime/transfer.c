#include "runtime/transfer.h"

#include "runtime/copy_crew.h"
#include "runtime/device.h"
#include "runtime/launch_check.h"
#include "runtime/program_internal.h"
#include "runtime/trace/launch_notes.h"

enum {
    /* A window starts so that elements keep their place in the device's cache lines. */
    WINDOW_ALIGNMENT = 128,
    MOST_BYTES_PER_PIN = 8 * 1024 * 1024,
    /* Its start would have left the caches by the time that its end is copied. */
    SMALLEST_COLD_ARRAY = 32 * 1024 * 1024
};

static Extent bytes_of(const LaunchArg *arg, Span span)
{
    Extent extent = extent_of((size_t)span.start * arg->element_bytes, (size_t)span.end * arg->element_bytes);
    return extent_overlap(extent, extent_of(0, arg->bytes));
}

Touch transfer_touch(const Transfer *transfer, const Footprint *footprint)
{
    const LaunchArg *arg = transfer->arg;
    return (Touch){bytes_of(arg, footprint->read),
                   arg->written ? bytes_of(arg, footprint->written) : (Extent){0}};
}

Extent transfer_window(const Transfer *transfer, const Device *device, Touch touch)
{
    Extent window = extent_hull(touch.read, touch.written);
    if (!transfer->is_shiftable)
        window.start = 0;
    else if (!device->state->quirks.simulator)
        window.start -= window.start % WINDOW_ALIGNMENT;
    return window;
}

static bool is_shiftable(const Launch *launch, size_t index)
{
    if (index + 1 == launch->arg_count || launch->args[index + 1].kind != LAUNCH_SHIFT)
        return false;
    for (size_t i = index + 2; i < launch->arg_count; i++)
        if (launch->args[i].kind == LAUNCH_ALIAS && launch->args[i].original == index)
            return false;
    return !launch->args[index].kept;
}

static void describe_array(Transfer *transfer, const Launch *launch, size_t index)
{
    const LaunchArg *arg = transfer->arg;
    Extent all = {0, arg->bytes};
    transfer->is_shiftable = is_shiftable(launch, index);
    transfer->touch = (Touch){all, arg->written ? all : (Extent){0}};
    if (launch->reach) {
        const Footprint *footprint = &launch->reach->whole[index];
        transfer->touch = transfer_touch(transfer, footprint);
        /* A fault, or a pass that does not run, would leave the promise unkept. */
        if (!launch_can_fail(launch) && launch_pass_count(launch) == 1 &&
            extent_is_empty(transfer->touch.read))
            transfer->overwritten =
                extent_overlap(bytes_of(arg, footprint->overwritten), transfer->touch.written);
    }
    transfer->is_modified = !extent_is_empty(transfer->touch.written);
    transfer->window = arg->kept ? all : transfer_window(transfer, launch->program->device, transfer->touch);
    if (arg->kept)
        transfer->touch = (Touch){.read = arg->kept->device ? (Extent){0} : all};
}

void transfer_describe(Transfer *transfer, const Launch *launch, size_t index)
{
    static ArrayHost no_host;
    const LaunchArg *arg = &launch->args[index];
    *transfer = (Transfer){.arg = arg, .host = launch->host ? launch->host : &no_host};
    if (!launch_arg_has_buffer(arg))
        return;
    if (arg->kind == LAUNCH_ARRAY) {
        describe_array(transfer, launch, index);
        return;
    }
    transfer->window = extent_of(0, arg->bytes);
    transfer->touch = (Touch){extent_of(0, arg->upload_bytes), extent_of(0, arg->download_bytes)};
    transfer->overwritten = extent_of(arg->upload_bytes, arg->download_bytes);
    transfer->is_modified = arg->download_bytes > 0 || arg->tail || arg->upload_bytes < arg->bytes;
}

void transfer_inputs(const Transfer *transfer, Touch touch, Extent inputs[2])
{
    Extent hull = extent_hull(touch.read, touch.written);
    if (extent_bytes(hull) > extent_bytes(touch.read) + extent_bytes(touch.written)) {
        inputs[0] = touch.read;
        inputs[1] = touch.written;
    } else {
        extent_subtract(hull, transfer->overwritten, inputs);
    }
}

size_t transfer_bytes(const Transfer *transfer, Direction direction)
{
    if (direction == DOWN)
        return extent_bytes(transfer->touch.written);
    Extent inputs[2];
    transfer_inputs(transfer, transfer->touch, inputs);
    return extent_bytes(inputs[0]) + extent_bytes(inputs[1]);
}

bool transfer_goes_by_convoy(const Transfer *transfer)
{
    return transfer->route >= ROUTE_SLOTS;
}

bool transfer_needs_pins(const Transfer *transfer)
{
    return transfer->arg->kind == LAUNCH_ARRAY && !transfer->arg->memory;
}

Status transfer_pin(const Transfer *transfer, uint8_t **elements, Error *err)
{
    const LaunchArg *arg = transfer->arg;
    if (transfer_needs_pins(transfer))
        *elements = transfer->host->pin(transfer->host, arg->array);
    else
        *elements = arg->kind == LAUNCH_BLOCK ? arg->block : arg->memory;
    if (*elements)
        return STATUS_OK;
    fail(err, STATUS_NO_MEMORY, "out of memory pinning an array of %zu bytes", arg->bytes);
    return STATUS_NO_MEMORY;
}

void transfer_unpin(Transfer *transfer, uint8_t *elements, bool changed)
{
    transfer->host_changed |= changed && transfer->arg->kind == LAUNCH_ARRAY;
    if (transfer_needs_pins(transfer))
        transfer->host->unpin(transfer->host, transfer->arg->array, elements, changed);
}

static Status copy(Transfer *transfer, Direction direction, Extent extent, uint8_t *memory, Error *err)
{
    BlockCopier *copier = transfer->arg->kind == LAUNCH_BLOCK ? transfer->arg->copier : NULL;
    if (copier && !extent_is_empty(extent))
        return direction == UP ? copier->fill(copier, extent.start, extent_bytes(extent), memory, err)
                               : copier->drain(copier, extent.start, extent_bytes(extent), memory, err);
    bool is_cold = extent_bytes(transfer->window) >= SMALLEST_COLD_ARRAY;
    bool pins_briefly = transfer_needs_pins(transfer) && !transfer->host->pins_copy;
    for (size_t start = extent.start, bytes = 0; start < extent.end; start += bytes, memory += bytes) {
        bytes =
            pins_briefly && extent.end - start > MOST_BYTES_PER_PIN ? MOST_BYTES_PER_PIN : extent.end - start;
        uint8_t *elements = NULL;
        TRY(transfer_pin(transfer, &elements, err));
        if (direction == UP)
            copy_crew_copy((CopyPiece){memory, elements + start, bytes, is_cold});
        else
            copy_crew_copy((CopyPiece){elements + start, memory, bytes, is_cold});
        transfer_unpin(transfer, elements, direction == DOWN);
    }
    return STATUS_OK;
}

Status transfer_copy(Transfer *transfer, Direction direction, Extent extent, uint8_t *memory, Error *err)
{
    if (!journal_wants(TOPIC_TIMES))
        return copy(transfer, direction, extent, memory, err);
    uint64_t start_ns = os_nanoseconds();
    Status status = copy(transfer, direction, extent, memory, err);
    launch_notes_write_copy(transfer, direction, extent_bytes(extent), start_ns);
    return status;
}

Status move_enqueue(const Move *move, const Device *device, cl_command_queue queue, uint8_t *memory,
                    cl_event *event, Error *err)
{
    size_t offset = (size_t)((int64_t)move->extent.start + move->place.shift);
    BufferPart part = {queue, move->place.buffer.mem, offset, extent_bytes(move->extent)};
    if (part.bytes == 0)
        return STATUS_OK;
    note_move(move);
    return move->direction == UP ? device_write(device, part, memory, event, err)
                                 : device_read(device, part, memory, event, err);
}
