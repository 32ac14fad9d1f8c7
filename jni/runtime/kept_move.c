#include "runtime/kept_move.h"

#include "runtime/context.h"
#include "runtime/device.h"
#include "runtime/transfer.h"

#include <inttypes.h>

/* Shows the staging code a part of an array as a whole one. */
typedef struct PartHost {
    ArrayHost host;
    const KeptMove *move;
} PartHost;

Status kept_allocate(Kept *kept, const Device *device, size_t bytes, Error *err)
{
    if (bytes > device->max_buffer_bytes)
        return fail(err, STATUS_UNSUPPORTED,
                    "it takes %zu bytes, but the largest buffer on %s is %" PRIu64 " bytes", bytes,
                    device->name, device->max_buffer_bytes);
    TRY(device_require_context(device, err));
    Buffer buffer;
    device_begin_turn(device);
    Status status = buffer_take(device, bytes, &buffer, err);
    device_end_turn(device);
    if (status == STATUS_OK)
        *kept = (Kept){.device = device, .buffer = buffer, .bytes = bytes};
    return status;
}

static uint8_t *pin_part(ArrayHost *host, HostArray *array)
{
    const KeptMove *move = ((PartHost *)host)->move;
    uint8_t *elements = move->memory ? move->memory : move->host->pin(move->host, array);
    return elements ? elements + move->host_offset : NULL;
}

static void unpin_part(ArrayHost *host, HostArray *array, uint8_t *part, bool changed)
{
    const KeptMove *move = ((PartHost *)host)->move;
    if (!move->memory)
        move->host->unpin(move->host, array, part - move->host_offset, changed);
}

static Status move_now(const Transfer *transfer, Direction direction, uint8_t *memory, Error *err)
{
    TRY(transfer_enqueue(transfer, direction, 0, transfer->bytes[direction], memory, NULL, err));
    return CL_CALL(transfer->lane->device, err, Finish, transfer->lane->queue);
}

static Status move_on(Lane *lane, const Kept *kept, const KeptMove *move, Error *err)
{
    Direction direction = move->up ? UP : DOWN;
    PartHost part = {{.pins_copy = move->host->pins_copy, .pin = pin_part, .unpin = unpin_part}, move};
    LaunchArg arg = {.kind = LAUNCH_ARRAY, .bytes = move->bytes, .array = move->array};
    Transfer transfer = {
        .lane = lane, .host = &part.host, .arg = &arg, .start = move->device_offset, .buffer = kept->buffer};
    transfer.bytes[direction] = move->bytes;
    if (move->page_locked)
        return move_now(&transfer, direction, move->memory + move->host_offset, err);
    transfer.tray = lane_reserve(lane, move->bytes);
    if (!transfer.tray)
        return transfer_through_slots(&transfer, direction, err);
    if (move->up)
        TRY(transfer_copy_tray(&transfer, UP, err));
    TRY(move_now(&transfer, direction, transfer.tray, err));
    return move->up ? STATUS_OK : transfer_copy_tray(&transfer, DOWN, err);
}

Status kept_move(Kept *kept, const KeptMove *move, LaunchResult *result, Error *err)
{
    *result = (LaunchResult){0};
    const Device *device = kept->device;
    if (!device || move->bytes > kept->bytes || move->device_offset > kept->bytes - move->bytes)
        return fail(err, STATUS_INVALID, "the device does not hold these %zu bytes", move->bytes);
    uint64_t began = os_nanoseconds();
    Lane *lane = NULL;
    device_begin_turn(device);
    Status status = lane_take(device, &lane, err);
    if (status == STATUS_OK) {
        status = move_on(lane, kept, move, err);
        if (status != STATUS_OK)
            CL_CLEAN_UP(device, Finish, lane->queue);
        lane_return(lane, status != STATUS_OK);
    }
    device_end_turn(device);
    TRY(status);
    kept->written &= move->bytes < kept->bytes;
    *(move->up ? &result->bytes_up : &result->bytes_down) = move->bytes;
    *(move->up ? &result->upload_ns : &result->download_ns) = os_nanoseconds() - began;
    return STATUS_OK;
}
