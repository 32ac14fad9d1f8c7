#include "runtime/route.h"

#include "runtime/device.h"
#include "runtime/launch_check.h"
#include "runtime/tray.h"

enum {
    SMALLEST_SHARED_ARRAY = 32 * 1024,
    /* Below these a copy is cheap, and the host is not asked about its collector. */
    SMALLEST_LOCKED_ARRAY = 128 * 1024,
    SMALLEST_LONG_PINNED_ARRAY = 2 * 1024 * 1024,
    /* Sharing an array for one more pass takes about as long as copying this much. */
    BYTES_PER_SHARING = 128 * 1024,
    /* Where a pin is a copy of the whole array, each piece through the slots costs one. */
    MOST_BYTES_PINNED_BY_COPY = 8 * SLOT_BYTES,
    /* A lock takes the whole array, so it is not worth a small part. */
    SMALLEST_LOCKED_FRACTION = 4
};

static bool is_forced(const ArrayHost *host, TransferWay way)
{
    return host->forces_way && host->forced_way == way;
}

static size_t most_bytes_moved(const Transfer *transfer)
{
    return extent_bytes(extent_hull(transfer->touch.read, transfer->touch.written));
}

static bool can_share(const Flight *flight, const Transfer *transfer)
{
    const LaunchArg *arg = transfer->arg;
    if (!flight->launch || arg->kind != LAUNCH_ARRAY || arg->kept || flight->plan.window_count > 0)
        return false;
    /* A driver that works on a copy may write all of it back. */
    if (arg->written && flight->launch->has_neighbours &&
        !flight->device->state->quirks.never_copies_shared_memory)
        return false;
    /* With a judge, its writes could not be discarded. */
    return device_may_borrow_memory(flight->device) && !(transfer->is_modified && flight->launch->judge);
}

/* But for the pins. */
static bool sharing_pays(const Flight *flight, const Transfer *transfer)
{
    size_t bytes = most_bytes_moved(transfer);
    size_t passes = (size_t)launch_pass_count(flight->launch);
    if (!flight->device->shares_host_memory || bytes < SMALLEST_SHARED_ARRAY)
        return false;
    if (transfer_needs_pins(transfer) && transfer->host->pins_copy)
        return false;
    /* Arrays are shared anew for each slice and pass, and some drivers then copy them each time. */
    if (!flight->device->state->quirks.never_copies_shared_memory)
        return passes == 1 && flight->plan.count <= 1;
    return passes == 1 || bytes / BYTES_PER_SHARING >= passes;
}

static bool may_pin_for_long(const Transfer *transfer)
{
    ArrayHost *host = transfer->host;
    if (!transfer_needs_pins(transfer))
        return true;
    return most_bytes_moved(transfer) >= SMALLEST_LONG_PINNED_ARRAY && host->tolerates_long_pins &&
           host->tolerates_long_pins(host);
}

static bool should_share(const Flight *flight, const Transfer *transfer)
{
    if (!can_share(flight, transfer))
        return false;
    if (transfer->host->forces_way)
        return transfer->host->forced_way == WAY_SHARED && !transfer->arg->page_locked;
    /* The pin lasts as long as the slice, and as any other kernel that is ahead of it on the device. */
    return sharing_pays(flight, transfer) &&
           ((flight->plan.is_brief && lane_is_alone(flight->lane)) || may_pin_for_long(transfer));
}

uint64_t route_bytes_awaiting_brief_pins(const Flight *flight)
{
    uint64_t bytes = 0;
    EACH_TRANSFER (transfer, flight)
        if (can_share(flight, transfer) && sharing_pays(flight, transfer) && !may_pin_for_long(transfer) &&
            !transfer->host->forces_way)
            bytes += transfer_bytes(transfer, UP) + transfer_bytes(transfer, DOWN);
    return bytes;
}

static bool may_lock(const Flight *flight, const Transfer *transfer)
{
    const ArrayHost *host = transfer->host;
    size_t bytes = most_bytes_moved(transfer);
    if (bytes == 0 || !transfer_needs_pins(transfer) || host->pins_copy || !host->identify || !host->epoch)
        return false;
    if (!device_may_borrow_memory(flight->device))
        return false;
    if (transfer->arg->bytes < transfer->window.end)
        return false; /* its length is not known */
    if (host->forces_way)
        return host->forced_way == WAY_IN_PLACE && transfer->arg->bytes >= 2 * os_page_size();
    return !flight->device->shares_host_memory && bytes >= SMALLEST_LOCKED_ARRAY &&
           bytes >= transfer->arg->bytes / SMALLEST_LOCKED_FRACTION;
}

static bool should_lock(const Flight *flight, Transfer *transfer)
{
    ArrayHost *host = transfer->host;
    transfer->identity = host->identify(host, transfer->arg->array, transfer->arg->bytes);
    if (transfer->identity == IDENTITY_UNKNOWN ||
        !(host->forces_way || page_lock_pays(flight->device, transfer->identity)))
        return false;
    transfer->epoch = host->epoch(host, transfer->identity);
    return transfer->epoch != EPOCH_UNKNOWN;
}

void route_choose_locks(const Flight *flight)
{
    bool stale_locks_are_gone = false;
    EACH_TRANSFER (transfer, flight) {
        if (extent_is_empty(transfer->window) || !may_lock(flight, transfer))
            continue;
        if (!stale_locks_are_gone)
            page_lock_drop_stale(transfer->host);
        stale_locks_are_gone = true;
        if (should_lock(flight, transfer))
            transfer->route = ROUTE_IN_PLACE;
    }
}

static Route choose(const Flight *flight, Transfer *transfer, size_t *tray_room)
{
    if (most_bytes_moved(transfer) == 0)
        return ROUTE_NONE;
    if (should_share(flight, transfer))
        return ROUTE_SHARED;
    if (transfer->arg->kind == LAUNCH_ARRAY && transfer->arg->page_locked &&
        device_may_borrow_memory(flight->device) && most_bytes_moved(transfer) >= SMALLEST_LOCKED_ARRAY)
        return ROUTE_DIRECT;
    size_t room = tray_room_for(transfer);
    if (!transfer->by_slice && room <= LARGEST_TRAY_ARRAY && room <= *tray_room) {
        *tray_room -= room;
        /* A simulator finds an access outside an array only if that has a buffer to itself. */
        bool packs =
            transfer->is_shiftable && !transfer->arg->is_constant && !flight->device->state->quirks.simulator;
        return packs ? ROUTE_PACKED : ROUTE_TRAY;
    }
    bool pieces_are_dear =
        transfer_needs_pins(transfer) && transfer->host->pins_copy && room > MOST_BYTES_PINNED_BY_COPY;
    bool maps =
        (flight->device->shares_host_memory || pieces_are_dear) && !is_forced(transfer->host, WAY_STAGED);
    return maps && !flight->device->is_remote ? ROUTE_MAPPED : ROUTE_SLOTS;
}

static bool lends_memory(const Flight *flight)
{
    EACH_TRANSFER (transfer, flight)
        if (transfer->route == ROUTE_IN_PLACE || transfer->route == ROUTE_DIRECT)
            return true;
    return flight->shares;
}

Status route_choose(Flight *flight, Error *err)
{
    size_t tray_room = TRAY_BYTES - flight->lane->tray_used;
    EACH_TRANSFER (transfer, flight) {
        if (extent_is_empty(transfer->window) || transfer->route == ROUTE_IN_PLACE)
            continue;
        transfer->route = choose(flight, transfer, &tray_room);
        flight->shares |= transfer->route == ROUTE_SHARED;
    }
    tray_arrange(flight);
    return lends_memory(flight) ? lane_check_before_lending(flight->lane, err) : STATUS_OK;
}
