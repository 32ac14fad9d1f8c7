/* The order of a launch. Whatever can fail comes, as far as possible, before anything that changes the host.
 */
#include "runtime/launch.h"

#include "runtime/device.h"
#include "runtime/launch_buffers.h"
#include "runtime/launch_check.h"
#include "runtime/pipeline.h"
#include "runtime/program_internal.h"
#include "runtime/route.h"
#include "runtime/sharing.h"
#include "runtime/slice_plan.h"
#include "runtime/trace/launch_notes.h"
#include "runtime/tray.h"

#include <stdlib.h>

enum {
    MOST_TRANSFERS_ON_STACK = 24
};

static Status run_passes(Flight *flight, Convoy *convoy, Error *err)
{
    Passes *passes = flight->launch->passes;
    for (bool runs = true; runs;) {
        bool is_last = flight->pass + 1 == launch_pass_count(flight->launch);
        TRY(pipeline_run_pass(flight, convoy, is_last, err));
        lane_note_kernels(flight->lane, false);
        flight->pass++;
        if (is_last)
            return STATUS_OK;
        runs = flight->result->fault.site == 0 && !flight->result->stopped;
        if (runs)
            TRY(passes->begin(passes, flight->pass, &runs, err));
    }
    return tray_await(flight, true, err);
}

/* Where no slice has needed anything, nothing went up and nothing was written. */
static Status send_rest_down(Convoy *convoy, Transfer *transfer, Error *err)
{
    if (!transfer_goes_by_convoy(transfer) || transfer->comes_down_early)
        return STATUS_OK;
    Extent results = extent_overlap(transfer->touch.written, transfer->present);
    return convoy_send(convoy, (Move){transfer, DOWN, results, transfer->place}, err);
}

static Status download_block(const Flight *flight, Convoy *convoy, Transfer *block, Error *err)
{
    const LaunchArg *arg = block->arg;
    TRY(send_rest_down(convoy, block, err));
    TRY(convoy ? convoy_arrive(convoy, err) : STATUS_OK);
    TRY(tray_unpack(flight, block, err));
    if (!arg->tail)
        return STATUS_OK;
    size_t offset = arg->tail->offset;
    size_t bytes = arg->tail->bytes(arg->tail);
    if (offset > arg->bytes || bytes > arg->bytes - offset)
        return fail(err, STATUS_INVALID, "%zu bytes at %zu are outside a block of %zu", bytes, offset,
                    arg->bytes);
    return flight_move_alone(flight, arg, block->host, block->place, DOWN, extent_of(offset, offset + bytes),
                             err);
}

static Status download(const Flight *flight, Convoy *convoy, Error *err)
{
    EACH_TRANSFER (transfer, flight)
        if (transfer->arg->kind == LAUNCH_BLOCK)
            TRY(download_block(flight, convoy, transfer, err));
    EACH_TRANSFER (transfer, flight)
        if (transfer->arg->kind == LAUNCH_ARRAY)
            TRY(send_rest_down(convoy, transfer, err));
    TRY(convoy ? convoy_arrive(convoy, err) : STATUS_OK);
    EACH_TRANSFER (transfer, flight) {
        if (transfer->arg->kind == LAUNCH_ARRAY)
            TRY(tray_unpack(flight, transfer, err));
        for (Direction direction = UP; transfer->route == ROUTE_SHARED && direction <= DOWN; direction++)
            flight_count(flight, direction, WAY_SHARED, transfer_bytes(transfer, direction));
    }
    return STATUS_OK;
}

static Status run_and_download(Flight *flight, Convoy *convoy, Error *err)
{
    const Launch *launch = flight->launch;
    LaunchResult *result = flight->result;
    TRY(run_passes(flight, convoy, err));
    result->kernel_ns = flight->last_end_ns - flight->first_start_ns;
    if (slice_plan_needs_pace(flight) && result->fault.site == 0 && !result->stopped)
        pace_record(&flight->kernel->paces, launch, result->kernel_ns / (uint64_t)flight->pass);
    result->discarded = result->fault.site != 0 && launch->judge &&
                        launch->judge->discards_results(launch->judge, &result->fault);
    return result->discarded ? STATUS_OK : download(flight, convoy, err);
}

static Status fly_with_convoy(Flight *flight, Error *err)
{
    Convoy convoy;
    Status status = pipeline_init_convoy(&convoy, flight, err);
    if (status == STATUS_OK)
        status = run_and_download(flight, &convoy, err);
    convoy_disband(&convoy);
    return status;
}

static Status fly(Flight *flight, Error *err)
{
    TRY(route_choose(flight, err));
    TRY(launch_buffers_take(flight, err));
    TRY(tray_upload(flight, err));
    bool needs_convoy = flight->plan.count > 1;
    EACH_TRANSFER (transfer, flight)
        needs_convoy |= transfer_goes_by_convoy(transfer);
    return needs_convoy ? fly_with_convoy(flight, err) : run_and_download(flight, NULL, err);
}

static Status plan_and_fly(Flight *flight, Error *err)
{
    for (size_t i = 0; i < flight->launch->arg_count; i++)
        transfer_describe(&flight->transfers[i], flight->launch, i);
    route_choose_locks(flight);
    TRY(slice_plan(flight, err));
    TRY(lane_take(flight->device, &flight->lane, err));
    Status status = fly(flight, err);
    bool failed = status != STATUS_OK;
    if (failed) {
        lane_drain(flight->lane, sharing_is_under_way(flight));
        sharing_end(flight);
    }
    launch_buffers_return(flight, failed);
    flight_end(flight, failed);
    if (flight->lost_kept_results)
        return fail(err, status, "%s. What earlier launches wrote to its kept data is lost",
                    error_message(err));
    return status;
}

static Status run_with(const Launch *launch, Transfer *transfers, LaunchResult *result, Error *err)
{
    uint64_t began = os_nanoseconds();
    Flight flight = {.device = launch->program->device,
                     .result = result,
                     .transfers = transfers,
                     .transfers_end = transfers + launch->arg_count,
                     .launch = launch,
                     .can_fail = launch_can_fail(launch)};
    TRY(kernel_take(launch->program, &flight.kernel, err));
    Status status = plan_and_fly(&flight, err);
    free(flight.plan.footprints);
    kernel_return(launch->program, flight.kernel);
    if (status == STATUS_OK) {
        result->upload_ns = flight.first_start_ns - began;
        result->download_ns = os_nanoseconds() - flight.last_end_ns;
        note_arrays(&flight);
    }
    return status;
}

static bool is_empty(const Range *range)
{
    for (uint32_t d = 0; d < range->dimensions; d++)
        if (range->size[d] == 0)
            return true;
    return false;
}

Status launch_run(const Launch *launch, LaunchResult *result, Error *err)
{
    *result = (LaunchResult){0};
    TRY(launch_check(launch, err));
    bool runs = !is_empty(&launch->range);
    if (runs && launch->passes)
        TRY(launch->passes->begin(launch->passes, 0, &runs, err));
    if (!runs)
        return STATUS_OK;
    Transfer on_stack[MOST_TRANSFERS_ON_STACK];
    Transfer *transfers =
        launch->arg_count <= COUNT_OF(on_stack) ? on_stack : malloc(launch->arg_count * sizeof(Transfer));
    if (!transfers)
        return fail(err, STATUS_NO_MEMORY, "out of memory starting a launch");
    device_begin_turn(launch->program->device);
    Status status = run_with(launch, transfers, result, err);
    device_end_turn(launch->program->device);
    if (transfers != on_stack)
        free(transfers);
    return status;
}
