/* Moves through a ring of slots: the crew copies one piece while the bus moves others, in either direction.
 * An array is pinned only while a piece is copied. */
#ifndef MERAPI_RUNTIME_STAGING_H
#define MERAPI_RUNTIME_STAGING_H

#include "runtime/flight.h"

typedef struct Piece {
    Move move;
    uint8_t *slot;
    cl_event on_bus;
} Piece;

/* Starts zeroed, but for flight. */
typedef struct Staging {
    const Flight *flight;
    SlotRing *ring; /* while pieces are under way */
    Piece pieces[SLOT_COUNT];
    size_t begun;
    size_t finished;
} Staging;

/* Its last pieces are still under way afterwards. */
MUST_CHECK Status staging_send(Staging *staging, Move move, cl_command_queue queue, Error *err);

MUST_CHECK Status staging_finish(Staging *staging, Error *err);

/* Drops what is under way. The queues must be idle. */
void staging_abandon(Staging *staging);

/* The other way to stage, for a device that uses host memory. It waits until the data has moved. */
MUST_CHECK Status staging_map(const Flight *flight, Move move, cl_command_queue queue, Error *err);

#endif
