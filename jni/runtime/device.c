#include "runtime/device.h"

#include "runtime/page_lock.h"

void device_state_init(DeviceState *state, const ClApi *api, cl_platform_id platform, cl_device_id id)
{
    *state = (DeviceState){
        .api = api,
        .platform = platform,
        .id = id,
        .turn = OS_MUTEX_INIT,
        .programs = {.mutex = OS_MUTEX_INIT, .building = OS_MUTEX_INIT},
        .lanes = {.mutex = OS_MUTEX_INIT, .returned = OS_CONDITION_INIT},
        .rings = {.mutex = OS_MUTEX_INIT},
        .buffers = {.mutex = OS_MUTEX_INIT},
    };
}

/* No specification promises it, so it is tried: twice, at an odd address, and with no mapping. */
static bool works_on_host_memory(const Device *device)
{
    cl_command_queue queue = device->state->service_queue;
    _Alignas(8) uint8_t memory[3] = {0};
    Error ignored = {0};
    cl_mem mem = NULL;
    bool works = device_create_buffer(device, CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR, 2, memory + 1, &mem,
                                      &ignored) == STATUS_OK;
    for (uint8_t value = 1; works && value <= 2; value++) {
        memory[1] = value;
        works = CL_CALL(device, &ignored, EnqueueCopyBuffer, queue, mem, mem, 0, 1, 1, 0, NULL, NULL) ==
                    STATUS_OK &&
                CL_CALL(device, &ignored, Finish, queue) == STATUS_OK && memory[2] == value;
    }
    if (mem)
        CL_CLEAN_UP(device, ReleaseMemObject, mem);
    error_clear(&ignored);
    return works;
}

Status device_open(const Device *device, Error *err)
{
    DeviceState *state = device->state;
    if (!state->context) {
        const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM,
                                                    (cl_context_properties)state->platform, 0};
        cl_int code = CL_SUCCESS;
        cl_context context = state->api->CreateContext(properties, 1, &state->id, NULL, NULL, &code);
        TRY(device_check_made(device, context != NULL, code, "clCreateContext", err));
        state->context = context;
    }
    if (state->service_queue)
        return STATUS_OK;
    TRY(device_create_queue(device, &state->service_queue, err));
    if (state->quirks.never_copies_shared_memory)
        state->quirks.never_copies_shared_memory = works_on_host_memory(device);
    return STATUS_OK;
}

void device_close(const Device *device)
{
    DeviceState *state = device->state;
    page_lock_forget_device(device);
    lane_pool_empty(device);
    ring_pool_empty(device);
    buffer_pool_empty(device);
    program_cache_empty(&state->programs);
    if (state->service_queue)
        CL_CLEAN_UP(device, ReleaseCommandQueue, state->service_queue);
    if (state->context)
        CL_CLEAN_UP(device, ReleaseContext, state->context);
}

void device_begin_turn(const Device *device)
{
    if (device->state->quirks.simulator)
        os_lock(&device->state->turn);
}

void device_end_turn(const Device *device)
{
    if (device->state->quirks.simulator)
        os_unlock(&device->state->turn);
}

Status device_check(const Device *device, cl_int code, const char *call, Error *err)
{
    return device_check_made(device, true, code, call, err);
}

Status device_check_made(const Device *device, bool made, cl_int code, const char *call, Error *err)
{
    if (made && code == CL_SUCCESS)
        return STATUS_OK;
    fail_cl(err, code, call, device->name);
    return STATUS_DEVICE;
}

Status device_create_queue(const Device *device, cl_command_queue *queue, Error *err)
{
    const DeviceState *state = device->state;
    cl_int code = CL_SUCCESS;
    cl_command_queue made = state->api->CreateCommandQueue(state->context, state->id, 0, &code);
    TRY(device_check_made(device, made != NULL, code, "clCreateCommandQueue", err));
    *queue = made;
    return STATUS_OK;
}

Status device_create_buffer(const Device *device, cl_mem_flags flags, size_t bytes, uint8_t *host,
                            cl_mem *mem, Error *err)
{
    cl_int code = CL_SUCCESS;
    cl_mem made = device->state->api->CreateBuffer(device->state->context, flags, bytes, host, &code);
    if (device_check_made(device, made != NULL, code, "clCreateBuffer", err) != STATUS_OK)
        return fail(err, STATUS_DEVICE, "%s (%zu bytes were asked for)", error_message(err), bytes);
    *mem = made;
    return STATUS_OK;
}

Status device_submit(const Device *device, cl_command_queue queue, cl_event newest, Error *err)
{
    return newest ? CL_CALL(device, err, Flush, queue) : CL_CALL(device, err, Finish, queue);
}

Status device_poll(const Device *device, cl_event event, bool *ended, Error *err)
{
    cl_int state = CL_QUEUED;
    TRY(CL_CALL(device, err, GetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state,
                NULL));
    *ended = state == CL_COMPLETE;
    return state < 0 ? device_check(device, state, "a queued command", err) : STATUS_OK;
}

void device_release_event(const Device *device, cl_event *event)
{
    if (*event)
        CL_CLEAN_UP(device, ReleaseEvent, *event);
    *event = NULL;
}

Status device_map(const Device *device, cl_command_queue queue, cl_mem mem, cl_map_flags flags, size_t bytes,
                  uint8_t **mapped, Error *err)
{
    cl_int code = CL_SUCCESS;
    uint8_t *made =
        device->state->api->EnqueueMapBuffer(queue, mem, CL_TRUE, flags, 0, bytes, 0, NULL, NULL, &code);
    TRY(device_check_made(device, made != NULL, code, "clEnqueueMapBuffer", err));
    *mapped = made;
    return STATUS_OK;
}
