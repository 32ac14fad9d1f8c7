/* Moving one array or block between the host and a device buffer. */
#ifndef MERAPI_RUNTIME_TRANSFER_H
#define MERAPI_RUNTIME_TRANSFER_H

#include "runtime/buffer_pool.h"
#include "runtime/lane.h"
#include "runtime/launch.h"

/* The tray, the slots and mapping are forms of WAY_STAGED. */
typedef enum Route {
    ROUTE_NONE,
    ROUTE_TRAY,   /* small: whole through the lane's tray, with no wait of its own */
    ROUTE_SLOTS,  /* piece by piece, each copied while the bus moves the one before */
    ROUTE_MAPPED, /* copied straight into a device buffer that is in host memory */
    ROUTE_IN_PLACE,
    ROUTE_SHARED
} Route;

typedef enum Direction {
    UP,
    DOWN
} Direction;

typedef struct Transfer {
    Lane *lane;
    ArrayHost *host;
    const LaunchArg *arg;
    size_t bytes[2]; /* to move, by Direction */
    size_t start;    /* 0, except for the tail of a block, which takes the tray or the slots */
    Route route;
    Buffer buffer;     /* from the pool, except on ROUTE_SHARED */
    uint8_t *tray;     /* ROUTE_TRAY: its room there. ROUTE_IN_PLACE: two pages, for the array's ends */
    uint64_t identity; /* ROUTE_IN_PLACE */
    uint8_t *shared;   /* ROUTE_SHARED: the elements, while pinned */
    bool host_changed;
} Transfer;

/* Sets route, tray and identity: the one place where the way is chosen. brief says that the kernel is
 * expected to end soon. Nothing may be pinned. */
void transfer_choose_routes(Transfer *transfers, size_t count, const Launch *launch, bool brief);

/* A block needs no pin, but takes the same calls. */
MUST_CHECK Status transfer_pin(const Transfer *transfer, uint8_t **elements, Error *err);
void transfer_unpin(Transfer *transfer, uint8_t *elements, bool changed);

/* Queues a move between the device buffer and memory that stays valid until the queue is idle. */
MUST_CHECK Status transfer_enqueue(const Transfer *transfer, Direction direction, size_t offset, size_t bytes,
                                   uint8_t *memory, cl_event *event, Error *err);

MUST_CHECK Status transfer_use_copier(const Transfer *transfer, Direction direction, size_t offset,
                                      size_t bytes, uint8_t *memory, Error *err);

/* Copies between the host and the tray. */
MUST_CHECK Status transfer_copy_tray(Transfer *transfer, Direction direction, Error *err);

/* These three wait until the data has moved, and leave nothing pinned. */
MUST_CHECK Status transfer_through_slots(Transfer *transfer, Direction direction, Error *err);
MUST_CHECK Status transfer_mapped(Transfer *transfer, Direction direction, Error *err);
/* If *moved is false afterwards, the data must still go another way. */
MUST_CHECK Status transfer_in_place(Transfer *transfer, Direction direction, bool *moved, Error *err);

/* Pins the array and makes it the buffer. Then the kernel runs, and then transfer_publish makes its writes
 * the host's. transfer_unshare, with the queue idle, undoes whatever was done. */
MUST_CHECK Status transfer_share(Transfer *transfer, Error *err);
MUST_CHECK Status transfer_publish(const Transfer *transfer, Error *err);
void transfer_unshare(Transfer *transfer);

#endif
