#include "runtime/commands.h"

#include "runtime/device.h"
#include "runtime/signal_guard.h"
#include "runtime/trace/journal.h"

enum {
    /* Most waits end sooner, and so need no other thread. */
    POLLING_NS = 2 * 1000 * 1000,
    /* Beside a wait this long, waking a thread is nothing. */
    FREE_POLLING_NS = 50 * 1000 * 1000,
    /* Giving way takes long enough to show in a small launch. */
    POLLING_WITHOUT_YIELD_NS = 50 * 1000
};

#define API(call) ((call)->device->state->api)
#define CALL_OF(function, ...) ((DriverCall){.device = device, .name = "cl" #function, __VA_ARGS__})
#define PART(part) .queue = (part).queue, .mem = (part).mem, .offset = (part).offset, .bytes = (part).bytes

static Status require_made(const DriverCall *call, bool made, Error *err)
{
    return device_check_made(call->device, made, CL_SUCCESS, call->name, err);
}

static void create_context(DriverCall *call)
{
    const DeviceState *state = call->device->state;
    const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM, (cl_context_properties)state->platform,
                                                0};
    call->context = state->api->CreateContext(properties, 1, &state->id, NULL, NULL, &call->code);
}

Status device_create_context(const Device *device, cl_context *context, Error *err)
{
    DriverCall call =
        CALL_OF(CreateContext, .perform = create_context, .undo = release_context_of, .kind = CALL_BOUNDED);
    TRY(deadline_call(&call, err));
    *context = call.context;
    return require_made(&call, call.context != NULL, err);
}

static void create_queue(DriverCall *call)
{
    const DeviceState *state = call->device->state;
    cl_command_queue_properties properties = call->device->is_remote ? CL_QUEUE_PROFILING_ENABLE : 0;
    call->queue = state->api->CreateCommandQueue(state->context, state->id, properties, &call->code);
}

Status device_create_queue(const Device *device, cl_command_queue *queue, Error *err)
{
    DriverCall call =
        CALL_OF(CreateCommandQueue, .perform = create_queue, .undo = release_queue_of, .kind = CALL_BOUNDED);
    TRY(deadline_call(&call, err));
    *queue = call.queue;
    return require_made(&call, call.queue != NULL, err);
}

static void create_and_release_queue(DriverCall *call)
{
    create_queue(call);
    release_queue_of(call);
}

void device_ping(const Device *device)
{
    if (!device->state->context)
        return;
    Error ignored = {0}; /* a refusal is an answer too */
    DriverCall call = CALL_OF(CreateCommandQueue, .perform = create_and_release_queue, .kind = CALL_PING);
    if (deadline_call(&call, &ignored) != STATUS_OK)
        error_clear(&ignored);
}

static void create_buffer(DriverCall *call)
{
    call->mem = API(call)->CreateBuffer(call->device->state->context, call->flags, call->bytes, call->host,
                                        &call->code);
}

Status device_create_buffer(const Device *device, cl_mem_flags flags, size_t bytes, uint8_t *host,
                            cl_mem *mem, Error *err)
{
    DriverCall call = CALL_OF(CreateBuffer, .perform = create_buffer, .undo = release_buffer_of,
                              .flags = flags, .bytes = bytes, .host = host);
    if (deadline_call(&call, err) != STATUS_OK || require_made(&call, call.mem != NULL, err) != STATUS_OK)
        return fail(err, STATUS_DEVICE, "%s (%zu bytes were asked for)", error_message(err), bytes);
    *mem = call.mem;
    return STATUS_OK;
}

static void create_kernel(DriverCall *call)
{
    call->kernel = API(call)->CreateKernel(call->program, call->text, &call->code);
}

Status device_create_kernel(const Device *device, cl_program program, const char *name, cl_kernel *kernel,
                            Error *err)
{
    DriverCall call = CALL_OF(CreateKernel, .perform = create_kernel, .undo = release_kernel_of,
                              .program = program, .text = name);
    TRY(deadline_call(&call, err));
    *kernel = call.kernel;
    return require_made(&call, call.kernel != NULL, err);
}

static void build_here(void *argument)
{
    DriverCall *call = argument;
    call->code = API(call)->BuildProgram(call->program, 1, &call->device->state->id, call->text, NULL, NULL);
}

/* The caller's thread has the compiler's stack, but an errand's has not. */
static void build(DriverCall *call)
{
    Error ignored = {0};
    if (!deadline_applies(call->device, CALL_BUILD))
        build_here(call);
    else if (os_run_on_new_stack(COMPILER_STACK_BYTES, build_here, call, &ignored) != STATUS_OK)
        call->code = CL_OUT_OF_HOST_MEMORY;
    error_clear(&ignored);
}

static cl_event *event_of(DriverCall *call)
{
    return call->wants_event ? &call->event : NULL;
}

static Status enqueue(DriverCall *call, cl_event *event, Error *err)
{
    call->wants_event = event != NULL;
    call->undo = release_event_of;
    TRY(deadline_call(call, err));
    if (event)
        *event = call->event;
    return STATUS_OK;
}

static void write_buffer(DriverCall *call)
{
    call->code = API(call)->EnqueueWriteBuffer(call->queue, call->mem, call->waits, call->offset, call->bytes,
                                               call->host, 0, NULL, event_of(call));
}

static void read_buffer(DriverCall *call)
{
    call->code = API(call)->EnqueueReadBuffer(call->queue, call->mem, call->waits, call->offset, call->bytes,
                                              call->host, 0, NULL, event_of(call));
}

static DriverCall pulse_call(const Device *device, CallKind kind, cl_mem buffer)
{
    DeviceState *state = device->state;
    BufferPart part = {state->service_queue, buffer, 0, sizeof state->pulse.byte};
    return CALL_OF(EnqueueReadBuffer, .perform = read_buffer, .kind = kind, .waits = true, PART(part),
                   .host = &state->pulse.byte);
}

static Status write_pulse(const Device *device, CallKind kind, cl_mem buffer, Error *err)
{
    DriverCall call = pulse_call(device, kind, buffer);
    call.name = "clEnqueueWriteBuffer";
    call.perform = write_buffer;
    return deadline_call(&call, err);
}

Status device_prepare_pulse(const Device *device, Error *err)
{
    Pulse *pulse = &device->state->pulse;
    if (pulse->buffer)
        return STATUS_OK;
    cl_mem buffer = NULL;
    TRY(device_create_buffer(device, CL_MEM_READ_WRITE, sizeof pulse->byte, NULL, &buffer, err));
    Status status = write_pulse(device, CALL_BOUNDED, buffer, err);
    if (status == STATUS_OK)
        pulse->buffer = buffer;
    else
        release_buffer(device, buffer);
    return status;
}

/* While pocld builds it makes no object, but it still writes to a buffer that has been used. */
void device_take_pulse(const Device *device)
{
    Error ignored = {0}; /* a refusal is an answer too */
    cl_mem buffer = device->state->pulse.buffer;
    if (buffer && write_pulse(device, CALL_PULSE, buffer, &ignored) != STATUS_OK)
        error_clear(&ignored);
}

/* These read, because a local driver may take a write without asking its device. */
Status device_require_pulse(const Device *device, Error *err)
{
    DriverCall call = pulse_call(device, CALL_BOUNDED, device->state->pulse.buffer);
    return call.mem ? deadline_call(&call, err) : STATUS_OK;
}

static void read_and_flush(DriverCall *call)
{
    read_buffer(call);
    if (call->code == CL_SUCCESS)
        CL_CLEAN_UP(call->device, Flush, call->queue); /* if that fails, the pulse goes unanswered */
}

Status device_send_pulse(const Device *device, cl_event *event, Error *err)
{
    DriverCall call = pulse_call(device, CALL_PULSE, device->state->pulse.buffer);
    call.perform = read_and_flush;
    call.waits = false;
    device->state->pulse.may_be_queued = true;
    return call.mem ? enqueue(&call, event, err) : STATUS_OK;
}

Status device_build(const Device *device, cl_program program, const char *options, cl_int *code, Error *err)
{
    /* Beside a kernel no pulse is taken, and the build has only its own long deadline. */
    if (device->is_remote && deadline_is_strict(device) && deadline_has_kernels(device))
        device_ping(device);
    DriverCall call =
        CALL_OF(BuildProgram, .perform = build, .kind = CALL_BUILD, .program = program, .text = options);
    Status status = deadline_call(&call, err);
    *code = call.code;
    return status;
}

Status device_write(const Device *device, BufferPart part, uint8_t *host, cl_event *event, Error *err)
{
    return enqueue(&CALL_OF(EnqueueWriteBuffer, .perform = write_buffer, PART(part), .host = host), event,
                   err);
}

Status device_read(const Device *device, BufferPart part, uint8_t *host, cl_event *event, Error *err)
{
    return enqueue(&CALL_OF(EnqueueReadBuffer, .perform = read_buffer, PART(part), .host = host), event, err);
}

static void copy_buffer(DriverCall *call)
{
    call->code = API(call)->EnqueueCopyBuffer(call->queue, call->source, call->mem, call->source_offset,
                                              call->offset, call->bytes, 0, NULL, NULL);
}

Status device_copy(const Device *device, cl_mem source, size_t source_offset, BufferPart part, Error *err)
{
    return enqueue(&CALL_OF(EnqueueCopyBuffer, .perform = copy_buffer, PART(part), .source = source,
                            .source_offset = source_offset),
                   NULL, err);
}

static void run_kernel(DriverCall *call)
{
    const Grid *grid = &call->grid;
    call->code = API(call)->EnqueueNDRangeKernel(call->queue, call->kernel, grid->dimensions, NULL,
                                                 grid->global, grid->group, 0, NULL, event_of(call));
}

Status device_run(const Device *device, cl_command_queue queue, cl_kernel kernel, const Grid *grid,
                  cl_event *event, bool *may_run, Error *err)
{
    DriverCall call =
        CALL_OF(EnqueueNDRangeKernel, .perform = run_kernel, .queue = queue, .kernel = kernel, .grid = *grid);
    Status status = enqueue(&call, event, err);
    *may_run = status == STATUS_OK || call.is_abandoned;
    return status;
}

static void flush(DriverCall *call)
{
    call->code = API(call)->Flush(call->queue);
}

Status device_submit(const Device *device, cl_command_queue queue, cl_event newest, Error *err)
{
    return newest ? deadline_call(&CALL_OF(Flush, .perform = flush, .queue = queue), err)
                  : device_finish(device, CALL_PLAIN, queue, err);
}

Status device_poll(const Device *device, cl_event event, bool *ended, Error *err)
{
    cl_int state = CL_QUEUED;
    TRY(CL_CALL(device, err, GetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state,
                NULL));
    *ended = state == CL_COMPLETE;
    return state < 0 ? device_check(device, state, "a queued command", err) : STATUS_OK;
}

static Status wait_in(DriverCall *call, Error *err)
{
    call->waits = true;
    TRY(deadline_call(call, err));
    return deadline_confirm(call->device, call->name, err);
}

static void wait_for_event(DriverCall *call)
{
    call->code = API(call)->WaitForEvents(1, &call->event);
}

/* A thread can stop polling, but it cannot leave a wait. In a log of calls, polls would bury the others. */
static bool polls(const Device *device, CallKind kind)
{
    return deadline_applies(device, kind) && !deadline_is_strict(device) && !journal_wants(TOPIC_CALLS);
}

static Status poll_for_a_while(const Device *device, cl_event event, bool *ended, Error *err)
{
    uint64_t most_ns = device->state->quirks.spins_while_waiting ? FREE_POLLING_NS : POLLING_NS;
    uint64_t began = os_nanoseconds();
    for (uint64_t passed = 0; !*ended && passed < most_ns; passed = os_nanoseconds() - began) {
        if (passed > POLLING_WITHOUT_YIELD_NS)
            os_yield();
        TRY(device_poll(device, event, ended, err));
    }
    return STATUS_OK;
}

Status device_await(const Device *device, CallKind kind, cl_event event, Error *err)
{
    bool ended = false;
    if (polls(device, kind))
        TRY(poll_for_a_while(device, event, &ended, err));
    kind = ended ? CALL_PLAIN : kind; /* only a wait makes the command's results visible */
    return wait_in(&CALL_OF(WaitForEvents, .perform = wait_for_event, .kind = kind, .event = event), err);
}

/* pocld reports a kernel that its own driver has refused as complete, but with no times. */
Status device_confirm_run(const Device *device, cl_event event, Error *err)
{
    if (!device->is_remote || !event || !device->state->api->GetEventProfilingInfo)
        return STATUS_OK;
    cl_ulong queued = 0;
    cl_ulong ended = 0;
    TRY(device_await(device, CALL_PLAIN, event, err));
    TRY(CL_CALL(device, err, GetEventProfilingInfo, event, CL_PROFILING_COMMAND_QUEUED, sizeof queued,
                &queued, NULL));
    TRY(CL_CALL(device, err, GetEventProfilingInfo, event, CL_PROFILING_COMMAND_END, sizeof ended, &ended,
                NULL));
    if (ended != queued)
        return STATUS_OK;
    return fail(err, STATUS_DEVICE,
                "clEnqueueNDRangeKernel failed on %s: the server did not run the kernel, and only its own "
                "log says why",
                device->name);
}

static void finish(DriverCall *call)
{
    call->code = API(call)->Finish(call->queue);
}

/* Releases newest, which may be NULL. */
static Status finish_by_event(const Device *device, CallKind kind, cl_command_queue queue, cl_event newest,
                              Error *err)
{
    if (!newest)
        return wait_in(&CALL_OF(Finish, .perform = finish, .kind = kind, .queue = queue), err);
    Status status = device_submit(device, queue, newest, err);
    if (status == STATUS_OK)
        status = device_await(device, kind, newest, err);
    release_event(device, &newest);
    return status;
}

static void mark(DriverCall *call)
{
    call->code = API(call)->EnqueueMarker(call->queue, &call->event);
}

Status device_finish(const Device *device, CallKind kind, cl_command_queue queue, Error *err)
{
    cl_event marker = NULL;
    if (polls(device, kind))
        TRY(enqueue(&CALL_OF(EnqueueMarker, .perform = mark, .queue = queue), &marker, err));
    return finish_by_event(device, kind, queue, marker, err);
}

Status device_read_now(const Device *device, CallKind kind, BufferPart part, uint8_t *host, Error *err)
{
    if (!polls(device, kind))
        return wait_in(
            &CALL_OF(EnqueueReadBuffer, .perform = read_buffer, .kind = kind, PART(part), .host = host), err);
    cl_event read = NULL;
    TRY(device_read(device, part, host, &read, err));
    return finish_by_event(device, kind, part.queue, read, err);
}

static void map_buffer(DriverCall *call)
{
    call->host = API(call)->EnqueueMapBuffer(call->queue, call->mem, CL_TRUE, call->flags, call->offset,
                                             call->bytes, 0, NULL, NULL, &call->code);
}

Status device_map(const Device *device, CallKind kind, BufferPart part, cl_map_flags flags, uint8_t **mapped,
                  Error *err)
{
    DriverCall call = CALL_OF(EnqueueMapBuffer, .perform = map_buffer, .undo = release_mapping_of,
                              .kind = kind, .waits = true, PART(part), .flags = flags);
    TRY(deadline_call(&call, err));
    TRY(require_made(&call, call.host != NULL, err));
    Status status = deadline_confirm(device, call.name, err);
    if (status == STATUS_OK)
        *mapped = call.host;
    else
        release_mapping(device, part.queue, part.mem, call.host);
    return status;
}

static void unmap_buffer(DriverCall *call)
{
    call->code = API(call)->EnqueueUnmapMemObject(call->queue, call->mem, call->host, 0, NULL, NULL);
}

Status device_unmap(const Device *device, BufferPart part, uint8_t *mapped, Error *err)
{
    DriverCall call = CALL_OF(EnqueueUnmapMemObject, .perform = unmap_buffer, PART(part), .host = mapped);
    Status status = deadline_call(&call, err);
    if (status != STATUS_OK && !call.is_abandoned)
        release_mapping(device, part.queue, part.mem, mapped);
    return status;
}
