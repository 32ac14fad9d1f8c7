/* Moves a large array through the lane's slots: the crew copies one piece while the bus moves another.
 * The array is pinned only while a piece is copied, never while waiting for the device. */
#include "runtime/copy_crew.h"
#include "runtime/device.h"
#include "runtime/transfer.h"

enum {
    SMALLEST_PIECE = 1024 * 1024,
    PIECES_WANTED = 4
};

typedef struct Staging {
    Transfer *transfer;
    Direction direction;
    size_t piece_bytes;
    size_t piece_count;
    uint8_t *elements; /* while pinned */
    cl_event in_flight[SLOT_COUNT];
} Staging;

typedef struct Piece {
    size_t offset;
    size_t bytes;
    uint8_t *slot;
    cl_event *in_flight;
} Piece;

static Status find_piece(Staging *staging, size_t index, Piece *piece, Error *err)
{
    size_t offset = index * staging->piece_bytes;
    size_t rest = staging->transfer->bytes[staging->direction] - offset;
    *piece = (Piece){.offset = offset,
                     .bytes = rest < staging->piece_bytes ? rest : staging->piece_bytes,
                     .in_flight = &staging->in_flight[index % SLOT_COUNT]};
    return lane_slot(staging->transfer->lane, index % SLOT_COUNT, &piece->slot, err);
}

static Status await_slot(const Staging *staging, cl_event *in_flight, Error *err)
{
    if (!*in_flight)
        return STATUS_OK;
    const Device *device = staging->transfer->lane->device;
    Status status = CL_CALL(device, err, WaitForEvents, 1, in_flight);
    CL_CLEAN_UP(device, ReleaseEvent, *in_flight);
    *in_flight = NULL;
    return status;
}

static Status start_bus(const Staging *staging, const Piece *piece, Error *err)
{
    const Lane *lane = staging->transfer->lane;
    cl_event event = NULL;
    TRY(transfer_enqueue(staging->transfer, staging->direction, piece->offset, piece->bytes, piece->slot,
                         &event, err));
    *piece->in_flight = event;
    return event ? CL_CALL(lane->device, err, Flush, lane->queue)
                 : CL_CALL(lane->device, err, Finish, lane->queue);
}

static void unpin(Staging *staging)
{
    if (staging->elements)
        transfer_unpin(staging->transfer, staging->elements, staging->direction == DOWN);
    staging->elements = NULL;
}

static Status copy_piece(Staging *staging, const Piece *piece, Error *err)
{
    TRY(await_slot(staging, piece->in_flight, err));
    if (staging->transfer->arg->copier)
        return transfer_use_copier(staging->transfer, staging->direction, piece->offset, piece->bytes,
                                   piece->slot, err);
    if (!staging->elements)
        TRY(transfer_pin(staging->transfer, &staging->elements, err));
    if (staging->direction == UP)
        copy_crew_copy(piece->slot, staging->elements + piece->offset, piece->bytes);
    else
        copy_crew_copy(staging->elements + piece->offset, piece->slot, piece->bytes);
    const ArrayHost *host = staging->transfer->host;
    if (!host || !host->pins_copy) /* else each piece would cost a copy of the whole array */
        unpin(staging);
    return STATUS_OK;
}

static Status stage_up(Staging *staging, Error *err)
{
    for (size_t i = 0; i < staging->piece_count; i++) {
        Piece piece;
        TRY(find_piece(staging, i, &piece, err));
        TRY(copy_piece(staging, &piece, err));
        TRY(start_bus(staging, &piece, err));
    }
    unpin(staging);
    for (size_t i = 0; i < SLOT_COUNT; i++)
        TRY(await_slot(staging, &staging->in_flight[i], err));
    return STATUS_OK;
}

static Status stage_down(Staging *staging, Error *err)
{
    size_t started = 0;
    for (size_t i = 0; i < staging->piece_count; i++) {
        Piece piece;
        for (; started < staging->piece_count && started < i + SLOT_COUNT; started++) {
            TRY(find_piece(staging, started, &piece, err));
            TRY(start_bus(staging, &piece, err));
        }
        TRY(find_piece(staging, i, &piece, err));
        TRY(copy_piece(staging, &piece, err));
    }
    return STATUS_OK;
}

static size_t piece_bytes_for(size_t bytes)
{
    size_t piece = SMALLEST_PIECE;
    while (piece < SLOT_BYTES && piece * PIECES_WANTED < bytes)
        piece *= 2;
    return piece;
}

Status transfer_through_slots(Transfer *transfer, Direction direction, Error *err)
{
    size_t bytes = transfer->bytes[direction];
    Staging staging = {.transfer = transfer, .direction = direction, .piece_bytes = piece_bytes_for(bytes)};
    staging.piece_count = (bytes + staging.piece_bytes - 1) / staging.piece_bytes;
    Status status = direction == UP ? stage_up(&staging, err) : stage_down(&staging, err);
    unpin(&staging);
    for (size_t i = 0; i < SLOT_COUNT; i++)
        if (staging.in_flight[i])
            CL_CLEAN_UP(transfer->lane->device, ReleaseEvent, staging.in_flight[i]);
    return status;
}
