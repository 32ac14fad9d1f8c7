#include "runtime/device.h"

#include "runtime/page_lock.h"

void device_state_init(DeviceState *state, const ClApi *api, cl_platform_id platform, cl_device_id id)
{
    *state = (DeviceState){
        .api = api,
        .platform = platform,
        .id = id,
        .patience = DEFAULT_PATIENCE,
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
        works = device_copy(device, mem, 0, (BufferPart){queue, mem, 1, 1}, &ignored) == STATUS_OK;
        drain_queue(device, queue, true);
        works = works && memory[2] == value;
    }
    release_buffer(device, mem);
    error_clear(&ignored);
    return works;
}

Status device_open(const Device *device, Error *err)
{
    DeviceState *state = device->state;
    if (!state->context)
        TRY(device_create_context(device, &state->context, err));
    if (!state->service_queue) {
        TRY(device_create_queue(device, &state->service_queue, err));
        if (state->quirks.never_copies_shared_memory)
            state->quirks.never_copies_shared_memory =
                !deadline_is_strict(device) && works_on_host_memory(device);
    }
    return deadline_takes_pulses(device) ? device_prepare_pulse(device, err) : STATUS_OK;
}

bool device_close(const Device *device)
{
    DeviceState *state = device->state;
    Error ignored = {0};
    bool answers = quarantine_check(device, &ignored) == STATUS_OK;
    error_clear(&ignored);
    page_lock_forget_device(device);
    lane_pool_empty(device);
    ring_pool_empty(device);
    buffer_pool_empty(device);
    program_cache_empty(&state->programs);
    cl_mem pulse = state->pulse.buffer;
    state->pulse.buffer = NULL;
    if (atomic_exchange(&state->pulse.may_be_queued, false))
        drain_queue(device, state->service_queue, false);
    release_buffer(device, pulse);
    release_queue(device, state->service_queue);
    cl_context context = state->context;
    state->context = NULL; /* so that a slow release is not met with a ping */
    release_context(device, context);
    return answers && !quarantine_is_on(device);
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
