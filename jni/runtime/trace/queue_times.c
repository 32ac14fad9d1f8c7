#include "runtime/trace/queue_times.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    NAME_BYTES = 128
};

typedef struct Command Command;
struct Command {
    Command *next;
    cl_event event; /* a reference of its own */
    Author author;
    Happening happening; /* start_ns is when it was queued */
    char name[NAME_BYTES];
    bool is_marker; /* which only shows that the others have ended */
};

/* Queues run in order, so the end of a command is that of all before it. */
typedef struct Queue Queue;
struct Queue {
    Queue *next;
    cl_command_queue handle;
    int64_t number;
    uint64_t last_end_ns;
    Command *oldest;
    Command **end;
};

/* A command between the call that queues it and its return. */
typedef struct Order {
    const ClApi *api;
    cl_command_queue queue;
    const char *verb;
    Happening happening;
    cl_event *callers_event;
    cl_event event;
    bool is_marker;
} Order;

static OsMutex lock = OS_MUTEX_INIT;
static Queue *queues;
static int64_t queue_count;
static _Thread_local const char *next_array;
static _Thread_local Happening next_kernel;

void queue_times_name_array(const char *array)
{
    next_array = array;
}

void queue_times_name_slice(uint32_t slice, uint32_t slice_count, int32_t pass)
{
    next_kernel = (Happening){.values = {slice, slice_count, (uint64_t)pass}};
}

void queue_times_hand_over(NextCommand *next)
{
    (void)snprintf(next->array, sizeof next->array, "%s", next_array ? next_array : ""); /* it may be cut */
    next->kernel = next_kernel;
    next_array = NULL;
}

void queue_times_take_over(const NextCommand *next)
{
    next_array = *next->array ? next->array : NULL;
    next_kernel = next->kernel;
}

/* Needs the lock. Points to NULL if there is none. */
static Queue **link_to(cl_command_queue handle)
{
    Queue **link = &queues;
    while (*link && (*link)->handle != handle)
        link = &(*link)->next;
    return link;
}

/* The device has a clock of its own, on which the moment of queuing is known too. */
static bool read_times(const ClApi *api, Command *command)
{
    static const cl_profiling_info queries[] = {CL_PROFILING_COMMAND_QUEUED, CL_PROFILING_COMMAND_START,
                                                CL_PROFILING_COMMAND_END};
    cl_ulong at[COUNT_OF(queries)] = {0};
    for (size_t i = 0; i < COUNT_OF(queries); i++)
        if (api->GetEventProfilingInfo(command->event, queries[i], sizeof at[i], &at[i], NULL) != CL_SUCCESS)
            return false;
    Happening *happening = &command->happening;
    uint64_t elapsed = os_nanoseconds() - happening->start_ns;
    uint64_t lasted = at[2] > at[1] ? at[2] - at[1] : 0;
    uint64_t waited = at[1] > at[0] ? at[1] - at[0] : 0;
    lasted = lasted < elapsed ? lasted : elapsed;
    happening->start_ns += waited < elapsed - lasted ? waited : elapsed - lasted;
    happening->end_ns = happening->start_ns + lasted;
    return true;
}

/* The two clocks are matched only roughly, and a viewer drops what overlaps on one track. */
static void keep_in_order(cl_command_queue handle, Happening *happening)
{
    os_lock(&lock);
    Queue *queue = *link_to(handle);
    if (queue) {
        if (happening->start_ns < queue->last_end_ns)
            happening->start_ns = queue->last_end_ns;
        if (happening->end_ns < happening->start_ns)
            happening->end_ns = happening->start_ns;
        queue->last_end_ns = happening->end_ns;
    }
    os_unlock(&lock);
}

/* Frees the list. A command that failed has no times. */
static void write_ended(const ClApi *api, cl_command_queue handle, Command *ended)
{
    while (ended) {
        Command *command = ended;
        ended = command->next;
        if (!command->is_marker && read_times(api, command)) {
            keep_in_order(handle, &command->happening);
            journal_write(&command->author, command->happening, command->name);
        }
        (void)api->ReleaseEvent(command->event); /* nothing is left to do if it fails */
        free(command);
    }
}

/* Needs the lock. */
static Command *detach_before(Queue *queue, Command **link)
{
    Command *rest = *link;
    *link = NULL;
    Command *ended = queue->oldest;
    queue->oldest = rest;
    if (!rest)
        queue->end = &queue->oldest;
    return ended;
}

/* Another thread may have queued more since the wait began. */
static void end_all_queued_by(const ClApi *api, cl_command_queue handle, uint64_t moment_ns)
{
    os_lock(&lock);
    Queue *queue = *link_to(handle);
    Command **link = queue ? &queue->oldest : NULL;
    while (link && *link && (*link)->happening.start_ns <= moment_ns)
        link = &(*link)->next;
    Command *ended = queue ? detach_before(queue, link) : NULL;
    os_unlock(&lock);
    write_ended(api, handle, ended);
}

static void end_all_up_to(const ClApi *api, cl_event event)
{
    Command *ended = NULL;
    cl_command_queue handle = NULL;
    os_lock(&lock);
    for (Queue *queue = queues; queue && !ended; queue = queue->next) {
        Command *command = queue->oldest;
        while (command && command->event != event)
            command = command->next;
        ended = command ? detach_before(queue, &command->next) : NULL;
        handle = queue->handle;
    }
    os_unlock(&lock);
    write_ended(api, handle, ended);
}

cl_command_queue timed_CreateCommandQueue(const ClApi *api AND_PARAMETERS(CreateCommandQueue))
{
    properties |= CL_QUEUE_PROFILING_ENABLE;
    cl_command_queue handle = api->CreateCommandQueue(ARGUMENTS(CreateCommandQueue));
    Queue *queue = handle ? malloc(sizeof *queue) : NULL;
    if (!queue)
        return handle;
    os_lock(&lock);
    *queue = (Queue){.next = queues, .handle = handle, .number = ++queue_count, .end = &queue->oldest};
    queues = queue;
    os_unlock(&lock);
    char name[2 * NAME_BYTES] = "";
    bool named = api->GetDeviceInfo(device, CL_DEVICE_NAME, sizeof name - 1, name, NULL) == CL_SUCCESS;
    journal_write(journal_author(), (Happening){.kind = HAPPENING_QUEUE, .queue = queue->number},
                  named ? name : "a device");
    return handle;
}

cl_int timed_ReleaseCommandQueue(const ClApi *api, cl_command_queue queue)
{
    end_all_queued_by(api, queue, UINT64_MAX);
    os_lock(&lock);
    Queue **link = link_to(queue);
    Queue *released = *link;
    if (released)
        *link = released->next;
    os_unlock(&lock);
    free(released);
    return api->ReleaseCommandQueue(queue);
}

cl_int timed_Finish(const ClApi *api, cl_command_queue queue)
{
    uint64_t began = os_nanoseconds();
    cl_int code = api->Finish(queue);
    end_all_queued_by(api, queue, began);
    return code;
}

cl_int timed_WaitForEvents(const ClApi *api, cl_uint count, const cl_event *events)
{
    cl_int code = api->WaitForEvents(count, events);
    for (cl_uint i = 0; code == CL_SUCCESS && i < count; i++)
        end_all_up_to(api, events[i]);
    return code;
}

cl_int timed_GetEventInfo(const ClApi *api AND_PARAMETERS(GetEventInfo))
{
    cl_int code = api->GetEventInfo(ARGUMENTS(GetEventInfo));
    if (code == CL_SUCCESS && query == CL_EVENT_COMMAND_EXECUTION_STATUS && value &&
        *(const cl_int *)value == CL_COMPLETE)
        end_all_up_to(api, event);
    return code;
}

/* Returns where the driver is to put the event. */
static cl_event *begin_transfer(Order *order, const ClApi *api, cl_command_queue queue, const char *verb,
                                size_t bytes, cl_event *callers_event)
{
    *order =
        (Order){.api = api,
                .queue = queue,
                .verb = verb,
                .happening = {.kind = HAPPENING_TRANSFER, .start_ns = os_nanoseconds(), .values = {bytes}},
                .callers_event = callers_event};
    return &order->event;
}

static bool remember(const Order *order, const char *array)
{
    Command *command = malloc(sizeof *command);
    if (!command)
        return false;
    *command = (Command){.event = order->event,
                         .author = *journal_author(),
                         .happening = order->happening,
                         .is_marker = order->is_marker};
    (void)snprintf(command->name, sizeof command->name, "%s%s%s", order->verb, array ? " " : "",
                   array ? array : ""); /* a long name may be cut */
    os_lock(&lock);
    Queue *queue = *link_to(order->queue);
    if (queue) {
        command->happening.queue = queue->number;
        *queue->end = command;
        queue->end = &command->next;
    }
    os_unlock(&lock);
    if (!queue)
        free(command);
    return queue != NULL;
}

static cl_int end_order(const Order *order, cl_int code, cl_bool blocking)
{
    const ClApi *api = order->api;
    const char *array = next_array;
    next_array = NULL;
    if (!order->event)
        return code;
    if (order->callers_event)
        *order->callers_event = order->event;
    if (order->callers_event && (code != CL_SUCCESS || api->RetainEvent(order->event) != CL_SUCCESS))
        return code;
    if (!remember(order, array))
        (void)api->ReleaseEvent(order->event); /* nothing is left to do if it fails */
    else if (blocking)
        end_all_up_to(api, order->event);
    return code;
}

cl_int timed_EnqueueReadBuffer(const ClApi *api AND_PARAMETERS(EnqueueReadBuffer))
{
    Order order;
    event = begin_transfer(&order, api, queue, "download", size, event);
    return end_order(&order, api->EnqueueReadBuffer(ARGUMENTS(EnqueueReadBuffer)), blocking);
}

cl_int timed_EnqueueWriteBuffer(const ClApi *api AND_PARAMETERS(EnqueueWriteBuffer))
{
    Order order;
    event = begin_transfer(&order, api, queue, "upload", size, event);
    return end_order(&order, api->EnqueueWriteBuffer(ARGUMENTS(EnqueueWriteBuffer)), blocking);
}

void *timed_EnqueueMapBuffer(const ClApi *api AND_PARAMETERS(EnqueueMapBuffer))
{
    Order order;
    event = begin_transfer(&order, api, queue, "map", size, event);
    void *mapped = api->EnqueueMapBuffer(ARGUMENTS(EnqueueMapBuffer));
    end_order(&order, mapped ? CL_SUCCESS : CL_MAP_FAILURE, blocking);
    return mapped;
}

cl_int timed_EnqueueUnmapMemObject(const ClApi *api AND_PARAMETERS(EnqueueUnmapMemObject))
{
    Order order;
    event = begin_transfer(&order, api, queue, "unmap", 0, event);
    return end_order(&order, api->EnqueueUnmapMemObject(ARGUMENTS(EnqueueUnmapMemObject)), CL_FALSE);
}

cl_int timed_EnqueueCopyBuffer(const ClApi *api AND_PARAMETERS(EnqueueCopyBuffer))
{
    Order order;
    event = begin_transfer(&order, api, queue, "copy on the device", size, event);
    return end_order(&order, api->EnqueueCopyBuffer(ARGUMENTS(EnqueueCopyBuffer)), CL_FALSE);
}

cl_int timed_EnqueueMarker(const ClApi *api AND_PARAMETERS(EnqueueMarker))
{
    Order order;
    event = begin_transfer(&order, api, queue, "", 0, event);
    order.is_marker = true;
    return end_order(&order, api->EnqueueMarker(ARGUMENTS(EnqueueMarker)), CL_FALSE);
}

cl_int timed_EnqueueNDRangeKernel(const ClApi *api AND_PARAMETERS(EnqueueNDRangeKernel))
{
    Order order = {.api = api, .queue = queue, .verb = "", .happening = next_kernel, .callers_event = event};
    order.happening.kind = HAPPENING_KERNEL;
    order.happening.start_ns = os_nanoseconds();
    event = &order.event;
    return end_order(&order, api->EnqueueNDRangeKernel(ARGUMENTS(EnqueueNDRangeKernel)), CL_FALSE);
}
