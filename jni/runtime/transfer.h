/* What of one array or block moves between the host and the device, and where it lies there. */
#ifndef MERAPI_RUNTIME_TRANSFER_H
#define MERAPI_RUNTIME_TRANSFER_H

#include "runtime/buffer_pool.h"
#include "runtime/extent.h"
#include "runtime/launch.h"
#include "runtime/page_lock.h"

enum {
    MAX_WINDOWS = 3,
    LARGEST_TRAY_ARRAY = 256 * 1024
};

typedef enum Route {
    ROUTE_NONE,
    ROUTE_PACKED, /* small: with the others in the lane's pack, which takes one write and one read */
    ROUTE_TRAY,   /* small: through the lane's tray into a buffer of its own, with no wait of its own */
    ROUTE_SHARED,
    /* The rest go by convoy. */
    ROUTE_SLOTS,  /* piece by piece, each copied while the bus moves the one before */
    ROUTE_MAPPED, /* copied straight into a device buffer that is in host memory */
    ROUTE_IN_PLACE,
    ROUTE_DIRECT /* native memory that is page-locked already */
} Route;

typedef enum Direction {
    UP,
    DOWN
} Direction;

/* The transfer's byte b is at b + shift in the buffer. */
typedef struct Place {
    Buffer buffer;
    int64_t shift;
} Place;

/* A Footprint in bytes. */
typedef struct Touch {
    Extent read;
    Extent written;
} Touch;

typedef struct Transfer {
    const LaunchArg *arg;
    ArrayHost *host;    /* never NULL */
    Extent window;      /* what the device needs room for; empty if there is no buffer */
    Touch touch;        /* read is also what must go up for another reason, and written what must come down */
    Extent overwritten; /* need not go up */
    bool is_modified;   /* on the device, whether or not it comes down */
    bool is_shiftable;  /* the kernel is told where element 0 lies */

    /* Set by the slice plan. */
    bool by_slice;         /* goes up as slices need it */
    bool comes_down_early; /* as slices end */
    size_t streamed_bytes; /* if not 0, the most that a slice needs, and each slice has a window of its own */

    Route route;
    bool host_changed;
    bool borrows_buffer; /* else the launch gives it up */
    Place place;
    Buffer windows[MAX_WINDOWS]; /* if it is streamed */
    Extent present;              /* what slices have needed so far */
    uint8_t *tray;               /* its room there, which starts with the window */
    uint8_t *elements;           /* while pinned in place or shared */
    uint64_t identity;           /* ROUTE_IN_PLACE, like the next two */
    uint64_t epoch;
    PageLock *lock;
} Transfer;

typedef struct Move {
    Transfer *transfer;
    Direction direction;
    Extent extent;
    Place place;
} Move;

/* Fills in what follows from the launch's argument at index and its footprint. */
void transfer_describe(Transfer *transfer, const Launch *launch, size_t index);

Touch transfer_touch(const Transfer *transfer, const Footprint *footprint);

/* What the device needs room for, so that the kernel can touch that much. */
Extent transfer_window(const Transfer *transfer, const Device *device, Touch touch);

/* What must go up, so that the kernel can touch that much and all that it may have written can come down. */
void transfer_inputs(const Transfer *transfer, Touch touch, Extent inputs[2]);

size_t transfer_bytes(const Transfer *transfer, Direction direction);

bool transfer_goes_by_convoy(const Transfer *transfer);

/* Whether it is an array that a collector may move. */
bool transfer_needs_pins(const Transfer *transfer);

/* Native memory needs no pin, but takes the same calls. */
MUST_CHECK Status transfer_pin(const Transfer *transfer, uint8_t **elements, Error *err);
void transfer_unpin(Transfer *transfer, uint8_t *elements, bool changed);

/* Copies between the host's extent and memory, with short pins. */
MUST_CHECK Status transfer_copy(Transfer *transfer, Direction direction, Extent extent, uint8_t *memory,
                                Error *err);

/* Queues the move from or to memory, which stays valid until it has ended. event may be NULL. */
MUST_CHECK Status move_enqueue(const Move *move, const Device *device, cl_command_queue queue,
                               uint8_t *memory, cl_event *event, Error *err);

#endif
