/* The lane's pack mirrors its tray on the device. It starts with the fault record, then has the arrays that
 * only come down, those that go both ways and those that only go up, so each direction is one run of bytes.
 */
#include "runtime/tray.h"

#include "runtime/device.h"
#include "runtime/sharing.h"

#include <string.h>

enum {
    /* pocld holds a shorter answer back until the one before is acknowledged, which takes 40 ms. This is more
     * than any TCP segment. */
    LEAST_REMOTE_READ = 65 * 1024
};

static bool is_small(const Transfer *transfer)
{
    return transfer->route == ROUTE_PACKED || transfer->route == ROUTE_TRAY;
}

size_t tray_room_for(const Transfer *transfer)
{
    size_t bytes = extent_hull(transfer->touch.read, transfer->touch.written).end - transfer->window.start;
    return (bytes + TRAY_ALIGNMENT - 1) / TRAY_ALIGNMENT * TRAY_ALIGNMENT;
}

static Extent give_room(Lane *lane, Transfer *transfer)
{
    Extent room = {lane->tray_used, lane->tray_used + tray_room_for(transfer)};
    transfer->tray = lane->tray.bytes + room.start;
    lane->tray_used = room.end;
    return room;
}

static void pack_those_going(Flight *flight, bool up, bool down)
{
    EACH_TRANSFER (transfer, flight) {
        if (transfer->route != ROUTE_PACKED || transfer->tray || (transfer_bytes(transfer, UP) > 0) != up ||
            (transfer_bytes(transfer, DOWN) > 0) != down)
            continue;
        Extent room = give_room(flight->lane, transfer);
        transfer->place = (Place){flight->lane->pack, (int64_t)room.start - (int64_t)transfer->window.start};
        transfer->borrows_buffer = true;
        if (up)
            flight->packed[UP] = extent_hull(flight->packed[UP], room);
        if (down)
            flight->packed[DOWN] = extent_hull(flight->packed[DOWN], room);
    }
}

void tray_arrange(Flight *flight)
{
    pack_those_going(flight, false, true);
    pack_those_going(flight, true, true);
    pack_those_going(flight, true, false);
    EACH_TRANSFER (transfer, flight)
        if (transfer->route == ROUTE_TRAY)
            give_room(flight->lane, transfer);
}

static uint8_t *room_of(const Transfer *transfer, Extent extent)
{
    return transfer->tray + (extent.start - transfer->window.start);
}

static Status enqueue_alone(const Flight *flight, Transfer *transfer, Direction direction, Extent extent,
                            Error *err)
{
    if (transfer->route != ROUTE_TRAY || extent_is_empty(extent))
        return STATUS_OK;
    return move_enqueue(&(Move){transfer, direction, extent, transfer->place}, flight->device,
                        flight->lane->queues[0], room_of(transfer, extent), NULL, err);
}

static Status write_pack(const Flight *flight, Extent extent, Error *err)
{
    const Lane *lane = flight->lane;
    return move_enqueue(&(Move){.direction = UP, .extent = extent, .place = {lane->pack, 0}}, flight->device,
                        lane->queues[0], lane->tray.bytes + extent.start, NULL, err);
}

static Status load(const Flight *flight, Transfer *transfer, Error *err)
{
    Extent inputs[2];
    transfer_inputs(transfer, transfer->touch, inputs);
    for (size_t i = 0; i < COUNT_OF(inputs); i++) {
        if (extent_is_empty(inputs[i]))
            continue;
        TRY(transfer_copy(transfer, UP, inputs[i], room_of(transfer, inputs[i]), err));
        TRY(enqueue_alone(flight, transfer, UP, inputs[i], err));
        flight_count(flight, UP, WAY_STAGED, extent_bytes(inputs[i]));
    }
    return STATUS_OK;
}

Status tray_upload(const Flight *flight, Error *err)
{
    EACH_TRANSFER (transfer, flight)
        if (is_small(transfer))
            TRY(load(flight, transfer, err));
    /* The record stays zero from launch to launch until a kernel fails. */
    if (flight->can_fail && !flight->lane->fault_is_zero) {
        memset(flight->lane->tray.bytes, 0, sizeof(FaultRecord));
        TRY(write_pack(flight, (Extent){0, sizeof(FaultRecord)}, err));
    }
    return write_pack(flight, flight->packed[UP], err);
}

/* Over a network the results in buffers of their own join the pack, so that one read fetches all. */
static Status send_down(const Flight *flight, Transfer *transfer, Extent *packed, Error *err)
{
    const Lane *lane = flight->lane;
    Extent results = transfer->touch.written;
    if (!flight->device->is_remote || transfer->route != ROUTE_TRAY || extent_is_empty(results))
        return enqueue_alone(flight, transfer, DOWN, results, err);
    BufferPart room = {lane->queues[0], lane->pack.mem,
                       (size_t)(room_of(transfer, results) - lane->tray.bytes), extent_bytes(results)};
    *packed = extent_hull(*packed, (Extent){room.offset, room.offset + room.bytes});
    return device_copy(flight->device, transfer->place.buffer.mem,
                       (size_t)((int64_t)results.start + transfer->place.shift), room, err);
}

Status tray_await(const Flight *flight, bool with_results, Error *err)
{
    Lane *lane = flight->lane;
    Extent wanted = extent_of(0, flight->can_fail ? sizeof(FaultRecord) : 0);
    if (with_results) {
        wanted = extent_hull(wanted, flight->packed[DOWN]);
        EACH_TRANSFER (transfer, flight)
            TRY(send_down(flight, transfer, &wanted, err));
    }
    CallKind kind = sharing_is_under_way(flight) ? CALL_LENT : CALL_BOUNDED;
    if (extent_is_empty(wanted))
        return device_finish(flight->device, kind, lane->queues[0], err);
    if (flight->device->is_remote && wanted.start + LEAST_REMOTE_READ <= TRAY_BYTES)
        wanted = extent_hull(wanted, (Extent){wanted.start, wanted.start + LEAST_REMOTE_READ});
    BufferPart part = {lane->queues[0], lane->pack.mem, wanted.start, extent_bytes(wanted)};
    TRY(device_read_now(flight->device, kind, part, lane->tray.bytes + wanted.start, err));
    if (flight->can_fail) {
        memcpy(&flight->result->fault, lane->tray.bytes, sizeof(FaultRecord));
        lane->fault_is_zero = flight->result->fault.site == 0;
    }
    return STATUS_OK;
}

Status tray_unpack(const Flight *flight, Transfer *transfer, Error *err)
{
    Extent results = transfer->touch.written;
    if (!is_small(transfer) || extent_is_empty(results))
        return STATUS_OK;
    flight_count(flight, DOWN, WAY_STAGED, extent_bytes(results));
    return transfer_copy(transfer, DOWN, results, room_of(transfer, results), err);
}
