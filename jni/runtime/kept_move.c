#include "runtime/kept_move.h"

#include "runtime/context.h"
#include "runtime/device.h"
#include "runtime/flight.h"

#include <inttypes.h>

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

static Status move_part(const Kept *kept, const KeptMove *move, LaunchResult *result, Error *err)
{
    const LaunchArg arg = {.kind = LAUNCH_ARRAY,
                           .bytes = move->array_bytes,
                           .array = move->array,
                           .memory = move->memory,
                           .page_locked = move->page_locked};
    Place place = {kept->buffer, (int64_t)move->device_offset - (int64_t)move->host_offset};
    Extent extent = extent_of(move->host_offset, move->host_offset + move->bytes);
    Flight flight = {.device = kept->device, .result = result};
    TRY(lane_take(flight.device, &flight.lane, err));
    Status status = flight_move_alone(&flight, &arg, move->host, place, move->up ? UP : DOWN, extent, err);
    if (status != STATUS_OK)
        lane_drain(flight.lane, false);
    flight_end(&flight, status != STATUS_OK);
    return status;
}

Status kept_move(Kept *kept, const KeptMove *move, LaunchResult *result, Error *err)
{
    *result = (LaunchResult){0};
    if (!kept->device || move->bytes > kept->bytes || move->device_offset > kept->bytes - move->bytes)
        return fail(err, STATUS_INVALID, "the device does not hold these %zu bytes", move->bytes);
    uint64_t began = os_nanoseconds();
    device_begin_turn(kept->device);
    Status status = move_part(kept, move, result, err);
    device_end_turn(kept->device);
    TRY(status);
    kept->written &= move->bytes < kept->bytes;
    *(move->up ? &result->upload_ns : &result->download_ns) = os_nanoseconds() - began;
    return STATUS_OK;
}

Status launch_download(Kept *kept, ArrayHost *host, HostArray *array, LaunchResult *result, Error *err)
{
    *result = (LaunchResult){0};
    const KeptMove all = {.host = host, .array = array, .array_bytes = kept->bytes, .bytes = kept->bytes};
    return kept->written ? kept_move(kept, &all, result, err) : STATUS_OK;
}
