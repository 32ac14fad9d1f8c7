#include "runtime/context.h"

#include "runtime/device.h"
#include "runtime/signal_guard.h"

typedef struct Opening {
    GuardedTask task;
    const Device *device;
} Opening;

static Status open_guarded(GuardedTask *task, const OsSignals *saved, Error *err)
{
    TRY(device_open(((Opening *)task)->device, err));
    os_signals_restore(saved);
    signal_guard_disarm_llvm(saved); /* the context may have loaded it only now */
    return STATUS_OK;
}

Status device_require_context(const Device *device, Error *err)
{
    DeviceState *state = device->state;
    if (atomic_load(&state->is_open))
        return STATUS_OK;
    if (device->unusable)
        return fail(err, STATUS_UNSUPPORTED, "%s cannot be used: %s", device->name, device->unusable);
    Opening opening = {{open_guarded}, device};
    device_begin_turn(device);
    Status status = signal_guard_run(&opening.task, err);
    device_end_turn(device);
    if (status == STATUS_OK)
        atomic_store(&state->is_open, true);
    return status;
}
