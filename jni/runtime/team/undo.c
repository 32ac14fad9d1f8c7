#include "runtime/team/undo.h"

#include "runtime/transfer.h"

#include <stdlib.h>

static Extent at_stake(const LaunchArg *arg, const Footprint *footprint)
{
    if (arg->kind != LAUNCH_ARRAY)
        return (Extent){0};
    Touch touch = transfer_touch(&(Transfer){.arg = arg}, footprint);
    return extent_overlap(touch.read, touch.written);
}

size_t undo_bytes(const Launch *launch, const Footprint *footprints)
{
    size_t bytes = 0;
    for (size_t i = 0; i < launch->arg_count; i++)
        bytes += extent_bytes(at_stake(&launch->args[i], &footprints[i]));
    return bytes;
}

static Status copy(const Undo *undo, const Launch *launch, const Footprint *footprints, Direction direction,
                   Error *err)
{
    size_t offset = 0;
    for (size_t i = 0; i < launch->arg_count; i++) {
        Extent extent = at_stake(&launch->args[i], &footprints[i]);
        if (extent_is_empty(extent))
            continue;
        Transfer transfer = {.arg = &launch->args[i], .host = launch->host};
        TRY(transfer_copy(&transfer, direction, extent, undo->memory + offset, err));
        offset += extent_bytes(extent);
    }
    return STATUS_OK;
}

Status undo_save(Undo *undo, const Launch *launch, const Footprint *footprints, Error *err)
{
    size_t bytes = undo_bytes(launch, footprints);
    if (bytes > undo->capacity) {
        free(undo->memory);
        *undo = (Undo){malloc(bytes), 0};
        if (!undo->memory)
            return fail(err, STATUS_NO_MEMORY, "out of memory for a copy of %zu bytes", bytes);
        undo->capacity = bytes;
    }
    return copy(undo, launch, footprints, UP, err);
}

bool undo_restore(const Undo *undo, const Launch *launch, const Footprint *footprints)
{
    Error ignored = {0}; /* the caller has a failure to tell of already */
    Status status = copy(undo, launch, footprints, DOWN, &ignored);
    error_clear(&ignored);
    return status == STATUS_OK;
}
