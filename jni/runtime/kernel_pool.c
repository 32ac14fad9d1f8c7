#include "runtime/kernel_pool.h"

#include "runtime/device.h"
#include "runtime/program_internal.h"

#include <stdlib.h>
#include <string.h>

/* All zero while unknown. A buffer is known by its serial, since a new one may get the handle of a released
 * one. */
struct KernelArg {
    uint64_t value_bytes;
    uint64_t local_bytes;
    uint64_t buffer_serial;
    uint8_t value[sizeof(SliceBounds)];
};

static Status out_of_memory(Error *err)
{
    return fail(err, STATUS_NO_MEMORY, "out of memory preparing a kernel");
}

static Status create(const Program *program, Kernel **kernel, Error *err)
{
    Kernel *made = calloc(1, sizeof *made);
    if (!made)
        return out_of_memory(err);
    made->program = program;
    Status status =
        device_create_kernel(program->device, program->handle, program->key.kernel_name, &made->handle, err);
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

static Status set(Kernel *kernel, cl_uint index, const KernelArg *wanted, size_t bytes, const void *value,
                  Error *err)
{
    if (!kernel->args)
        kernel->args = calloc(kernel->program->parameter_count, sizeof *kernel->args);
    if (!kernel->args)
        return out_of_memory(err);
    if (memcmp(&kernel->args[index], wanted, sizeof *wanted) == 0)
        return STATUS_OK;
    kernel->args[index] = (KernelArg){0};
    TRY(CL_CALL(kernel->program->device, err, SetKernelArg, kernel->handle, index, bytes, value));
    kernel->args[index] = *wanted;
    return STATUS_OK;
}

Status kernel_set_value(Kernel *kernel, cl_uint index, const void *value, size_t bytes, Error *err)
{
    KernelArg wanted = {.value_bytes = bytes};
    memcpy(wanted.value, value, bytes);
    return set(kernel, index, &wanted, bytes, value, err);
}

Status kernel_set_buffer(Kernel *kernel, cl_uint index, Buffer buffer, Error *err)
{
    return set(kernel, index, &(KernelArg){.buffer_serial = buffer.serial}, sizeof(cl_mem), &buffer.mem, err);
}

Status kernel_set_local(Kernel *kernel, cl_uint index, size_t bytes, Error *err)
{
    return set(kernel, index, &(KernelArg){.local_bytes = bytes}, bytes, NULL, err);
}

void kernel_pool_empty(Program *program)
{
    KernelPool *pool = &program->kernels;
    while (pool->idle) {
        Kernel *kernel = pool->idle;
        pool->idle = kernel->next_idle;
        release_kernel(program->device, kernel->handle);
        free(kernel->args);
        free(kernel);
    }
}
