#include "runtime/launch_check.h"

#include "runtime/lane.h"
#include "runtime/program_internal.h"

#include <inttypes.h>

bool launch_arg_has_buffer(const LaunchArg *arg)
{
    bool used = arg->kind == LAUNCH_BLOCK || (arg->kind == LAUNCH_ARRAY && (arg->read || arg->written));
    return used && arg->bytes > 0;
}

bool launch_has(const Launch *launch, LaunchArgKind kind)
{
    for (size_t i = launch->arg_count; i > 0; i--)
        if (launch->args[i - 1].kind == kind)
            return true;
    return false;
}

bool launch_can_fail(const Launch *launch)
{
    return !launch->cannot_fail && launch_has(launch, LAUNCH_FAULT);
}

int32_t launch_pass_count(const Launch *launch)
{
    return launch->passes ? launch->passes->count : 1;
}

static bool can_use_kept(const Launch *launch, const LaunchArg *arg)
{
    const Kept *kept = arg->kept;
    return !kept || !kept->device || (kept->device == launch->program->device && kept->bytes == arg->bytes);
}

static bool is_sound_array(const Launch *launch, const LaunchArg *arg)
{
    bool has_elements = arg->element_bytes > 0 && TRAY_ALIGNMENT % arg->element_bytes == 0;
    return (arg->memory || (arg->array && launch->host)) && (has_elements || !launch->reach) &&
           can_use_kept(launch, arg);
}

static bool is_well_formed(const Launch *launch, const LaunchArg *arg)
{
    switch (arg->kind) {
    case LAUNCH_SCALAR:
        return arg->bytes == 1 || arg->bytes == 2 || arg->bytes == 4 || arg->bytes == 8;
    case LAUNCH_LOCAL:
        return arg->bytes > 0;
    case LAUNCH_ARRAY:
        return !launch_arg_has_buffer(arg) || is_sound_array(launch, arg);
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
    for (size_t i = 0; i < launch->arg_count; i++) {
        const LaunchArg *arg = &launch->args[i];
        if (!is_well_formed(launch, arg))
            return fail(err, STATUS_INVALID, "argument %zu of the launch is malformed", i);
        if (arg->kind == LAUNCH_LOCAL)
            local_bytes += arg->bytes;
    }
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
