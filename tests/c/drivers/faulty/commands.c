/* Queues, buffers, commands and their events. */
#include "internal.h"

#include <stdlib.h>

enum {
    MAX_WAITS = 256
};

/* A command's queue and events, in PoCL's terms. */
typedef struct Command {
    Verdict verdict;
    cl_command_queue queue;
    cl_uint wait_count;
    cl_event waits[MAX_WAITS + 1];
    cl_event gate;
    cl_event done;
    cl_event *callers_done;
} Command;

static void unwrap_events(cl_uint count, const cl_event *events, cl_event *real_events)
{
    if (count > MAX_WAITS)
        abort();
    for (cl_uint i = 0; i < count; i++)
        real_events[i] = unwrap(KIND_EVENT, events[i]);
}

static bool begin(Command *command, Function function, cl_command_queue queue, cl_uint wait_count,
                  const cl_event *waits, cl_event *done)
{
    command->verdict = enter(function);
    if (!command->verdict.forwards)
        return false;
    command->queue = unwrap(KIND_QUEUE, queue);
    command->wait_count = wait_count;
    command->done = NULL;
    command->callers_done = command->verdict.code == CL_SUCCESS ? done : NULL;
    unwrap_events(wait_count, waits, command->waits);
    cl_context context = NULL;
    real->clGetCommandQueueInfo(command->queue, CL_QUEUE_CONTEXT, sizeof context, &context, NULL);
    command->gate = stall_gate(context, command->verdict);
    if (command->gate)
        command->waits[command->wait_count++] = command->gate;
    return true;
}

static cl_int end(const Command *command, cl_int code)
{
    if (command->gate)
        real->clReleaseEvent(command->gate);
    if (command->callers_done && code == CL_SUCCESS)
        *command->callers_done = wrap(KIND_EVENT, command->done, 0);
    return leave(command->verdict, code);
}

#define EVENT_PARAMETERS cl_uint wait_count, const cl_event *waits, cl_event *done
#define EVENTS_OF(command) \
    (command).wait_count, (command).wait_count ? (command).waits : NULL, \
        (command).callers_done ? &(command).done : NULL

/* The body of a function that takes queue and EVENT_PARAMETERS. */
#define ENQUEUE(function, ...) \
    Command command; \
    if (!begin(&command, CALL_##function, queue, wait_count, waits, done)) \
        return command.verdict.code; \
    return end(&command, real->function(command.queue, __VA_ARGS__, EVENTS_OF(command)))

static cl_command_queue create_queue(cl_context context, cl_device_id id, cl_ulong properties, cl_int *code)
{
    (void)id;
    if (!may_make(CALL_clCreateCommandQueue, code))
        return NULL;
    return wrap(KIND_QUEUE,
                real->clCreateCommandQueue(unwrap(KIND_CONTEXT, context), real_device, properties, code), 0);
}

static cl_int check_room(size_t size, size_t device_bytes)
{
    cl_ulong limit = current_offer().memory_bytes;
    if (limit && size > limit / 4)
        return CL_INVALID_BUFFER_SIZE;
    bool fits = !limit || (cl_ulong)count_objects("bytes") + device_bytes <= limit;
    return fits ? CL_SUCCESS : CL_MEM_OBJECT_ALLOCATION_FAILURE;
}

static cl_mem create_buffer(cl_context context, cl_mem_flags flags, size_t size, void *host, cl_int *code)
{
    if (!may_make(CALL_clCreateBuffer, code))
        return NULL;
    size_t device_bytes = flags & (CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR) ? 0 : size;
    cl_int room = check_room(size, device_bytes);
    if (code)
        *code = room;
    if (room != CL_SUCCESS)
        return NULL;
    return wrap(KIND_BUFFER, real->clCreateBuffer(unwrap(KIND_CONTEXT, context), flags, size, host, code),
                device_bytes);
}

static cl_mem create_sub_buffer(cl_mem mem, cl_mem_flags flags, cl_uint type, const void *region,
                                cl_int *code)
{
    if (!may_make(CALL_clCreateSubBuffer, code))
        return NULL;
    return wrap(KIND_BUFFER, real->clCreateSubBuffer(unwrap(KIND_BUFFER, mem), flags, type, region, code), 0);
}

static cl_int read_buffer(cl_command_queue queue, cl_mem mem, cl_bool blocks, size_t offset, size_t size,
                          void *to, EVENT_PARAMETERS)
{
    Command command;
    if (!begin(&command, CALL_clEnqueueReadBuffer, queue, wait_count, waits, done))
        return command.verdict.code;
    if (has_vanished())
        return end(&command, real->clEnqueueMarkerWithWaitList(command.queue, EVENTS_OF(command)));
    return end(&command, real->clEnqueueReadBuffer(command.queue, unwrap(KIND_BUFFER, mem), blocks, offset,
                                                   size, to, EVENTS_OF(command)));
}

static cl_int write_buffer(cl_command_queue queue, cl_mem mem, cl_bool blocks, size_t offset, size_t size,
                           const void *from, EVENT_PARAMETERS)
{
    ENQUEUE(clEnqueueWriteBuffer, unwrap(KIND_BUFFER, mem), blocks, offset, size, from);
}

static cl_int copy_buffer(cl_command_queue queue, cl_mem from, cl_mem to, size_t from_offset,
                          size_t to_offset, size_t size, EVENT_PARAMETERS)
{
    ENQUEUE(clEnqueueCopyBuffer, unwrap(KIND_BUFFER, from), unwrap(KIND_BUFFER, to), from_offset, to_offset,
            size);
}

static cl_int fill_buffer(cl_command_queue queue, cl_mem mem, const void *pattern, size_t pattern_size,
                          size_t offset, size_t size, EVENT_PARAMETERS)
{
    ENQUEUE(clEnqueueFillBuffer, unwrap(KIND_BUFFER, mem), pattern, pattern_size, offset, size);
}

static void *map_buffer(cl_command_queue queue, cl_mem mem, cl_bool blocks, cl_map_flags flags, size_t offset,
                        size_t size, EVENT_PARAMETERS, cl_int *code)
{
    Command command;
    void *mapped = NULL;
    cl_int result = CL_SUCCESS;
    if (begin(&command, CALL_clEnqueueMapBuffer, queue, wait_count, waits, done)) {
        if (command.verdict.code == CL_SUCCESS)
            mapped = real->clEnqueueMapBuffer(command.queue, unwrap(KIND_BUFFER, mem), blocks, flags, offset,
                                              size, EVENTS_OF(command), &result);
        end(&command, result);
    }
    if (code)
        *code = leave(command.verdict, result);
    return mapped;
}

static cl_int unmap_buffer(cl_command_queue queue, cl_mem mem, void *mapped, EVENT_PARAMETERS)
{
    ENQUEUE(clEnqueueUnmapMemObject, unwrap(KIND_BUFFER, mem), mapped);
}

static cl_int mark(cl_command_queue queue, EVENT_PARAMETERS)
{
    Command command;
    if (!begin(&command, CALL_clEnqueueMarkerWithWaitList, queue, wait_count, waits, done))
        return command.verdict.code;
    return end(&command, real->clEnqueueMarkerWithWaitList(command.queue, EVENTS_OF(command)));
}

static cl_int mark_all(cl_command_queue queue, cl_event *done)
{
    Command command;
    if (!begin(&command, CALL_clEnqueueMarker, queue, 0, NULL, done))
        return command.verdict.code;
    return end(&command, real->clEnqueueMarkerWithWaitList(command.queue, EVENTS_OF(command)));
}

static cl_int run_kernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const size_t *offset,
                         const size_t *global, const size_t *group, EVENT_PARAMETERS)
{
    size_t items = 1;
    for (cl_uint d = 0; group && d < dimensions; d++)
        items *= group[d];
    size_t limit = current_offer().group_items;
    if (limit && items > limit)
        return leave(enter(CALL_clEnqueueNDRangeKernel), CL_INVALID_WORK_GROUP_SIZE);
    ENQUEUE(clEnqueueNDRangeKernel, unwrap(KIND_KERNEL, kernel), dimensions, offset, global, group);
}

static cl_int wait_for_events(cl_uint count, const cl_event *events)
{
    cl_event real_events[MAX_WAITS];
    unwrap_events(count, events, real_events);
    FORWARD(clWaitForEvents, count, real_events);
}

static cl_int event_info(cl_event event, cl_uint property, size_t capacity, void *out, size_t *needed)
{
    FORWARD(clGetEventInfo, unwrap(KIND_EVENT, event), property, capacity, out, needed);
}

static cl_int event_times(cl_event event, cl_uint property, size_t capacity, void *out, size_t *needed)
{
    FORWARD(clGetEventProfilingInfo, unwrap(KIND_EVENT, event), property, capacity, out, needed);
}

static cl_int flush(cl_command_queue queue)
{
    FORWARD(clFlush, unwrap(KIND_QUEUE, queue));
}

static cl_int finish(cl_command_queue queue)
{
    FORWARD(clFinish, unwrap(KIND_QUEUE, queue));
}

void add_command_functions(void)
{
    dispatch.clCreateCommandQueue = create_queue;
    dispatch.clCreateBuffer = create_buffer;
    dispatch.clCreateSubBuffer = create_sub_buffer;
    dispatch.clEnqueueReadBuffer = read_buffer;
    dispatch.clEnqueueWriteBuffer = write_buffer;
    dispatch.clEnqueueCopyBuffer = copy_buffer;
    dispatch.clEnqueueFillBuffer = fill_buffer;
    dispatch.clEnqueueMapBuffer = map_buffer;
    dispatch.clEnqueueUnmapMemObject = unmap_buffer;
    dispatch.clEnqueueMarker = mark_all;
    dispatch.clEnqueueMarkerWithWaitList = mark;
    dispatch.clEnqueueNDRangeKernel = run_kernel;
    dispatch.clWaitForEvents = wait_for_events;
    dispatch.clGetEventInfo = event_info;
    dispatch.clGetEventProfilingInfo = event_times;
    dispatch.clFlush = flush;
    dispatch.clFinish = finish;
}
