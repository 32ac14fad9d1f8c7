#include "runtime/staging.h"

#include "runtime/device.h"
#include "runtime/trace/launch_notes.h"

enum {
    SMALLEST_PIECE = 1024 * 1024,
    PIECES_WANTED = 4
};

static Status finish_oldest(Staging *staging, Error *err)
{
    const Device *device = staging->flight->device;
    Piece *piece = &staging->pieces[staging->finished % SLOT_COUNT];
    if (piece->on_bus) {
        TRY(device_await(device, CALL_BOUNDED, piece->on_bus, err));
        release_event(device, &piece->on_bus);
    }
    staging->finished++;
    if (piece->move.direction == UP)
        return STATUS_OK;
    return transfer_copy(piece->move.transfer, DOWN, piece->move.extent, piece->slot, err);
}

static Status begin_piece(Staging *staging, Move move, cl_command_queue queue, Error *err)
{
    const Device *device = staging->flight->device;
    if (staging->begun - staging->finished == SLOT_COUNT)
        TRY(finish_oldest(staging, err));
    size_t index = staging->begun % SLOT_COUNT;
    Piece *piece = &staging->pieces[index];
    *piece = (Piece){.move = move};
    TRY(slot_ring_slot(device, staging->ring, index, &piece->slot, err));
    if (move.direction == UP)
        TRY(transfer_copy(move.transfer, UP, move.extent, piece->slot, err));
    TRY(move_enqueue(&move, device, queue, piece->slot, &piece->on_bus, err));
    staging->begun++;
    return device_submit(device, queue, piece->on_bus, err);
}

static size_t piece_bytes_for(const Move *move)
{
    const Transfer *transfer = move->transfer;
    if (transfer_needs_pins(transfer) && transfer->host->pins_copy)
        return SLOT_BYTES; /* each piece costs a copy of the whole array */
    size_t piece = SMALLEST_PIECE;
    while (piece < SLOT_BYTES && piece * PIECES_WANTED < extent_bytes(move->extent))
        piece *= 2;
    return piece;
}

Status staging_send(Staging *staging, Move move, cl_command_queue queue, Error *err)
{
    Extent all = move.extent;
    if (extent_is_empty(all))
        return STATUS_OK;
    if (!staging->ring)
        TRY(slot_ring_take(staging->flight->device, &staging->ring, err));
    size_t piece_bytes = piece_bytes_for(&move);
    for (size_t start = all.start; start < all.end; start += piece_bytes) {
        move.extent = extent_overlap(all, (Extent){start, start + piece_bytes});
        TRY(begin_piece(staging, move, queue, err));
    }
    return STATUS_OK;
}

void staging_abandon(Staging *staging)
{
    const Device *device = staging->flight->device;
    for (size_t i = 0; i < SLOT_COUNT; i++)
        release_event(device, &staging->pieces[i].on_bus);
    if (staging->ring)
        slot_ring_return(device, staging->ring);
    staging->ring = NULL;
    staging->begun = staging->finished = 0;
}

Status staging_finish(Staging *staging, Error *err)
{
    while (staging->finished < staging->begun)
        TRY(finish_oldest(staging, err));
    if (staging->ring)
        staging_abandon(staging);
    return STATUS_OK;
}

Status staging_map(const Flight *flight, Move move, cl_command_queue queue, Error *err)
{
    const Device *device = flight->device;
    cl_map_flags flags = move.direction == UP ? CL_MAP_WRITE_INVALIDATE_REGION : CL_MAP_READ;
    size_t offset = (size_t)((int64_t)move.extent.start + move.place.shift);
    BufferPart part = {queue, move.place.buffer.mem, offset, extent_bytes(move.extent)};
    note_move(&move);
    uint8_t *mapped = NULL;
    TRY(device_map(device, CALL_BOUNDED, part, flags, &mapped, err));
    Status copied = transfer_copy(move.transfer, move.direction, move.extent, mapped, err);
    TRY(device_unmap(device, part, mapped, err));
    TRY(device_finish(device, CALL_BOUNDED, queue, err));
    return copied;
}
