/* PoCL loads a kernel's code again for a grid wider than any before it, and aborts the process if the same
 * kernel is running at that moment. So there such a grid runs alone, and all others as they come. */
#ifndef MERAPI_RUNTIME_WIDENING_H
#define MERAPI_RUNTIME_WIDENING_H

#include "runtime/commands.h"

enum {
    MAX_GROUP_SHAPES = 16,
    MAX_RUNS_AT_ONCE = 64
};

typedef struct Widest {
    size_t group[3];
    size_t items; /* in any one dimension */
} Widest;

/* Of one Program. Starts zeroed, but for the mutex. */
typedef struct Widening {
    OsMutex mutex;
    Widest widest[MAX_GROUP_SHAPES];
    size_t shapes_seen;
    cl_event runs[MAX_RUNS_AT_ONCE]; /* that may not have ended, oldest first */
    size_t run_count;
    bool newest_is_wider;
} Widening;

/* As device_run. It waits only for kernels that are queued already, so arrays may be pinned. */
MUST_CHECK Status widening_run(Widening *widening, const Device *device, cl_command_queue queue,
                               cl_kernel kernel, const Grid *grid, cl_event *event, bool *may_run,
                               Error *err);

void widening_clear(Widening *widening, const Device *device);

#endif
