/* Large moves that are under way together, up and down at once. Arrays in place stay pinned from the first
 * move until the convoy arrives, so its queues must hold no kernel, and the host must not be asked anything.
 */
#ifndef MERAPI_RUNTIME_CONVOY_H
#define MERAPI_RUNTIME_CONVOY_H

#include "runtime/staging.h"

enum {
    MAX_MOVES_IN_PLACE = 32
};

typedef struct Convoy {
    const Flight *flight;
    cl_command_queue queues[2]; /* by Direction */
    bool uses_queue[2];
    cl_event newest[2]; /* of the moves that need no copy */
    bool lends_memory;  /* to such moves, which must end before it is unpinned or freed */
    Staging staging;
    bool holds_pins;
    size_t bytes_since_pinning;
    size_t in_place_count;
    Move in_place[MAX_MOVES_IN_PLACE];
} Convoy;

/* The caller disbands it. */
void convoy_init(Convoy *convoy, const Flight *flight, cl_command_queue up, cl_command_queue down);

/* Comes first, before any kernel, since a driver may wait for running kernels to make a page lock. */
MUST_CHECK Status convoy_lock_pages(Convoy *convoy, Error *err);

/* Until the convoy arrives, neither side may count on the move, or change its source. */
MUST_CHECK Status convoy_send(Convoy *convoy, Move move, Error *err);

/* Whether the bus is still busy with a move that needs no more of the host. */
MUST_CHECK Status convoy_is_moving(const Convoy *convoy, Direction direction, bool *moving, Error *err);

/* Waits until all has moved, and leaves nothing pinned. More may be sent afterwards. */
MUST_CHECK Status convoy_arrive(Convoy *convoy, Error *err);

/* After a failure, waits for the bus and gives up what has not arrived. */
void convoy_disband(Convoy *convoy);

#endif
