/* A cl_kernel holds its arguments, so each running launch of a program needs its own. Thread-safe. */
#ifndef MERAPI_RUNTIME_KERNEL_POOL_H
#define MERAPI_RUNTIME_KERNEL_POOL_H

#include "runtime/buffer_pool.h"
#include "runtime/pace.h"

typedef struct Kernel Kernel;

typedef struct KernelPool {
    OsMutex mutex;
    Kernel *idle;
} KernelPool;

typedef struct KernelArg KernelArg;

struct Kernel {
    const Program *program;
    cl_kernel handle;
    KernelArg *args; /* as last set; NULL until one is */
    Paces paces;
    Kernel *next_idle;
};

MUST_CHECK Status kernel_take(Program *program, Kernel **kernel, Error *err);
void kernel_return(Program *program, Kernel *kernel);

/* These skip the driver if the argument has that value already. A value is at most as large as a SliceBounds.
 */
MUST_CHECK Status kernel_set_value(Kernel *kernel, cl_uint index, const void *value, size_t bytes,
                                   Error *err);
MUST_CHECK Status kernel_set_buffer(Kernel *kernel, cl_uint index, Buffer buffer, Error *err);
MUST_CHECK Status kernel_set_local(Kernel *kernel, cl_uint index, size_t bytes, Error *err);

/* No kernel may be lent. */
void kernel_pool_empty(Program *program);

#endif
