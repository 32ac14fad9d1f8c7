#include "runtime/widening.h"

#include "runtime/device.h"

#include <string.h>

static Widest shape_of(const Grid *grid)
{
    Widest shape = {.group = {1, 1, 1}};
    for (cl_uint d = 0; d < grid->dimensions; d++) {
        shape.group[d] = grid->group[d];
        /* PoCL overlooks the third dimension's size. */
        if (d < 2 && grid->global[d] > shape.items)
            shape.items = grid->global[d];
    }
    return shape;
}

/* A shape that is new, or was forgotten, starts at no items. */
static Widest *widest_of(Widening *widening, const Widest *shape)
{
    for (Widest *known = widening->widest; known < widening->widest + MAX_GROUP_SHAPES; known++)
        if (memcmp(known->group, shape->group, sizeof shape->group) == 0)
            return known;
    Widest *added = &widening->widest[widening->shapes_seen++ % MAX_GROUP_SHAPES];
    *added = *shape;
    added->items = 0;
    return added;
}

/* A run that has failed has ended too, and its own launch reports that. */
static void drop_ended_runs(Widening *widening, const Device *device, bool waits)
{
    Error ignored = {0};
    size_t left = 0;
    for (size_t i = 0; i < widening->run_count; i++) {
        cl_event run = widening->runs[i];
        bool ended = true;
        Status status = waits ? device_await(device, CALL_PLAIN, run, &ignored)
                              : device_poll(device, run, &ended, &ignored);
        if (ended || status != STATUS_OK)
            release_event(device, &run);
        else
            widening->runs[left++] = run;
    }
    widening->run_count = left;
    error_clear(&ignored);
}

static Status run_in_turn(Widening *widening, const Device *device, cl_command_queue queue, cl_kernel kernel,
                          const Grid *grid, cl_event *event, bool *may_run, Error *err)
{
    Widest shape = shape_of(grid);
    Widest *widest = widest_of(widening, &shape);
    bool wider = shape.items > widest->items;
    drop_ended_runs(widening, device,
                    wider || widening->newest_is_wider || widening->run_count == MAX_RUNS_AT_ONCE);
    cl_event run = NULL;
    TRY(device_run(device, queue, kernel, grid, &run, may_run, err));
    widening->newest_is_wider = wider;
    if (wider)
        widest->items = shape.items;
    if (run)
        widening->runs[widening->run_count++] = run;
    if (run && event)
        TRY(CL_CALL(device, err, RetainEvent, run));
    if (event)
        *event = run;
    return STATUS_OK;
}

Status widening_run(Widening *widening, const Device *device, cl_command_queue queue, cl_kernel kernel,
                    const Grid *grid, cl_event *event, bool *may_run, Error *err)
{
    if (!device->state->quirks.aborts_on_wider_grids || !device->state->api->RetainEvent)
        return device_run(device, queue, kernel, grid, event, may_run, err);
    os_lock(&widening->mutex);
    Status status = run_in_turn(widening, device, queue, kernel, grid, event, may_run, err);
    os_unlock(&widening->mutex);
    return status;
}

void widening_clear(Widening *widening, const Device *device)
{
    while (widening->run_count > 0)
        release_event(device, &widening->runs[--widening->run_count]);
}
