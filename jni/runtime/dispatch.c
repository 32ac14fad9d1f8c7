#include "runtime/dispatch.h"

#include "runtime/device.h"
#include "runtime/program_internal.h"
#include "runtime/slice.h"
#include "runtime/trace/launch_notes.h"

static Place place_of(const Flight *flight, uint32_t slice, size_t index)
{
    const Transfer *transfer = &flight->transfers[index];
    return extent_is_empty(transfer->window) ? (Place){flight->lane->placeholder, 0}
                                             : slice_place(flight, slice, transfer);
}

static Status set_shift(const Flight *flight, uint32_t slice, cl_uint index, Error *err)
{
    int64_t bytes = place_of(flight, slice, index - 1).shift;
    return kernel_set_value(flight->kernel, index, &bytes, sizeof bytes, err);
}

static Status set_argument(const Flight *flight, uint32_t slice, const SliceBounds *bounds, cl_uint index,
                           Error *err)
{
    const LaunchArg *arg = &flight->launch->args[index];
    Kernel *kernel = flight->kernel;
    switch (arg->kind) {
    case LAUNCH_SCALAR:
        return kernel_set_value(kernel, index, &arg->scalar, arg->bytes, err);
    case LAUNCH_LOCAL:
        return kernel_set_local(kernel, index, arg->bytes, err);
    case LAUNCH_SHIFT:
        return set_shift(flight, slice, index, err);
    case LAUNCH_SLICE:
        return kernel_set_value(kernel, index, bounds, sizeof *bounds, err);
    case LAUNCH_PASS:
        return kernel_set_value(kernel, index, &flight->pass, sizeof flight->pass, err);
    case LAUNCH_FAULT:
        return kernel_set_buffer(kernel, index, flight->lane->pack, err);
    case LAUNCH_ALIAS:
        return kernel_set_buffer(kernel, index, place_of(flight, slice, arg->original).buffer, err);
    case LAUNCH_ARRAY:
    case LAUNCH_BLOCK:
        break;
    }
    return kernel_set_buffer(kernel, index, place_of(flight, slice, index).buffer, err);
}

Status dispatch_slice(Flight *flight, uint32_t slice, cl_command_queue queue, cl_event *event, Error *err)
{
    const Range *range = &flight->launch->range;
    Box box = slice_box(flight, slice);
    SliceBounds bounds = {.end_item = {box.end[0], box.end[1], box.end[2]}};
    Grid grid = {.dimensions = range->dimensions};
    for (uint32_t d = 0; d < range->dimensions; d++) {
        int32_t tile = range_tile(range, d);
        bounds.first_tile[d] = (range->origin[d] + box.start[d]) / tile;
        bounds.end_item[d] += range->origin[d];
        grid.group[d] = (size_t)range->group[d];
        grid.global[d] = (size_t)((box.end[d] - box.start[d] - 1) / tile + 1) * grid.group[d];
    }
    for (cl_uint i = 0; i < flight->launch->arg_count; i++)
        TRY(set_argument(flight, slice, &bounds, i, err));
    note_slice(flight, slice);
    uint64_t start_ns = flight->first_start_ns ? flight->first_start_ns : os_nanoseconds();
    bool may_run = false;
    lane_note_kernels(flight->lane, true);
    Status status = widening_run(&flight->launch->program->widening, flight->device, queue,
                                 flight->kernel->handle, &grid, event, &may_run, err);
    if (may_run)
        flight->first_start_ns = start_ns;
    return status;
}
