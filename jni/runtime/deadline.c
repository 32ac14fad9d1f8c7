#include "runtime/deadline.h"

#include "runtime/device.h"

enum {
    NS_PER_MS = 1000 * 1000,
    TICK_NS = 50 * NS_PER_MS,
    PING_INTERVAL_NS = 1000 * NS_PER_MS
};

/* How long one call has taken. Time in which this process was suspended does not count. */
typedef struct Vigil {
    const DriverCall *call;
    uint64_t last_look_ns;
    uint64_t waited_ns;
    uint64_t unexcused_ns; /* since the device last had a kernel or a build to wait for */
    uint64_t last_ping_ns; /* in terms of waited_ns, as is the next */
    uint64_t asked_ns;     /* when a local device was sent the first pulse that it has not answered; or 0 */
    cl_event pulse;
} Vigil;

bool deadline_is_strict(const Device *device)
{
    const DeviceState *state = device->state;
    return (state->patience.limit_ms > 0 || device->is_remote) && !state->patience.is_endless &&
           !state->quirks.simulator;
}

bool device_may_borrow_memory(const Device *device)
{
    return !deadline_is_strict(device) && !device->is_remote;
}

bool deadline_applies(const Device *device, CallKind kind)
{
    if (deadline_is_strict(device))
        return true;
    return (kind == CALL_BOUNDED || kind == CALL_LENT || kind == CALL_PULSE) && device->type != DEVICE_CPU &&
           !device->state->patience.is_endless;
}

bool deadline_takes_pulses(const Device *device)
{
    return device->is_remote ? deadline_is_strict(device)
                             : deadline_applies(device, CALL_BOUNDED) && !deadline_is_strict(device);
}

bool deadline_has_kernels(const Device *device)
{
    return atomic_load(&device->state->backlog.launches_with_kernels) > 0;
}

static cl_int ask_whether_available(const Device *device, cl_bool *available)
{
    const DeviceState *state = device->state;
    return state->api->GetDeviceInfo(state->id, CL_DEVICE_AVAILABLE, sizeof *available, available, NULL);
}

static Status fail_as_gone(const Device *device, const char *call, Error *err)
{
    return fail(err, STATUS_DEVICE, "%s failed on %s: the driver says that the device is no longer available",
                call, device->name);
}

Status deadline_confirm(const Device *device, const char *call, Error *err)
{
    cl_bool available = CL_TRUE;
    if (deadline_is_strict(device))
        TRY(device_check(device, ask_whether_available(device, &available), "clGetDeviceInfo", err));
    return available ? STATUS_OK : fail_as_gone(device, call, err);
}

static void look_at_clock(Vigil *vigil)
{
    uint64_t now = os_nanoseconds();
    uint64_t passed = now - vigil->last_look_ns < 4 * TICK_NS ? now - vigil->last_look_ns : 4 * TICK_NS;
    const Device *device = vigil->call->device;
    CallKind kind = vigil->call->kind;
    bool passes_builds = kind == CALL_PULSE && device->is_remote;
    bool excused = (!passes_builds && atomic_load(&device->state->backlog.builds) > 0) ||
                   (kind != CALL_PING && deadline_has_kernels(device));
    vigil->last_look_ns = now;
    vigil->waited_ns += passed;
    vigil->unexcused_ns = excused ? 0 : vigil->unexcused_ns + passed;
}

static bool is_question(CallKind kind)
{
    return kind == CALL_PING || kind == CALL_PULSE;
}

static bool exceeds(uint64_t nanoseconds, uint32_t limit_ms)
{
    return limit_ms > 0 && nanoseconds >= (uint64_t)limit_ms * NS_PER_MS;
}

static Status fail_as_overdue(const DriverCall *call, uint32_t limit_ms, const char *cause, Error *err)
{
    return fail(err, STATUS_DEVICE, "%s did not return on %s within %g s, %s", call->name, call->device->name,
                limit_ms / 1000.0, cause);
}

static Status judge_time(const Vigil *vigil, Error *err)
{
    const DriverCall *call = vigil->call;
    const Patience *patience = &call->device->state->patience;
    if (call->kind == CALL_BUILD) {
        uint32_t limit_ms = patience->limit_ms > patience->long_ms ? patience->limit_ms : patience->long_ms;
        return exceeds(vigil->waited_ns, limit_ms)
                   ? fail_as_overdue(call, limit_ms, "so its compiler seems to hang", err)
                   : STATUS_OK;
    }
    if (exceeds(vigil->waited_ns, patience->limit_ms))
        return fail_as_overdue(call, patience->limit_ms, "which is all that -Dmerapi.device.timeout allows",
                               err);
    bool asks_server = is_question(call->kind) && call->device->is_remote;
    static const char server_is_silent[] = "so its server seems to be frozen or cut off";
    /* Nothing else ends the wait for that kernel, so the kernel must not excuse it for ever. */
    if ((call->kind == CALL_PULSE && exceeds(vigil->waited_ns, patience->long_ms)) ||
        (vigil->asked_ns > 0 && exceeds(vigil->waited_ns - vigil->asked_ns, patience->long_ms)))
        return fail_as_overdue(call, patience->long_ms,
                               asks_server ? server_is_silent : "and the device shows no other sign of life",
                               err);
    if (exceeds(vigil->unexcused_ns, patience->silence_ms))
        return fail_as_overdue(
            call, patience->silence_ms,
            asks_server ? server_is_silent : "with no kernel to wait for, so it seems to be frozen", err);
    return STATUS_OK;
}

/* A pulse that fails is no answer. */
static void look_at_pulse(Vigil *vigil)
{
    const Device *device = vigil->call->device;
    Error ignored = {0};
    bool ended = false;
    bool failed = device_poll(device, vigil->pulse, &ended, &ignored) != STATUS_OK;
    error_clear(&ignored);
    if (ended)
        vigil->asked_ns = 0;
    if (ended || failed)
        release_event(device, &vigil->pulse);
}

/* It is not waited for: it may be queued behind more kernels than the call itself is. */
static void send_pulse(Vigil *vigil)
{
    Error ignored = {0};
    if (vigil->asked_ns == 0)
        vigil->asked_ns = vigil->waited_ns;
    if (device_send_pulse(vigil->call->device, &vigil->pulse, &ignored) == STATUS_OK && !vigil->pulse)
        vigil->asked_ns = 0;
    error_clear(&ignored);
}

static void ask_for_sign_of_life(Vigil *vigil)
{
    const Device *device = vigil->call->device;
    uint64_t interval_ns =
        device->is_remote ? PING_INTERVAL_NS : (uint64_t)device->state->patience.silence_ms * NS_PER_MS;
    if (!deadline_takes_pulses(device) || is_question(vigil->call->kind) || vigil->pulse ||
        vigil->waited_ns - vigil->last_ping_ns < interval_ns)
        return;
    if (!device->is_remote)
        send_pulse(vigil);
    else if (vigil->call->kind != CALL_BUILD)
        device_ping(device);
    else if (!deadline_has_kernels(device))
        device_take_pulse(device);
    vigil->waited_ns += os_nanoseconds() - vigil->last_look_ns;
    vigil->last_ping_ns = vigil->waited_ns;
    vigil->last_look_ns = os_nanoseconds();
}

static Status judge(Vigil *vigil, Error *err)
{
    const DriverCall *call = vigil->call;
    const Device *device = call->device;
    look_at_clock(vigil);
    cl_bool available = CL_TRUE;
    if (ask_whether_available(device, &available) == CL_SUCCESS && !available)
        return fail_as_gone(device, call->name, err);
    if (call->kind == CALL_LENT && device_may_borrow_memory(device))
        return STATUS_OK;
    if (vigil->pulse)
        look_at_pulse(vigil);
    TRY(judge_time(vigil, err));
    ask_for_sign_of_life(vigil);
    return quarantine_check(device, err);
}

/* Without a thread there is no deadline, which is better than no call. */
static Status make(DriverCall *call, Error *err)
{
    Errand *errand = deadline_applies(call->device, call->kind) ? errand_start(call) : NULL;
    if (!errand) {
        call->perform(call);
        return STATUS_OK;
    }
    Vigil vigil = {.call = call, .last_look_ns = os_nanoseconds()};
    Status status = STATUS_OK;
    while (status == STATUS_OK && !errand_await(errand, TICK_NS, call))
        status = judge(&vigil, err);
    if (status != STATUS_OK) {
        call->is_abandoned = true;
        quarantine_begin(call->device, errand, error_message(err));
    }
    release_event(call->device, &vigil.pulse);
    return status;
}

Status deadline_call(DriverCall *call, Error *err)
{
    const Device *device = call->device;
    TRY(quarantine_check(device, err));
    if (call->kind == CALL_BUILD)
        atomic_fetch_add(&device->state->backlog.builds, 1);
    Status status = make(call, err);
    if (call->kind == CALL_BUILD)
        atomic_fetch_sub(&device->state->backlog.builds, 1);
    TRY(status);
    return device_check(device, call->code, call->name, err);
}

void deadline_clean_up(DriverCall *call)
{
    Error ignored = {0}; /* nothing is left to be done */
    if ((call->kind == CALL_LENT || !quarantine_defer(call)) && make(call, &ignored) != STATUS_OK)
        error_clear(&ignored);
}
