#include "runtime/kernel_pool.h"

#include "runtime/device.h"
#include "runtime/program_internal.h"

#include <stdlib.h>

static Status create(const Program *program, Kernel **kernel, Error *err)
{
    Kernel *made = calloc(1, sizeof *made);
    if (!made)
        return fail(err, STATUS_NO_MEMORY, "out of memory making a kernel");
    cl_int code = CL_SUCCESS;
    made->handle =
        program->device->state->api->CreateKernel(program->handle, program->key.kernel_name, &code);
    Status status = device_check_made(program->device, made->handle != NULL, code, "clCreateKernel", err);
    if (status == STATUS_OK)
        *kernel = made;
    else
        free(made);
    return status;
}

Status kernel_take(Program *program, Kernel **kernel, Error *err)
{
    KernelPool *pool = &program->kernels;
    Status status = STATUS_OK;
    os_lock(&pool->mutex);
    if (pool->idle) {
        *kernel = pool->idle;
        pool->idle = pool->idle->next_idle;
    } else {
        status = create(program, kernel, err);
    }
    os_unlock(&pool->mutex);
    return status;
}

void kernel_return(Program *program, Kernel *kernel)
{
    KernelPool *pool = &program->kernels;
    os_lock(&pool->mutex);
    kernel->next_idle = pool->idle;
    pool->idle = kernel;
    os_unlock(&pool->mutex);
}

void kernel_pool_empty(Program *program)
{
    KernelPool *pool = &program->kernels;
    while (pool->idle) {
        Kernel *kernel = pool->idle;
        pool->idle = kernel->next_idle;
        CL_CLEAN_UP(program->device, ReleaseKernel, kernel->handle);
        free(kernel);
    }
}
