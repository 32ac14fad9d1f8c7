/* There are four reasons to cut: to fit the device, to overlap transfers with the kernel, to hear from a
 * watcher, and to keep pins brief on a device that works on the arrays themselves. */
#include "runtime/slice_plan.h"

#include "runtime/device.h"
#include "runtime/launch_check.h"
#include "runtime/route.h"
#include "runtime/slice.h"
#include "runtime/streaming.h"

enum {
    /* What one more slice costs, in bytes that the bus could have moved. Downloads follow one another without
     * a pause, but the bus stops after each upload, and staging also lets its slots run empty. */
    SLICE_COST = 1536 * 1024,
    UPLOADING_SLICE_COST = 4 * SLICE_COST,
    STAGED_SLICE_COST = 16 * SLICE_COST,
    MOST_OVERLAPPED_SLICES = 64,
    /* Slices that run one after another each leave the device part empty at their end, so they need more. A
     * GPU's compute unit runs several groups at once, and a processor one. */
    GROUPS_PER_UNIT_IF_CONCURRENT = 4,
    GROUPS_PER_UNIT_IF_CUT_FOR_TIME = 16,
    GROUPS_PER_UNIT_IF_SERIAL = 64,
    GROUPS_PER_PROCESSOR_IF_SERIAL = 16,
    /* A pin this long is like one more pause of the collector's own. */
    BRIEF_NS = 25 * 1000 * 1000,
    /* Well below that, since some slices take longer than others. */
    PINNED_SLICE_NS = 10 * 1000 * 1000,
    FIRST_WATCHED_SLICES = 32,
    MOST_WATCHED_SLICES = 256,
    /* A copy at 4 bytes a nanosecond then costs 3% of the kernel's time. */
    NEGLIGIBLE_COPY_NS_PER_BYTE = 8
};

static uint32_t at_most(uint64_t count, uint32_t limit)
{
    return count < limit ? (uint32_t)count : limit;
}

static uint32_t larger(uint32_t a, uint32_t b)
{
    return a > b ? a : b;
}

static uint32_t forced_count(const Launch *launch)
{
    return launch->host ? launch->host->forced_slices : 0;
}

static uint32_t last_dimension_with_tiles(const Range *range)
{
    uint32_t dimension = range->dimensions - 1;
    while (dimension > 0 && slice_tiles_in(range, dimension) == 1)
        dimension--;
    return dimension;
}

static uint32_t most_slices(const Launch *launch)
{
    return at_most(slice_tiles_in(&launch->range, last_dimension_with_tiles(&launch->range)), MAX_SLICES);
}

static uint32_t most_that_fill_the_device(const Flight *flight, uint32_t groups_per_unit)
{
    const Range *range = &flight->launch->range;
    double groups = (double)slice_tiles_in(range, 0) * slice_tiles_in(range, 1) * slice_tiles_in(range, 2);
    double count = groups / larger(flight->device->compute_units, 1) / groups_per_unit;
    uint32_t most = most_slices(flight->launch);
    return count < most ? larger((uint32_t)count, 1) : most;
}

static uint32_t most_serial_slices(const Flight *flight)
{
    bool is_cpu = flight->device->type == DEVICE_CPU;
    return most_that_fill_the_device(flight,
                                     is_cpu ? GROUPS_PER_PROCESSOR_IF_SERIAL : GROUPS_PER_UNIT_IF_SERIAL);
}

static bool has_footprints(const Flight *flight, const Transfer *transfer)
{
    return flight->launch->reach && transfer->arg->kind == LAUNCH_ARRAY && !transfer->arg->kept &&
           !extent_is_empty(transfer->window);
}

static bool is_worth_overlapping(const Flight *flight, const Transfer *transfer)
{
    return !flight->device->shares_host_memory && extent_bytes(transfer->window) > LARGEST_TRAY_ARRAY &&
           has_footprints(flight, transfer);
}

/* The first slice's upload and the last one's download overlap nothing, and each slice costs a pause. Their
 * sum is least at the square root. */
static uint32_t count_for_overlap(const Flight *flight)
{
    uint64_t bytes = 0;
    uint64_t cost = SLICE_COST;
    EACH_TRANSFER (transfer, flight) {
        if (!is_worth_overlapping(flight, transfer))
            continue;
        bytes += transfer_bytes(transfer, UP) + transfer_bytes(transfer, DOWN);
        if (transfer->route != ROUTE_IN_PLACE && !transfer->arg->page_locked)
            cost = STAGED_SLICE_COST;
        else if (transfer_bytes(transfer, UP) > 0 && cost < UPLOADING_SLICE_COST)
            cost = UPLOADING_SLICE_COST;
    }
    uint32_t count = 1;
    while (count < MOST_OVERLAPPED_SLICES && (uint64_t)(count + 1) * (count + 1) * cost <= bytes)
        count++;
    return launch_pass_count(flight->launch) > 1 ? 1 : count;
}

static uint32_t count_for_watcher(const Flight *flight, Pace pace)
{
    if (!flight->launch->watcher || (pace.certainty != PACE_UNKNOWN && pace.pass_ns < BRIEF_NS))
        return 1;
    return pace.certainty == PACE_UNKNOWN ? FIRST_WATCHED_SLICES
                                          : at_most(pace.pass_ns / BRIEF_NS, MOST_WATCHED_SLICES);
}

static uint32_t count_for_brief_pins(const Flight *flight, Pace pace)
{
    if (!flight->device->state->quirks.never_copies_shared_memory || pace.certainty != PACE_MEASURED ||
        pace.pass_ns < BRIEF_NS)
        return 1;
    uint64_t negligible =
        pace.pass_ns / NEGLIGIBLE_COPY_NS_PER_BYTE * (uint64_t)launch_pass_count(flight->launch);
    if (route_bytes_awaiting_brief_pins(flight) <= negligible)
        return 1;
    uint32_t count = at_most(pace.pass_ns / PINNED_SLICE_NS + 1, most_serial_slices(flight));
    return pace.pass_ns / count < BRIEF_NS ? count : 1;
}

static void choose_sliced_transfers(Flight *flight)
{
    const Launch *launch = flight->launch;
    SlicePlan *plan = &flight->plan;
    plan->concurrent = true;
    EACH_TRANSFER (transfer, flight) {
        bool independent = slices_are_independent(flight, transfer);
        plan->concurrent &= independent;
        transfer->by_slice |=
            plan->footprints && (forced_count(launch) > 1 ? has_footprints(flight, transfer)
                                                          : is_worth_overlapping(flight, transfer));
        transfer->comes_down_early = transfer->by_slice && transfer->is_modified && independent &&
                                     !launch->judge &&
                                     (launch_pass_count(launch) == 1 || transfer->streamed_bytes > 0);
    }
}

/* What moves while some kernel runs. */
static uint64_t overlapped_bytes(const Flight *flight)
{
    uint64_t bytes = 0;
    EACH_TRANSFER (transfer, flight) {
        if (!transfer->by_slice)
            continue;
        Touch first = slice_touch(flight, 0, transfer);
        size_t at_first = extent_bytes(extent_hull(first.read, first.written));
        size_t up = transfer_bytes(transfer, UP);
        bytes += (up > at_first ? up - at_first : 0) +
                 (transfer->comes_down_early ? transfer_bytes(transfer, DOWN) : 0);
    }
    return bytes;
}

static Status cut_anew(Flight *flight, uint32_t count, bool tapers, Error *err)
{
    TRY(slice_cut(flight, last_dimension_with_tiles(&flight->launch->range), count, tapers, err));
    choose_sliced_transfers(flight);
    return STATUS_OK;
}

static Status cut(Flight *flight, uint32_t count, Error *err)
{
    return count == flight->plan.count && !flight->plan.tapers ? STATUS_OK
                                                               : cut_anew(flight, count, false, err);
}

/* Where most of the traffic goes up, the launch ends one slice after the last upload. That one should be
 * small. */
static bool tapering_pays(const Flight *flight, uint32_t count)
{
    uint64_t bytes[2] = {0, 0};
    EACH_TRANSFER (transfer, flight)
        for (Direction direction = UP; is_worth_overlapping(flight, transfer) && direction <= DOWN;
             direction++)
            bytes[direction] += transfer_bytes(transfer, direction);
    return 2 * bytes[UP] >= 3 * bytes[DOWN] && count * count <= most_slices(flight->launch);
}

static Status cut_where_it_pays(Flight *flight, uint32_t for_overlap, Pace pace, Error *err)
{
    uint32_t for_time = larger(count_for_watcher(flight, pace), count_for_brief_pins(flight, pace));
    if (for_overlap == 1 && for_time == 1)
        return STATUS_OK;
    for_time = at_most(for_time, most_that_fill_the_device(flight, GROUPS_PER_UNIT_IF_CUT_FOR_TIME));
    for_overlap = at_most(for_overlap, most_that_fill_the_device(flight, GROUPS_PER_UNIT_IF_CONCURRENT));
    bool tapers = for_time == 1 && for_overlap > 1 && tapering_pays(flight, for_overlap);
    TRY(cut_anew(flight, larger(for_time, for_overlap), tapers, err));
    if (overlapped_bytes(flight) < (uint64_t)flight->plan.count * SLICE_COST / 2)
        TRY(cut(flight, for_time, err));
    if (flight->plan.concurrent)
        return STATUS_OK;
    return cut(flight, at_most(flight->plan.count, most_serial_slices(flight)), err);
}

bool slice_plan_needs_pace(const Flight *flight)
{
    return flight->device->shares_host_memory || flight->launch->watcher;
}

Status slice_plan(Flight *flight, Error *err)
{
    const Launch *launch = flight->launch;
    SlicePlan *plan = &flight->plan;
    plan->count = 1;
    Pace pace = slice_plan_needs_pace(flight) ? pace_recall(&flight->kernel->paces, launch) : (Pace){0};
    uint32_t forced = forced_count(launch);
    uint32_t wanted = forced > 0 ? forced : count_for_overlap(flight);
    TRY(streaming_plan(flight, wanted, err));
    if (plan->window_count > 0)
        choose_sliced_transfers(flight);
    else if (launch_has(launch, LAUNCH_SLICE))
        TRY(forced > 0 ? cut(flight, at_most(forced, most_slices(launch)), err)
                       : cut_where_it_pays(flight, wanted, pace, err));
    plan->is_brief = pace.certainty == PACE_MEASURED && pace.pass_ns / plan->count < BRIEF_NS;
    bool ends_soon = forced == 0 && pace.certainty != PACE_UNKNOWN && pace.pass_ns < BRIEF_NS;
    plan->is_watched = launch->watcher && plan->count > 1 && !ends_soon;
    /* After a stop, only what comes down with its slice is sure to have been overwritten. */
    EACH_TRANSFER (transfer, flight)
        if (plan->is_watched && transfer->arg->kind == LAUNCH_ARRAY && !transfer->comes_down_early)
            transfer->overwritten = (Extent){0};
    return STATUS_OK;
}
