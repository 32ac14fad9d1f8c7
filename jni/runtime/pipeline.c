/* The launching thread orders all steps itself, and no command waits for another queue's. So it knows that a
 * slice has ended before it pins an array for the results, and never waits for a kernel while it holds such a
 * pin.
 *
 * In a round, one slice's inputs go up while the results of earlier ones come down and those between them
 * run. */
#include "runtime/pipeline.h"

#include "runtime/device.h"
#include "runtime/dispatch.h"
#include "runtime/sharing.h"
#include "runtime/slice.h"
#include "runtime/tray.h"

enum {
    MOST_SLICES_AHEAD = 64,
    /* Enough to keep the device busy, and few enough for a stop to come soon. */
    WATCHED_SLICES_AHEAD = 3,
    LONGEST_ROUND_NS = 10 * 1000 * 1000
};

/* Slices pass each of these marks in order. */
typedef struct Pipeline {
    Flight *flight;
    Convoy *convoy;
    uint32_t count; /* lowered by a stop */
    uint32_t most_ahead;
    uint32_t started;
    uint32_t ended;
    uint32_t sent_down;
    uint32_t home;
    cl_event running[MOST_SLICES_AHEAD];
} Pipeline;

Status pipeline_init_convoy(Convoy *convoy, const Flight *flight, Error *err)
{
    Lane *lane = flight->lane;
    convoy_init(convoy, flight, lane->queues[0], lane->queues[0]);
    if (flight->plan.count > 1) {
        TRY(lane_open_all_queues(lane, err));
        convoy_init(convoy, flight, lane->queues[UPLOAD_QUEUE], lane->queues[DOWNLOAD_QUEUE]);
    }
    return convoy_lock_pages(convoy, err);
}

/* What is present only grows, so nothing goes up twice, or over what a kernel has written. A window is filled
 * anew. */
static Status send_input(const Flight *flight, Convoy *convoy, uint32_t slice, Transfer *transfer, bool *sent,
                         Error *err)
{
    Touch touch = slice_touch(flight, slice, transfer);
    Extent needed = extent_hull(touch.read, touch.written);
    Extent missing[2] = {needed};
    Extent inputs[2];
    transfer_inputs(transfer, transfer->streamed_bytes > 0 ? touch : transfer->touch, inputs);
    if (transfer->streamed_bytes == 0) {
        extent_subtract(extent_hull(transfer->present, needed), transfer->present, missing);
        transfer->present = extent_hull(transfer->present, needed);
    }
    for (size_t i = 0; i < COUNT_OF(inputs) * COUNT_OF(missing); i++) {
        Extent extent = extent_overlap(inputs[i / COUNT_OF(missing)], missing[i % COUNT_OF(missing)]);
        if (extent_is_empty(extent))
            continue;
        *sent = true;
        TRY(convoy_send(convoy, (Move){transfer, UP, extent, slice_place(flight, slice, transfer)}, err));
    }
    return STATUS_OK;
}

static Status send_inputs(const Flight *flight, Convoy *convoy, uint32_t slice, bool *sent, Error *err)
{
    EACH_TRANSFER (transfer, flight)
        if (transfer_goes_by_convoy(transfer))
            TRY(send_input(flight, convoy, slice, transfer, sent, err));
    return STATUS_OK;
}

static Status send_results(Pipeline *pipeline, Error *err)
{
    const Flight *flight = pipeline->flight;
    for (; pipeline->sent_down < pipeline->ended; pipeline->sent_down++) {
        uint32_t slice = pipeline->sent_down;
        EACH_TRANSFER (transfer, flight) {
            if (!transfer->comes_down_early || !transfer_goes_by_convoy(transfer))
                continue;
            Move move = {transfer, DOWN, slice_touch(flight, slice, transfer).written,
                         slice_place(flight, slice, transfer)};
            TRY(convoy_send(pipeline->convoy, move, err));
        }
    }
    return STATUS_OK;
}

static Status run_and_confirm(Flight *flight, uint32_t slice, bool with_results, cl_event *event, Error *err)
{
    if (flight->shares)
        TRY(sharing_begin(flight, err));
    TRY(dispatch_slice(flight, slice, flight->lane->queues[0], flight->device->is_remote ? event : NULL,
                       err));
    if (flight->shares)
        TRY(sharing_publish(flight, err));
    TRY(tray_await(flight, with_results, err));
    if (flight->shares)
        sharing_end(flight);
    flight->last_end_ns = os_nanoseconds();
    return device_confirm_run(flight->device, *event, err);
}

static Status run_and_await(Flight *flight, uint32_t slice, bool with_results, Error *err)
{
    cl_event event = NULL;
    Status status = run_and_confirm(flight, slice, with_results, &event, err);
    release_event(flight->device, &event);
    return status;
}

static cl_event *event_of(Pipeline *pipeline, uint32_t slice)
{
    return &pipeline->running[slice % MOST_SLICES_AHEAD];
}

static Status start_next(Pipeline *pipeline, Error *err)
{
    Flight *flight = pipeline->flight;
    uint32_t slice = pipeline->started++;
    if (flight->shares) {
        pipeline->ended++;
        return run_and_await(flight, slice, false, err);
    }
    /* On different queues, one slice fills the device as another leaves it. */
    cl_command_queue queue = flight->lane->queues[flight->plan.concurrent ? slice % KERNEL_QUEUES : 0];
    cl_event *event = event_of(pipeline, slice);
    TRY(dispatch_slice(flight, slice, queue, event, err));
    return device_submit(flight->device, queue, *event, err);
}

static Status mark_ended(Pipeline *pipeline, Error *err)
{
    TRY(device_confirm_run(pipeline->flight->device, *event_of(pipeline, pipeline->ended), err));
    release_event(pipeline->flight->device, event_of(pipeline, pipeline->ended++));
    pipeline->flight->last_end_ns = os_nanoseconds();
    return STATUS_OK;
}

static Status await_oldest(Pipeline *pipeline, Error *err)
{
    cl_event *event = event_of(pipeline, pipeline->ended);
    if (*event)
        TRY(device_await(pipeline->flight->device, CALL_BOUNDED, *event, err));
    return mark_ended(pipeline, err);
}

static Status notice_ended(Pipeline *pipeline, Error *err)
{
    while (pipeline->ended < pipeline->started) {
        bool ended = true;
        cl_event event = *event_of(pipeline, pipeline->ended);
        if (event)
            TRY(device_poll(pipeline->flight->device, event, &ended, err));
        if (!ended)
            break;
        TRY(mark_ended(pipeline, err));
    }
    return STATUS_OK;
}

static bool may_start(const Pipeline *pipeline)
{
    return pipeline->started < pipeline->count && pipeline->started - pipeline->home < pipeline->most_ahead;
}

/* While the bus is busy anyway, more results may join the convoy, which saves the pause of another round. */
static Status ask_whether_round_goes_on(const Pipeline *pipeline, bool loading, bool *goes_on, Error *err)
{
    *goes_on = !loading && may_start(pipeline);
    if (*goes_on || pipeline->ended == pipeline->started)
        return STATUS_OK;
    return convoy_is_moving(pipeline->convoy, loading ? UP : DOWN, goes_on, err);
}

static Status run_round(Pipeline *pipeline, Error *err)
{
    if (!may_start(pipeline) && pipeline->home == pipeline->ended)
        TRY(await_oldest(pipeline, err));
    uint64_t began = os_nanoseconds();
    bool loading = false; /* the next slice must wait for the convoy */
    for (bool goes_on = true; goes_on && os_nanoseconds() - began < LONGEST_ROUND_NS;) {
        if (!loading && may_start(pipeline)) {
            loading = pipeline->flight->shares;
            TRY(send_inputs(pipeline->flight, pipeline->convoy, pipeline->started, &loading, err));
            if (!loading)
                TRY(start_next(pipeline, err));
        }
        TRY(notice_ended(pipeline, err));
        TRY(send_results(pipeline, err));
        TRY(ask_whether_round_goes_on(pipeline, loading, &goes_on, err));
    }
    TRY(convoy_arrive(pipeline->convoy, err));
    pipeline->home = pipeline->sent_down;
    return loading ? start_next(pipeline, err) : STATUS_OK;
}

static uint64_t items_before(const Flight *flight, uint32_t slice)
{
    Box box = slice_box(flight, slice);
    box.end[flight->plan.dimension] = box.start[flight->plan.dimension];
    return (uint64_t)box.end[0] * (uint64_t)box.end[1] * (uint64_t)box.end[2];
}

static Status tell_watcher(Pipeline *pipeline, Error *err)
{
    const Flight *flight = pipeline->flight;
    Watcher *watcher = flight->launch->watcher;
    bool goes_on = true;
    TRY(watcher->progressed(watcher, items_before(flight, pipeline->ended),
                            items_before(flight, flight->plan.count), &goes_on, err));
    if (!goes_on)
        pipeline->count = pipeline->started;
    return STATUS_OK;
}

static Status run_rounds(Pipeline *pipeline, Error *err)
{
    const SlicePlan *plan = &pipeline->flight->plan;
    for (uint32_t told = 0; pipeline->home < pipeline->count; told = pipeline->ended) {
        TRY(run_round(pipeline, err));
        if (plan->is_watched && pipeline->ended > told && pipeline->ended < plan->count &&
            pipeline->count == plan->count)
            TRY(tell_watcher(pipeline, err));
    }
    return STATUS_OK;
}

static Status run_slices(Flight *flight, Convoy *convoy, bool with_results, Error *err)
{
    const SlicePlan *plan = &flight->plan;
    Pipeline pipeline = {
        .flight = flight, .convoy = convoy, .count = plan->count, .most_ahead = MOST_SLICES_AHEAD};
    if (plan->window_count > 0)
        pipeline.most_ahead = plan->window_count;
    else if (plan->is_watched)
        pipeline.most_ahead = WATCHED_SLICES_AHEAD;
    /* The small inputs are for all queues. */
    TRY(device_finish(flight->device, CALL_BOUNDED, flight->lane->queues[0], err));
    Status status = run_rounds(&pipeline, err);
    for (size_t i = 0; i < MOST_SLICES_AHEAD; i++)
        release_event(flight->device, &pipeline.running[i]);
    flight->result->slices = pipeline.ended;
    flight->result->stopped = pipeline.count < plan->count;
    TRY(status);
    return tray_await(flight, with_results, err);
}

Status pipeline_run_pass(Flight *flight, Convoy *convoy, bool with_results, Error *err)
{
    if (flight->plan.count > 1)
        return run_slices(flight, convoy, with_results, err);
    if (convoy) {
        bool sent = false;
        TRY(send_inputs(flight, convoy, 0, &sent, err));
        TRY(convoy_arrive(convoy, err));
    }
    flight->result->slices = 1;
    return run_and_await(flight, 0, with_results, err);
}
