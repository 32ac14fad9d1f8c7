/* A lane is what one launch needs to itself: queues, and room for small data. A device has a bounded pool. */
#ifndef MERAPI_RUNTIME_LANE_H
#define MERAPI_RUNTIME_LANE_H

#include "base/plan.h"
#include "runtime/buffer_pool.h"
#include "runtime/staging_memory.h"

enum {
    MAX_LANES = 16,
    TRAY_BYTES = 1024 * 1024,
    TRAY_ALIGNMENT = 128,
    MAX_VIEWS = 16
};

/* A launch that is not cut uses only the first queue. */
enum {
    KERNEL_QUEUES = 3,
    UPLOAD_QUEUE = KERNEL_QUEUES,
    DOWNLOAD_QUEUE,
    QUEUE_COUNT
};

/* A buffer over host memory that is nothing but its address, so it may outlive the pin. */
typedef struct View {
    uint8_t *start;
    Buffer buffer;
    uint64_t last_use;
} View;

typedef struct Lane {
    const Device *device;
    cl_command_queue queues[QUEUE_COUNT];
    StagingMemory tray; /* for everything small in one launch; starts with the fault record */
    size_t tray_used;
    Buffer pack;        /* the tray's twin on the device */
    Buffer placeholder; /* the argument for an array that is not there */
    bool fault_is_zero;
    bool has_kernels;
    uint64_t idle_since_ns;
    View views[MAX_VIEWS]; /* only where the device never copies shared memory */
    uint64_t sharings;
} Lane;

typedef struct LanePool {
    OsMutex mutex;
    OsCondition returned;
    Lane *idle[MAX_LANES];
    size_t idle_count;
    size_t lent_count;
} LanePool;

/* Waits while all lanes are lent, and fails in a quarantine. The tray holds only the fault record. */
MUST_CHECK Status lane_take(const Device *device, Lane **lane, Error *err);

MUST_CHECK Status lane_open_all_queues(Lane *lane, Error *err);

/* A wait with memory lent has no deadline, so a device that was lost while the lane was idle is found out
 * first. The tray must not be in use yet. */
MUST_CHECK Status lane_check_before_lending(const Lane *lane, Error *err);

/* Whether it has kernels that may not have ended, which excuses the device's slow calls. */
void lane_note_kernels(Lane *lane, bool has_kernels);

/* Waits for its queues after a failure, as drain_queue does. */
void lane_drain(const Lane *lane, bool memory_is_lent);

/* Its queues must be idle. A lane that has seen a failure is not trusted again. */
void lane_return(Lane *lane, bool failed);

/* Whether no other launch is using the device at this moment. */
bool lane_is_alone(const Lane *lane);

/* Releases the idle lanes. */
void lane_pool_empty(const Device *device);

#endif
