/* A cl_kernel holds its arguments, so each running launch of a program needs its own. Thread-safe. */
#ifndef MERAPI_RUNTIME_KERNEL_POOL_H
#define MERAPI_RUNTIME_KERNEL_POOL_H

#include "runtime/cl_api.h"
#include "runtime/program.h"

typedef struct Kernel Kernel;

typedef struct KernelPool {
    OsMutex mutex;
    Kernel *idle;
} KernelPool;

struct Kernel {
    cl_kernel handle;
    Kernel *next_idle;
};

MUST_CHECK Status kernel_take(Program *program, Kernel **kernel, Error *err);
void kernel_return(Program *program, Kernel *kernel);

/* No kernel may be lent. */
void kernel_pool_empty(Program *program);

#endif
