#include "runtime/slice.h"

#include <stdlib.h>

uint32_t slice_tiles_in(const Range *range, uint32_t dimension)
{
    if (dimension >= range->dimensions)
        return 1;
    uint32_t tile = (uint32_t)range_tile(range, dimension);
    return ((uint32_t)range->size[dimension] + tile - 1) / tile;
}

static int32_t first_item_of(const Flight *flight, uint32_t slice)
{
    const Range *range = &flight->launch->range;
    uint32_t dimension = flight->plan.dimension;
    int64_t tiles = slice_tiles_in(range, dimension);
    int64_t count = flight->plan.count;
    int64_t left = count - slice;
    int64_t tile =
        flight->plan.tapers ? tiles - tiles * left * left / (count * count) : tiles * slice / count;
    int64_t item = tile * range_tile(range, dimension);
    return item < range->size[dimension] ? (int32_t)item : range->size[dimension];
}

Box slice_box(const Flight *flight, uint32_t slice)
{
    const Range *range = &flight->launch->range;
    Box box = {.end = {1, 1, 1}};
    for (uint32_t d = 0; d < range->dimensions; d++)
        box.end[d] = range->size[d];
    if (flight->plan.count > 1) {
        box.start[flight->plan.dimension] = first_item_of(flight, slice);
        box.end[flight->plan.dimension] = first_item_of(flight, slice + 1);
    }
    return box;
}

static Touch touch_in_footprint(const Flight *flight, uint32_t slice, const Transfer *transfer)
{
    size_t index = slice * flight->launch->arg_count + (size_t)(transfer - flight->transfers);
    return transfer_touch(transfer, &flight->plan.footprints[index]);
}

Touch slice_touch(const Flight *flight, uint32_t slice, const Transfer *transfer)
{
    if (!transfer->by_slice)
        return transfer->touch;
    Touch touch = touch_in_footprint(flight, slice, transfer);
    return (Touch){extent_overlap(touch.read, transfer->touch.read),
                   extent_overlap(touch.written, transfer->touch.written)};
}

Place slice_place(const Flight *flight, uint32_t slice, const Transfer *transfer)
{
    if (transfer->streamed_bytes == 0)
        return transfer->place;
    Extent window = transfer_window(transfer, flight->device, slice_touch(flight, slice, transfer));
    return (Place){transfer->windows[slice % flight->plan.window_count], -(int64_t)window.start};
}

Status slice_cut(Flight *flight, uint32_t dimension, uint32_t count, bool tapers, Error *err)
{
    const Launch *launch = flight->launch;
    SlicePlan *plan = &flight->plan;
    free(plan->footprints);
    *plan = (SlicePlan){.count = count, .dimension = dimension, .tapers = tapers};
    EACH_TRANSFER (transfer, flight) {
        transfer->by_slice = transfer->comes_down_early = false;
        transfer->streamed_bytes = 0;
    }
    if (count == 1 || !launch->reach)
        return STATUS_OK;
    plan->footprints = calloc((size_t)count * launch->arg_count, sizeof(Footprint));
    if (!plan->footprints)
        return fail(err, STATUS_NO_MEMORY, "out of memory cutting a launch into %u slices", count);
    for (uint32_t slice = 0; slice < count; slice++) {
        Box box = slice_box(flight, slice);
        launch->reach->of_box(launch->reach, &box, &plan->footprints[slice * launch->arg_count]);
    }
    return STATUS_OK;
}

bool slices_are_independent(const Flight *flight, const Transfer *transfer)
{
    if (!transfer->is_modified)
        return true;
    if (!flight->plan.footprints || transfer->arg->kind != LAUNCH_ARRAY)
        return false;
    Touch earlier = {0};
    for (uint32_t slice = 0; slice < flight->plan.count; slice++) {
        Touch touch = touch_in_footprint(flight, slice, transfer);
        if (extents_meet(touch.written, earlier.written) || extents_meet(touch.written, earlier.read) ||
            extents_meet(touch.read, earlier.written))
            return false;
        earlier = (Touch){extent_hull(earlier.read, touch.read), extent_hull(earlier.written, touch.written)};
    }
    return true;
}
