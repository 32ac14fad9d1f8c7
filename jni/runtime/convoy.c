/* The host cannot be asked while an array is pinned, so a collection may slip in between the question about
 * its epoch and the pin. A second question on arrival finds that out. Nothing is lost: at worst the bus has
 * used pages that the heap no longer has, and the moves are staged again before anything counts on them. */
#include "runtime/convoy.h"

#include "runtime/device.h"

enum {
    /* About 20 ms on a slow bus; then the collector gets its turn. */
    MOST_BYTES_PER_PINNING = 128 * 1024 * 1024
};

void convoy_init(Convoy *convoy, const Flight *flight, cl_command_queue up, cl_command_queue down)
{
    *convoy = (Convoy){.flight = flight, .queues = {up, down}, .staging = {.flight = flight}};
}

static bool is_still_in_epoch(const Transfer *transfer)
{
    return transfer->host->epoch(transfer->host, transfer->identity) == transfer->epoch;
}

static Status pin_and_lock(Convoy *convoy, Transfer *transfer, bool grows, Error *err)
{
    convoy->holds_pins = true;
    TRY(transfer_pin(transfer, &transfer->elements, err));
    transfer->lock = page_lock_claim(convoy->flight->device, transfer->identity, transfer->epoch,
                                     (PageSpan){transfer->elements, transfer->arg->bytes}, grows);
    if (!transfer->lock)
        transfer->route = ROUTE_SLOTS;
    return STATUS_OK;
}

/* An array that loses its lock is staged for the rest of the launch. */
static Status take_pins(Convoy *convoy, Error *err)
{
    EACH_TRANSFER (transfer, convoy->flight)
        if (transfer->route == ROUTE_IN_PLACE && !is_still_in_epoch(transfer))
            transfer->route = ROUTE_SLOTS;
    EACH_TRANSFER (transfer, convoy->flight)
        if (transfer->route == ROUTE_IN_PLACE)
            TRY(pin_and_lock(convoy, transfer, false, err));
    return STATUS_OK;
}

static void drop_pins(Convoy *convoy)
{
    EACH_TRANSFER (transfer, convoy->flight) {
        if (transfer->route == ROUTE_SHARED || !transfer->elements)
            continue;
        transfer_unpin(transfer, transfer->elements, transfer->host_changed);
        transfer->elements = NULL;
    }
    convoy->holds_pins = false;
    convoy->bytes_since_pinning = 0;
}

static size_t bytes_in_place(const Convoy *convoy, const Transfer *transfer)
{
    size_t bytes = 0;
    for (const Move *move = convoy->in_place; move < convoy->in_place + convoy->in_place_count; move++)
        bytes += move->transfer == transfer ? extent_bytes(move->extent) : 0;
    return bytes;
}

static void return_locks(const Convoy *convoy, bool failed)
{
    EACH_TRANSFER (transfer, convoy->flight) {
        if (!transfer->lock)
            continue;
        bool stale = failed || !is_still_in_epoch(transfer);
        page_lock_return(transfer->lock, stale, stale ? 0 : bytes_in_place(convoy, transfer));
        transfer->lock = NULL;
        if (stale)
            transfer->route = ROUTE_SLOTS;
    }
}

static Status stage(Convoy *convoy, Move move, TransferWay counted_as, Error *err)
{
    if (extent_is_empty(move.extent))
        return STATUS_OK;
    flight_count(convoy->flight, move.direction, counted_as, extent_bytes(move.extent));
    convoy->uses_queue[move.direction] = true;
    return staging_send(&convoy->staging, move, convoy->queues[move.direction], err);
}

static Status send_uncopied(Convoy *convoy, Move move, uint8_t *elements, Error *err)
{
    const Device *device = convoy->flight->device;
    cl_command_queue queue = convoy->queues[move.direction];
    cl_event *newest = &convoy->newest[move.direction];
    release_event(device, newest);
    convoy->lends_memory = true;
    convoy->uses_queue[move.direction] = true;
    TRY(move_enqueue(&move, device, queue, elements + move.extent.start, newest, err));
    move.transfer->host_changed |= move.direction == DOWN;
    return device_submit(device, queue, *newest, err);
}

static Status send_in_place(Convoy *convoy, Move move, Error *err)
{
    Extent pages = page_lock_extent(move.transfer->lock);
    Extent ends[2];
    extent_subtract(move.extent, pages, ends);
    move.extent = extent_overlap(move.extent, pages);
    if (!extent_is_empty(move.extent))
        convoy->in_place[convoy->in_place_count++] = move;
    for (Extent rest = move.extent; !extent_is_empty(rest); rest.start = move.extent.end) {
        move.extent = extent_overlap(rest, page_lock_part_at(move.transfer->lock, rest.start));
        TRY(send_uncopied(convoy, move, move.transfer->elements, err));
    }
    for (size_t i = 0; i < COUNT_OF(ends); i++) {
        move.extent = ends[i];
        TRY(stage(convoy, move, WAY_IN_PLACE, err));
    }
    return STATUS_OK;
}

static Status send_part(Convoy *convoy, Move move, Error *err)
{
    Transfer *transfer = move.transfer;
    size_t bytes = extent_bytes(move.extent);
    if (convoy->bytes_since_pinning + bytes > MOST_BYTES_PER_PINNING ||
        convoy->in_place_count == MAX_MOVES_IN_PLACE)
        TRY(convoy_arrive(convoy, err));
    if (transfer->route == ROUTE_IN_PLACE && !convoy->holds_pins)
        TRY(take_pins(convoy, err));
    convoy->bytes_since_pinning += convoy->holds_pins ? bytes : 0;
    switch (transfer->route) {
    case ROUTE_IN_PLACE:
        return send_in_place(convoy, move, err);
    case ROUTE_DIRECT:
        flight_count(convoy->flight, move.direction, WAY_IN_PLACE, bytes);
        return send_uncopied(convoy, move, transfer->arg->memory, err);
    case ROUTE_MAPPED:
        flight_count(convoy->flight, move.direction, WAY_STAGED, bytes);
        convoy->uses_queue[move.direction] = true;
        return staging_map(convoy->flight, move, convoy->queues[move.direction], err);
    default:
        return stage(convoy, move, WAY_STAGED, err);
    }
}

Status convoy_send(Convoy *convoy, Move move, Error *err)
{
    Extent all = move.extent;
    bool calls_host =
        move.transfer->arg->kind == LAUNCH_BLOCK && move.transfer->arg->copier && !extent_is_empty(all);
    if (calls_host)
        TRY(convoy_arrive(convoy, err));
    for (size_t start = all.start; start < all.end; start += MOST_BYTES_PER_PINNING) {
        move.extent = extent_overlap(all, (Extent){start, start + MOST_BYTES_PER_PINNING});
        TRY(send_part(convoy, move, err));
    }
    return calls_host ? convoy_arrive(convoy, err) : STATUS_OK;
}

Status convoy_lock_pages(Convoy *convoy, Error *err)
{
    EACH_TRANSFER (transfer, convoy->flight) {
        while (transfer->route == ROUTE_IN_PLACE &&
               !page_lock_is_complete(convoy->flight->device, transfer->identity)) {
            TRY(pin_and_lock(convoy, transfer, true, err));
            TRY(convoy_arrive(convoy, err));
        }
    }
    return STATUS_OK;
}

Status convoy_is_moving(const Convoy *convoy, Direction direction, bool *moving, Error *err)
{
    bool ended = true;
    if (convoy->newest[direction])
        TRY(device_poll(convoy->flight->device, convoy->newest[direction], &ended, err));
    *moving = !ended;
    return STATUS_OK;
}

static Status await_bus(Convoy *convoy, Error *err)
{
    const Device *device = convoy->flight->device;
    TRY(staging_finish(&convoy->staging, err));
    for (Direction direction = UP; direction <= DOWN; direction++) {
        if (convoy->newest[direction])
            TRY(device_await(device, CALL_LENT, convoy->newest[direction], err));
        release_event(device, &convoy->newest[direction]);
        convoy->uses_queue[direction] = false;
    }
    convoy->lends_memory = false;
    return STATUS_OK;
}

Status convoy_arrive(Convoy *convoy, Error *err)
{
    TRY(await_bus(convoy, err));
    if (!convoy->holds_pins)
        return STATUS_OK;
    drop_pins(convoy);
    return_locks(convoy, false);
    for (const Move *move = convoy->in_place; move < convoy->in_place + convoy->in_place_count; move++) {
        if (move->transfer->route == ROUTE_IN_PLACE)
            flight_count(convoy->flight, move->direction, WAY_IN_PLACE, extent_bytes(move->extent));
        else
            TRY(stage(convoy, *move, WAY_STAGED, err));
    }
    convoy->in_place_count = 0;
    return await_bus(convoy, err);
}

void convoy_disband(Convoy *convoy)
{
    const Device *device = convoy->flight->device;
    for (Direction direction = UP; direction <= DOWN; direction++) {
        if (convoy->uses_queue[direction])
            drain_queue(device, convoy->queues[direction], convoy->lends_memory);
        release_event(device, &convoy->newest[direction]);
    }
    staging_abandon(&convoy->staging);
    if (convoy->holds_pins) {
        drop_pins(convoy);
        return_locks(convoy, true);
    }
}
