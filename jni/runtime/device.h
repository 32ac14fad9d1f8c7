/* What the runtime keeps for one device: its context, and what is pooled in it. */
#ifndef MERAPI_RUNTIME_DEVICE_H
#define MERAPI_RUNTIME_DEVICE_H

#include "runtime/buffer_pool.h"
#include "runtime/commands.h"
#include "runtime/deadline.h"
#include "runtime/lane.h"
#include "runtime/program_cache.h"
#include "runtime/quarantine.h"
#include "runtime/releases.h"

#include <stdatomic.h>

typedef struct Quirks {
    /* Oclgrind is not thread-safe, aborts on some of its optimiser's output, and checks accesses against a
     * buffer's size, which must therefore be exact. */
    bool simulator;
    /* NVIDIA reports 256 items for every kernel, and refuses at launch a group that really is too large. */
    bool understates_group_limit;
    /* NVIDIA's waits keep a core busy, so polling for long costs nothing more. */
    bool spins_while_waiting;
    /* PoCL's CPU devices; see widening.h. */
    bool aborts_on_wider_grids;
    /* PoCL's CPU device works on a host pointer however it is aligned, so sharing costs nothing. Checked
     * when the device is opened. */
    bool never_copies_shared_memory;
} Quirks;

/* A byte whose moving shows that the device is there. */
typedef struct Pulse {
    cl_mem buffer;             /* NULL on a device that is never asked */
    uint8_t byte;              /* here, so that it outlives an abandoned call */
    atomic_bool may_be_queued; /* nobody has waited for one that was sent */
} Pulse;

struct DeviceState {
    const ClApi *api;
    cl_platform_id platform;
    cl_device_id id;
    Quirks quirks;
    unsigned user; /* see discovery_set_user */
    Patience patience;
    Backlog backlog;
    Quarantine quarantine;
    OsMutex turn;
    /* These are set by the first build, so whoever has a Program may read them. */
    cl_context context;
    cl_command_queue service_queue; /* for mapping and unmapping outside a launch */
    Pulse pulse;
    atomic_bool is_open; /* device_require_context has seen them */
    ProgramCache programs;
    LanePool lanes;
    RingPool rings;
    BufferPool buffers;
};

void device_state_init(DeviceState *state, const ClApi *api, cl_platform_id platform, cl_device_id id);

/* Creates the context unless there is one. Runs under the signal guard. */
MUST_CHECK Status device_open(const Device *device, Error *err);

/* Releases the context and everything in it. False if the device is in quarantine, and so still in use. */
bool device_close(const Device *device);

/* Around OpenCL calls, for a driver that takes one thread at a time. Turns do not nest. */
void device_begin_turn(const Device *device);
void device_end_turn(const Device *device);

/* STATUS_OK for CL_SUCCESS, else the failure of that call on this device. */
MUST_CHECK Status device_check(const Device *device, cl_int code, const char *call, Error *err);

/* The same for a call that returns an object. */
MUST_CHECK Status device_check_made(const Device *device, bool made, cl_int code, const char *call,
                                    Error *err);

/* Calls an OpenCL function that returns a code, with no deadline, and yields a Status. */
#define CL_CALL(device, err, function, ...) \
    device_check(device, (device)->state->api->function(__VA_ARGS__), "cl" #function, err)

/* For releasing and draining, where a failure leaves nothing to be done. */
#define CL_CLEAN_UP(device, function, ...) ((void)(device)->state->api->function(__VA_ARGS__))

#endif
