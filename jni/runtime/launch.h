/* One launch: upload, run, download. Any number of threads may launch at once, the same Program too. */
#ifndef MERAPI_RUNTIME_LAUNCH_H
#define MERAPI_RUNTIME_LAUNCH_H

#include "base/footprint.h"
#include "runtime/array_host.h"
#include "runtime/kept.h"
#include "runtime/range.h"

typedef enum LaunchArgKind {
    LAUNCH_SCALAR,
    LAUNCH_LOCAL, /* local memory */
    LAUNCH_ARRAY, /* a host array; no two arguments may be the same one */
    /* int64: the byte in the buffer of the LAUNCH_ARRAY just before it at which element 0 would lie. An
     * array without one starts where its buffer does. */
    LAUNCH_SHIFT,
    LAUNCH_SLICE, /* a SliceBounds; a launch without one is never cut */
    LAUNCH_ALIAS, /* the buffer of an earlier LAUNCH_ARRAY */
    LAUNCH_PASS,  /* int32: the number of the pass */
    LAUNCH_BLOCK, /* native memory of the caller's, such as the device heap */
    LAUNCH_FAULT  /* a zeroed FaultRecord, which comes back in the LaunchResult */
} LaunchArgKind;

/* Of a float or a double, its bits. */
typedef union LaunchScalar {
    uint32_t bits32;
    uint64_t bits64;
} LaunchScalar;

/* A second part of a block that comes down, whose length the kernel decides. The first member of the
 * implementation's own state. */
typedef struct BlockTail BlockTail;
struct BlockTail {
    size_t offset;
    /* Asked once the block's first part is down, with nothing pinned. */
    size_t (*bytes)(const BlockTail *tail);
};

/* Stands in for a block's memory. The first member of the implementation's own state. Both are called on the
 * launching thread with nothing pinned, and cut the block's parts only at multiples of 8 from their starts.
 */
typedef struct BlockCopier BlockCopier;
struct BlockCopier {
    Status (*fill)(BlockCopier *copier, size_t offset, size_t bytes, uint8_t *to, Error *err);
    Status (*drain)(BlockCopier *copier, size_t offset, size_t bytes, const uint8_t *from, Error *err);
};

typedef struct LaunchArg {
    LaunchArgKind kind;
    bool read;        /* of an array */
    bool written;     /* of an array; perhaps in part, so it goes up too */
    const char *name; /* for messages; may be NULL */
    /* Of the scalar (1, 2, 4 or 8), the local memory, the array's elements, or the block on the device.
     * An array or block of 0 bytes is never touched, and the kernel gets a buffer that it must not use. */
    size_t bytes;
    LaunchScalar scalar;

    HostArray *array;
    /* If not NULL, the elements lie here in native memory, and array only tells arguments apart. */
    uint8_t *memory;
    bool page_locked;       /* memory is, for this device */
    bool is_constant;       /* in constant memory, so its buffer holds nothing else */
    uint32_t element_bytes; /* set if the launch has a Reach */
    Kept *kept;      /* may be NULL; with one, the array goes up only if that is empty, and stays there */
    size_t original; /* of an alias: the array's index */

    uint8_t *block;        /* holds the larger of the next two */
    size_t upload_bytes;   /* from its start; the rest is undefined on the device */
    size_t download_bytes; /* from its start */
    const BlockTail *tail; /* may be NULL; with one, block holds all of bytes */
    BlockCopier *copier;   /* may be NULL; with one, block is not used */
} LaunchArg;

/* The first member of the implementation's own state. */
typedef struct FaultJudge FaultJudge;
struct FaultJudge {
    /* Asked after a fault, with nothing pinned. If true, no array and no block comes down. */
    bool (*discards_results)(const FaultJudge *judge, const FaultRecord *fault);
};

/* The first member of the implementation's own state. */
typedef struct Passes Passes;
struct Passes {
    int32_t count; /* at least 1; a fault makes its pass the last */
    /* Asked before each pass, with nothing pinned and the one before it ended. */
    Status (*begin)(Passes *passes, int32_t pass, bool *runs, Error *err);
};

/* What the kernel touches. The first member of the implementation's own state. */
typedef struct Reach Reach;
struct Reach {
    const Footprint *whole; /* of the whole range and all passes, for each argument */
    /* The same for a box that starts at a tile, and ends at one or with the range. It takes some tens of
     * microseconds, and may be called with arrays pinned. Each span lies within that of whole, but for
     * overwritten, which holds only if the launch's other items leave those elements alone. */
    void (*of_box)(Reach *reach, const Box *box, Footprint *footprints);
};

/* Follows a launch from slice to slice. The first member of the implementation's own state. */
typedef struct Watcher Watcher;
struct Watcher {
    /* Told, with nothing pinned, whenever more of a pass's slices have ended, except after the last. A launch
     * that may be long is cut for this purpose. If it is not to go on, the slices that have begun still end,
     * and all that they wrote comes down. */
    Status (*progressed)(Watcher *watcher, uint64_t items_done, uint64_t items, bool *goes_on, Error *err);
};

typedef struct Launch {
    Program *program;
    Range range; /* after range_choose_group */
    size_t arg_count;
    const LaunchArg *args;   /* in the order of the kernel's parameters */
    ArrayHost *host;         /* may be NULL if there is no LAUNCH_ARRAY */
    const FaultJudge *judge; /* NULL, which is faster on CPU devices: results come down after any fault */
    Passes *passes;          /* NULL for one */
    Reach *reach;            /* NULL: any item may touch all of each array, as read and written say */
    bool cannot_fail;        /* the kernel leaves its LAUNCH_FAULT alone */
    Watcher *watcher;        /* may be NULL */
    bool has_neighbours;     /* other devices write meanwhile to elements outside the footprints */
} Launch;

typedef struct LaunchResult {
    FaultRecord fault; /* site is 0 if there was none */
    bool discarded;    /* the judge said so */
    bool host_changed; /* some array may have changed, or a written Kept is lost; blocks do not count */
    bool stopped;      /* the watcher kept some items from running */
    uint32_t slices;   /* that ran in the last pass */
    /* Wall-clock time before the first kernel starts, from then until the last has ended, and afterwards.
     * What travels while a kernel runs, as small arrays and most slices do, counts towards the second. */
    uint64_t upload_ns;
    uint64_t kernel_ns;
    uint64_t download_ns;
    /* Of arrays and blocks. An array that the device shares counts too, as what it would take to copy it. */
    uint64_t bytes_up;
    uint64_t bytes_down;
} LaunchResult;

/* A kernel's fault is STATUS_OK. result is filled after a failure too: see host_changed.
 * STATUS_UNSUPPORTED: the local memory, or an array that cannot be streamed, is too large for the device. */
MUST_CHECK Status launch_run(const Launch *launch, LaunchResult *result, Error *err);

/* Copies the Kept to its array if it has been written. */
MUST_CHECK Status launch_download(Kept *kept, ArrayHost *host, HostArray *array, LaunchResult *result,
                                  Error *err);

/* How many bytes this process's launches have moved that way, up and down together. */
uint64_t launch_bytes_moved(TransferWay way);

#endif
