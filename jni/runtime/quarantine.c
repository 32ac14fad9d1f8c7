#include "runtime/quarantine.h"

#include "runtime/device.h"

#include <stdio.h>
#include <stdlib.h>

struct Deferred {
    DriverCall call;
    Deferred *next;
};

/* Not the device's own, so that a thread that has let go of it no longer needs the device. */
static OsMutex mutex = OS_MUTEX_INIT;

static void clean(void *argument)
{
    Quarantine *quarantine = argument;
    os_lock(&mutex);
    while (quarantine->first && quarantine->stuck_calls == 0 && !quarantine->is_endless) {
        Deferred *step = quarantine->first;
        quarantine->first = step->next;
        os_unlock(&mutex);
        step->call.perform(&step->call);
        free(step);
        os_lock(&mutex);
    }
    quarantine->is_cleaning = false;
    os_unlock(&mutex);
}

/* Needs the mutex. Cleaning waits for the device's queues, so it has a thread of its own. */
static void clean_if_due(Quarantine *quarantine)
{
    if (!quarantine->first || quarantine->stuck_calls > 0 || quarantine->is_cleaning ||
        quarantine->is_endless)
        return;
    Error ignored = {0}; /* the next check tries again */
    quarantine->is_cleaning = os_start_thread(clean, quarantine, &ignored) == STATUS_OK;
    error_clear(&ignored);
}

static void take_back(DriverCall *call)
{
    if (call->undo && call->code == CL_SUCCESS)
        call->undo(call);
    Quarantine *quarantine = &call->device->state->quarantine;
    os_lock(&mutex);
    quarantine->stuck_calls--;
    clean_if_due(quarantine);
    os_unlock(&mutex);
}

void quarantine_begin(const Device *device, Errand *errand, const char *reason)
{
    Quarantine *quarantine = &device->state->quarantine;
    os_lock(&mutex);
    quarantine->stuck_calls++;
    if (!atomic_exchange(&quarantine->is_on, true))
        (void)snprintf(quarantine->reason, sizeof quarantine->reason, "%s", reason); /* it may be cut */
    os_unlock(&mutex);
    errand_abandon(errand, take_back);
}

bool quarantine_is_on(const Device *device)
{
    return atomic_load(&device->state->quarantine.is_on);
}

Status quarantine_check(const Device *device, Error *err)
{
    if (!quarantine_is_on(device))
        return STATUS_OK;
    Quarantine *quarantine = &device->state->quarantine;
    Status status = STATUS_OK;
    os_lock(&mutex);
    clean_if_due(quarantine);
    if (quarantine->stuck_calls > 0 || quarantine->first || quarantine->is_cleaning ||
        quarantine->is_endless || (quarantine_is_on(device) && atomic_load(&quarantine->visitors) > 0))
        status =
            fail(err, STATUS_DEVICE, "the device is not used until it answers again: %s", quarantine->reason);
    else
        atomic_store(&quarantine->is_on, false);
    os_unlock(&mutex);
    return status;
}

bool quarantine_defer(const DriverCall *call)
{
    if (!quarantine_is_on(call->device))
        return false;
    Quarantine *quarantine = &call->device->state->quarantine;
    os_lock(&mutex);
    bool is_on = quarantine_is_on(call->device);
    Deferred *step = is_on ? malloc(sizeof *step) : NULL;
    if (step) {
        *step = (Deferred){.call = *call};
        *(quarantine->first ? &quarantine->last->next : &quarantine->first) = step;
        quarantine->last = step;
        clean_if_due(quarantine);
    }
    quarantine->is_endless |= is_on && !step;
    os_unlock(&mutex);
    return is_on;
}

Status quarantine_enter(const Device *device, Error *err)
{
    TRY(quarantine_check(device, err));
    atomic_fetch_add(&device->state->quarantine.visitors, 1);
    return STATUS_OK;
}

void quarantine_leave(const Device *device)
{
    atomic_fetch_sub(&device->state->quarantine.visitors, 1);
}
