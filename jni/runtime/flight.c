#include "runtime/flight.h"

#include "runtime/convoy.h"
#include "runtime/device.h"
#include "runtime/route.h"
#include "runtime/tray.h"

#include <stdatomic.h>

static _Atomic(uint64_t) bytes_moved[WAY_COUNT];

void flight_count(const Flight *flight, Direction direction, TransferWay way, size_t bytes)
{
    *(direction == UP ? &flight->result->bytes_up : &flight->result->bytes_down) += bytes;
    atomic_fetch_add_explicit(&bytes_moved[way], bytes, memory_order_relaxed);
}

uint64_t launch_bytes_moved(TransferWay way)
{
    return atomic_load_explicit(&bytes_moved[way], memory_order_relaxed);
}

void flight_end(const Flight *flight, bool failed)
{
    EACH_TRANSFER (transfer, flight)
        flight->result->host_changed |= transfer->host_changed;
    lane_return(flight->lane, failed);
    if (failed) { /* the next launch starts afresh, with all the memory that can be had */
        buffer_pool_empty(flight->device);
        ring_pool_empty(flight->device);
        page_lock_forget_device(flight->device);
    }
}

static Status move_by_convoy(Flight *alone, const Move *move, Error *err)
{
    Convoy convoy;
    convoy_init(&convoy, alone, alone->lane->queues[0], alone->lane->queues[0]);
    Status status = convoy_lock_pages(&convoy, err);
    if (status == STATUS_OK)
        status = convoy_send(&convoy, *move, err);
    if (status == STATUS_OK)
        status = convoy_arrive(&convoy, err);
    convoy_disband(&convoy);
    return status;
}

static Status move_by_tray(const Flight *alone, Direction direction, Error *err)
{
    TRY(direction == UP ? tray_upload(alone, err) : STATUS_OK);
    TRY(tray_await(alone, true, err));
    return tray_unpack(alone, alone->transfers, err);
}

Status flight_move_alone(const Flight *flight, const LaunchArg *arg, ArrayHost *host, Place place,
                         Direction direction, Extent extent, Error *err)
{
    if (extent_is_empty(extent))
        return STATUS_OK;
    Transfer transfer = {.arg = arg, .host = host, .window = extent, .place = place};
    if (direction == UP)
        transfer.touch.read = extent;
    else
        transfer.touch.written = transfer.overwritten = extent;
    Flight alone = {.device = flight->device,
                    .result = flight->result,
                    .transfers = &transfer,
                    .transfers_end = &transfer + 1,
                    .lane = flight->lane};
    route_choose_locks(&alone);
    TRY(route_choose(&alone, err));
    Status status = transfer_goes_by_convoy(&transfer)
                        ? move_by_convoy(&alone, &(Move){&transfer, direction, extent, transfer.place}, err)
                        : move_by_tray(&alone, direction, err);
    flight->result->host_changed |= transfer.host_changed;
    return status;
}
