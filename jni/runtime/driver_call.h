/* One call that may block on a device. It holds its own arguments, so that it can outlive its caller. */
#ifndef MERAPI_RUNTIME_DRIVER_CALL_H
#define MERAPI_RUNTIME_DRIVER_CALL_H

#include "runtime/cl_api.h"
#include "runtime/discovery.h"

/* Where a call has a deadline; see deadline.h. */
typedef enum CallKind {
    CALL_PLAIN,   /* on a strict device */
    CALL_BOUNDED, /* also on a GPU: nothing of the host's is lent to the driver */
    CALL_LENT,    /* the host's memory is lent, so on a GPU it is left only once the device is gone */
    CALL_BUILD,   /* on a strict device, and a long one */
    CALL_PING,    /* asks whether a server is there, so no kernel excuses it */
    CALL_PULSE    /* asks the device itself, so a kernel may hold it up; a server's build does not */
} CallKind;

typedef struct Grid {
    cl_uint dimensions;
    size_t global[3];
    size_t group[3];
} Grid;

typedef struct DriverCall DriverCall;
struct DriverCall {
    const Device *device;
    const char *name;
    void (*perform)(DriverCall *call); /* sets code, and what the call makes */
    void (*undo)(DriverCall *call);    /* releases what it made too late; may be NULL */
    CallKind kind;
    bool waits;        /* its success says that commands have ended */
    bool is_abandoned; /* so it may still happen */
    cl_int code;

    cl_context context;
    cl_command_queue queue;
    cl_program program;
    cl_kernel kernel;
    cl_event event;
    cl_mem mem;
    cl_mem source;
    size_t source_offset;
    cl_bitfield flags;
    bool wants_event;
    size_t offset;
    size_t bytes;
    uint8_t *host;
    const char *text; /* an errand takes a copy */
    Grid grid;
};

#endif
