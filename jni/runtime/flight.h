/* The state of one launch, which its stages share. */
#ifndef MERAPI_RUNTIME_FLIGHT_H
#define MERAPI_RUNTIME_FLIGHT_H

#include "runtime/kernel_pool.h"
#include "runtime/lane.h"
#include "runtime/transfer.h"

typedef struct SlicePlan {
    uint32_t count;
    uint32_t dimension;
    bool tapers;           /* each slice is smaller than the one before */
    Footprint *footprints; /* slice by slice, for each argument; NULL if no transfer goes by slice */
    uint32_t window_count; /* of each streamed array; 0 if there is none */
    bool concurrent;       /* no slice's writes meet another's reads or writes */
    bool is_watched;       /* the watcher may stop it */
    bool is_brief;         /* each slice is known to end soon */
} SlicePlan;

typedef struct Flight {
    const Device *device;
    LaunchResult *result;
    Transfer *transfers; /* one for each argument */
    Transfer *transfers_end;
    Lane *lane;
    const Launch *launch; /* NULL, with the rest unset, if data moves without a kernel */
    Kernel *kernel;
    SlicePlan plan;
    Extent packed[2]; /* of the lane's pack, by Direction */
    bool can_fail;
    bool shares;
    bool lost_kept_results; /* of earlier launches, in a failure of this one */
    int32_t pass;
    uint64_t first_start_ns; /* 0 until a kernel has been queued */
    uint64_t last_end_ns;
} Flight;

/* NOLINTBEGIN(bugprone-macro-parentheses): a declarator */
#define EACH_TRANSFER(transfer, flight) \
    for (Transfer *transfer = (flight)->transfers; transfer < (flight)->transfers_end; transfer++)
/* NOLINTEND(bugprone-macro-parentheses) */

void flight_count(const Flight *flight, Direction direction, TransferWay way, size_t bytes);

/* Waits for the lane's queues after a failure, hands the lane back, and gathers host_changed. */
void flight_end(const Flight *flight, bool failed);

/* Moves one extent of an array or block, and waits. The flight has a lane. */
MUST_CHECK Status flight_move_alone(const Flight *flight, const LaunchArg *arg, ArrayHost *host, Place place,
                                    Direction direction, Extent extent, Error *err);

#endif
