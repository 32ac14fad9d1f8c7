#include "runtime/launch_check.h"

#include "runtime/program_internal.h"

#include <inttypes.h>

bool launch_arg_has_buffer(const LaunchArg *arg)
{
    bool used = arg->kind == LAUNCH_BLOCK || (arg->kind == LAUNCH_ARRAY && (arg->read || arg->written));
    return used && arg->bytes > 0;
}

static bool can_use_kept(const Launch *launch, const LaunchArg *arg)
{
    const Kept *kept = arg->kept;
    if (kept && arg->written && launch->judge)
        return false; /* the kernel's writes could not be discarded */
    return !kept || !kept->device || (kept->device == launch->program->device && kept->bytes == arg->bytes);
}

static bool is_well_formed(const Launch *launch, const LaunchArg *arg)
{
    switch (arg->kind) {
    case LAUNCH_SCALAR:
        return arg->bytes == 1 || arg->bytes == 2 || arg->bytes == 4 || arg->bytes == 8;
    case LAUNCH_LOCAL:
        return arg->bytes > 0;
    case LAUNCH_ARRAY:
        return !launch_arg_has_buffer(arg) || (arg->array && launch->host && can_use_kept(launch, arg));
    case LAUNCH_ALIAS:
        return arg->original < (size_t)(arg - launch->args) &&
               launch->args[arg->original].kind == LAUNCH_ARRAY;
    case LAUNCH_BLOCK:
        return arg->upload_bytes <= arg->bytes && arg->download_bytes <= arg->bytes &&
               (arg->block || arg->copier || (arg->upload_bytes + arg->download_bytes == 0 && !arg->tail));
    case LAUNCH_SHIFT:
        return arg > launch->args && arg[-1].kind == LAUNCH_ARRAY;
    case LAUNCH_SLICE:
    case LAUNCH_PASS:
    case LAUNCH_FAULT:
        return true;
    }
    return false;
}

static Status check_arguments(const Launch *launch, Error *err)
{
    const Device *device = launch->program->device;
    uint64_t local_bytes = launch->program->own_local_bytes;
    uint64_t buffer_bytes = 0;
    for (size_t i = 0; i < launch->arg_count; i++) {
        const LaunchArg *arg = &launch->args[i];
        const char *name = arg->name ? arg->name : "an argument";
        if (!is_well_formed(launch, arg))
            return fail(err, STATUS_INVALID, "argument %zu of the launch is malformed", i);
        if (arg->kind == LAUNCH_LOCAL)
            local_bytes += arg->bytes;
        if (!launch_arg_has_buffer(arg))
            continue;
        if (arg->bytes > device->max_buffer_bytes)
            return fail(err, STATUS_UNSUPPORTED,
                        "%s takes %zu bytes, but the largest buffer on %s is %" PRIu64 " bytes", name,
                        arg->bytes, device->name, device->max_buffer_bytes);
        buffer_bytes += arg->bytes;
    }
    if (buffer_bytes > device->memory_bytes)
        return fail(err, STATUS_UNSUPPORTED, "the kernel's data takes %" PRIu64 " bytes, but %s has %" PRIu64,
                    buffer_bytes, device->name, device->memory_bytes);
    if (local_bytes > device->local_memory_bytes)
        return fail(err, STATUS_UNSUPPORTED,
                    "a group needs %" PRIu64 " bytes of local memory, but %s has %" PRIu64, local_bytes,
                    device->name, device->local_memory_bytes);
    return STATUS_OK;
}

Status launch_check(const Launch *launch, Error *err)
{
    const Range *range = &launch->range;
    bool sound = range->dimensions >= 1 && range->dimensions <= 3;
    for (uint32_t d = 0; sound && d < range->dimensions; d++)
        sound = range->size[d] >= 0 && range->group[d] >= 1;
    if (!sound)
        return fail(err, STATUS_INVALID, "the launch's range is malformed, or has no group");
    if (launch->arg_count != launch->program->parameter_count)
        return fail(err, STATUS_INVALID, "the kernel %s takes %u arguments, not %zu",
                    launch->program->key.kernel_name, launch->program->parameter_count, launch->arg_count);
    return check_arguments(launch, err);
}
