#include "runtime/releases.h"

#include "runtime/device.h"

#include <stdlib.h>

enum {
    /* A call that failed may have done nothing. One that keeps failing is on a device that is gone. */
    ATTEMPTS = 3
};

static void drain(DriverCall *call)
{
    for (int i = 0; i < ATTEMPTS && call->device->state->api->Finish(call->queue) != CL_SUCCESS; i++)
        continue;
}

void drain_queue(const Device *device, cl_command_queue queue, bool memory_is_lent)
{
    deadline_clean_up(&(DriverCall){.device = device,
                                    .name = "clFinish",
                                    .perform = drain,
                                    .kind = memory_is_lent ? CALL_LENT : CALL_BOUNDED,
                                    .waits = true,
                                    .queue = queue});
}

void release_mapping_of(DriverCall *call)
{
    const ClApi *api = call->device->state->api;
    for (int i = 0; call->host && i < ATTEMPTS; i++)
        if (api->EnqueueUnmapMemObject(call->queue, call->mem, call->host, 0, NULL, NULL) == CL_SUCCESS)
            break;
    drain(call);
}

void release_mapping(const Device *device, cl_command_queue queue, cl_mem mem, uint8_t *mapped)
{
    if (mapped)
        deadline_clean_up(&(DriverCall){.device = device,
                                        .name = "clEnqueueUnmapMemObject",
                                        .perform = release_mapping_of,
                                        .kind = CALL_BOUNDED,
                                        .waits = true,
                                        .queue = queue,
                                        .mem = mem,
                                        .host = mapped});
}

static void free_host_memory(DriverCall *call)
{
    free(call->host);
}

void release_host_memory(const Device *device, uint8_t *memory)
{
    if (memory &&
        !quarantine_defer(&(DriverCall){.device = device, .perform = free_host_memory, .host = memory}))
        free(memory);
}

#define DEFINE_RELEASE(linkage, noun, Function, member) \
    linkage void release_##noun##_of(DriverCall *call) \
    { \
        if (call->member) \
            CL_CLEAN_UP(call->device, Function, call->member); \
    }

DEFINE_RELEASE(extern, event, ReleaseEvent, event)
DEFINE_RELEASE(extern, buffer, ReleaseMemObject, mem)
DEFINE_RELEASE(extern, kernel, ReleaseKernel, kernel)
DEFINE_RELEASE(static, program, ReleaseProgram, program)
DEFINE_RELEASE(extern, queue, ReleaseCommandQueue, queue)
DEFINE_RELEASE(extern, context, ReleaseContext, context)

#define RELEASE(noun, Function, member, handle) \
    if (handle) \
    deadline_clean_up(&(DriverCall){ \
        .device = device, .name = "cl" #Function, .perform = release_##noun##_of, .member = (handle)})

void release_event(const Device *device, cl_event *event)
{
    RELEASE(event, ReleaseEvent, event, *event);
    *event = NULL;
}

void release_buffer(const Device *device, cl_mem mem)
{
    RELEASE(buffer, ReleaseMemObject, mem, mem);
}

void release_kernel(const Device *device, cl_kernel kernel)
{
    RELEASE(kernel, ReleaseKernel, kernel, kernel);
}

void release_program(const Device *device, cl_program program)
{
    RELEASE(program, ReleaseProgram, program, program);
}

void release_queue(const Device *device, cl_command_queue queue)
{
    RELEASE(queue, ReleaseCommandQueue, queue, queue);
}

void release_context(const Device *device, cl_context context)
{
    RELEASE(context, ReleaseContext, context, context);
}
