/* A driver with no hardware behind it. Tests find the variable mock_driver in its library and steer it.
 * Whatever the source says, its kernel takes (buffer, uint count) and adds 1 to count uints. One that is
 * called increment also takes a fault record, and one that is called blend is that of mock_blend.h. */
#ifndef MERAPI_TESTS_MOCK_DRIVER_H
#define MERAPI_TESTS_MOCK_DRIVER_H

#include "runtime/cl_api.h"

enum {
    MOCK_MAX_PLATFORMS = 3,
    MOCK_MAX_DEVICES = 4,
    MOCK_MEMORY_BYTES = 256 * 1024 * 1024,
    MOCK_MAX_BUFFER_BYTES = 64 * 1024 * 1024,
    MOCK_LOCAL_BYTES = 32 * 1024,
    MOCK_DEVICE_GROUP_ITEMS = 1024,
    MOCK_KERNEL_GROUP_ITEMS = 512
};

typedef struct MockDevice {
    const char *name; /* NULL ends the list */
    size_t platform;
    cl_device_type type;
    const char *version; /* NULL: OpenCL 1.2 */
    bool unified;
    cl_uint compute_units;
} MockDevice;

typedef struct MockSetup {
    size_t platform_count;
    MockDevice devices[MOCK_MAX_DEVICES];
    bool takes_signals;    /* replaces handlers in each call in which real drivers do */
    unsigned failing_call; /* the call that brings calls to this fails; 0 for none */
} MockSetup;

typedef struct MockDriver {
    MockSetup setup;
    unsigned calls; /* those that can fail; releases cannot */
    const char *failed_function;
    int live_objects;
    unsigned builds;
    unsigned binaries_loaded;
    unsigned kernel_runs;
    unsigned writes;
    unsigned reads;
    unsigned polls;              /* among the calls; how many depends on the timing */
    size_t bytes_beside_kernels; /* under way while some kernel had not ended */
    size_t device_bytes;
    size_t most_device_bytes;
    const int *pins; /* a test's count of them, for the next two; may be NULL */
    unsigned kernels_awaited_with_pin;
    unsigned moves_without_pin;          /* of locked pages */
    void (*before_kernel)(size_t items); /* may be NULL */
    unsigned page_locks_made;
    unsigned overlapping_page_locks;
    /* From now on, transfers at addresses that are locked at this moment use the pages as they are now. */
    void (*detach_locked_pages)(void);
} MockDriver;

#endif
