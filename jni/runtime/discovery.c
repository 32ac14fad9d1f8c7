#include "runtime/discovery.h"

#include "runtime/device.h"
#include "runtime/facts.h"
#include "runtime/signal_guard.h"

#include <stdlib.h>

/* All that the calls into one platform touch, since they may outlive the discovery. */
typedef struct Inquest {
    TimedTask task;
    LoadedPlatform loaded;
    Words words;
    Platform platform;
    size_t device_count;
    Device *devices;
} Inquest;

typedef struct Inventory {
    Discovery found; /* first, so that discovery_free finds the rest */
    Words words;
    uint32_t deadline_ms;
    Loaded loaded;
    Inquest *inquests[MAX_PLATFORMS]; /* they own the devices' strings and states */
    Platform platforms[MAX_PLATFORMS];
    Device devices[MAX_DEVICES];
} Inventory;

static Status out_of_memory(Error *err)
{
    return fail(err, STATUS_NO_MEMORY, "out of memory listing OpenCL devices");
}

static void free_inquest(TimedTask *task)
{
    arena_free(&((Inquest *)task)->words.arena);
    free(task);
}

static Status name_platform(GuardedTask *task, const OsSignals *saved, Error *err)
{
    Inquest *inquest = (Inquest *)task;
    signal_guard_disarm_llvm(saved);
    return facts_of_platform(&inquest->platform, &inquest->loaded, &inquest->words.arena, err);
}

static Status describe_device(Inquest *inquest, cl_device_id id, Error *err)
{
    DeviceState *state = ARENA_ARRAY(&inquest->words.arena, DeviceState, 1);
    if (!state)
        return out_of_memory(err);
    device_state_init(state, &inquest->loaded.api, inquest->loaded.id, id);
    Device *device = &inquest->devices[inquest->device_count++];
    *device = (Device){.platform = &inquest->platform, .state = state};
    return facts_of_device(device, &inquest->words.arena, err);
}

static Status describe_devices(GuardedTask *task, const OsSignals *saved, Error *err)
{
    Inquest *inquest = (Inquest *)task;
    const LoadedPlatform *loaded = &inquest->loaded;
    cl_device_id ids[MAX_DEVICES] = {0};
    cl_uint count = 0;
    cl_int code = loaded->api.GetDeviceIDs(loaded->id, CL_DEVICE_TYPE_ALL, MAX_DEVICES, ids, &count);
    os_signals_restore(saved);
    inquest->devices = ARENA_ARRAY(&inquest->words.arena, Device, MAX_DEVICES);
    if (!inquest->devices)
        return out_of_memory(err);
    for (size_t i = 0; code == CL_SUCCESS && i < count && i < MAX_DEVICES; i++)
        if (ids[i])
            TRY(describe_device(inquest, ids[i], err));
    if (inquest->device_count == 0) {
        Error why = {0};
        fail_cl(&why, code == CL_SUCCESS ? CL_DEVICE_NOT_FOUND : code, "clGetDeviceIDs",
                inquest->platform.name);
        inquest->platform.problem = words_printf(&inquest->words, "%s", error_message(&why));
        error_clear(&why);
    }
    return inquest->words.failed ? out_of_memory(err) : STATUS_OK;
}

/* An inquest that is overdue is the guard's, and the platform says that it hangs. */
static Status run_step(Inventory *inventory, size_t index, GuardedTask step, const char *purpose, Error *err)
{
    Platform *platform = &inventory->platforms[index];
    TimedTask *task = &inventory->inquests[index]->task;
    *task = (TimedTask){step, free_inquest};
    TRY(signal_guard_run_timed(task, inventory->deadline_ms, &platform->hangs, err));
    if (platform->hangs) {
        inventory->inquests[index] = NULL;
        platform->problem =
            words_printf(&inventory->words, "the platform %s of %s did not %s within %g s", platform->name,
                         platform->library, purpose, inventory->deadline_ms / 1000.0);
    }
    return STATUS_OK;
}

static Status add_platform(Inventory *inventory, size_t index, Error *err)
{
    Inquest *inquest = inventory->inquests[index] = calloc(1, sizeof *inquest);
    if (!inquest)
        return out_of_memory(err);
    inquest->loaded = inventory->loaded.platforms[index];
    Platform *platform = &inventory->platforms[index];
    *platform = (Platform){
        .name = "unknown", .vendor = "unknown", .version = "unknown", .library = inquest->loaded.library};
    TRY(run_step(inventory, index, (GuardedTask){name_platform}, "give its name", err));
    if (platform->hangs)
        return STATUS_OK;
    platform->name = words_printf(&inventory->words, "%s", inquest->platform.name);
    platform->vendor = words_printf(&inventory->words, "%s", inquest->platform.vendor);
    platform->version = words_printf(&inventory->words, "%s", inquest->platform.version);
    TRY(run_step(inventory, index, (GuardedTask){describe_devices}, "describe its devices", err));
    if (platform->hangs)
        return STATUS_OK;
    platform->problem = inquest->platform.problem;
    Discovery *found = &inventory->found;
    for (size_t i = 0; i < inquest->device_count && found->device_count < MAX_DEVICES; i++) {
        Device *device = &inventory->devices[found->device_count];
        *device = inquest->devices[i];
        device->index = found->device_count++;
        device->platform = platform;
    }
    return STATUS_OK;
}

static bool lists(const LibraryReport *library, const Discovery *found, const Platform *platform)
{
    return (library->platforms >> (platform - found->platforms)) & 1;
}

static void judge_library(Inventory *inventory, LibraryReport *library)
{
    const Discovery *found = &inventory->found;
    const char *problem = "its devices are more than Merapi lists";
    for (const Platform *platform = found->platforms; platform < found->platforms + found->platform_count;
         platform++) {
        if (lists(library, found, platform) && platform->problem)
            problem = platform->problem;
        if (lists(library, found, platform) && platform->hangs) {
            library->state = LIBRARY_HANGS;
            library->problem = problem;
            return;
        }
    }
    for (const Device *device = found->devices; device < found->devices + found->device_count; device++) {
        if (!lists(library, found, device->platform))
            continue;
        if (!device->unusable)
            return;
        problem = words_printf(&inventory->words, "%s is not used: %s", device->name, device->unusable);
    }
    library->state = LIBRARY_NO_DEVICE;
    library->problem = problem;
}

static bool is_preferred(const Device *device, const Device *other)
{
    if (!other)
        return true;
    if (device->type != other->type)
        return device->type < other->type;
    if (device->state->quirks.simulator != other->state->quirks.simulator)
        return other->state->quirks.simulator;
    if (device->type == DEVICE_GPU && device->shares_host_memory != other->shares_host_memory)
        return other->shares_host_memory;
    if (device->is_remote != other->is_remote)
        return other->is_remote;
    /* One platform's compute units compare; across vendors this is only a guess. */
    return (uint64_t)device->compute_units * device->clock_mhz >
           (uint64_t)other->compute_units * other->clock_mhz;
}

static void rank(Discovery *found)
{
    for (size_t i = 0; i < found->device_count; i++) {
        const Device *device = &found->devices[i];
        if (device->unusable)
            continue;
        if (is_preferred(device, found->best))
            found->best = device;
        if (device->type == DEVICE_GPU && is_preferred(device, found->first_gpu))
            found->first_gpu = device;
        if (device->type == DEVICE_CPU && is_preferred(device, found->first_cpu))
            found->first_cpu = device;
    }
}

static void explain_none(Inventory *inventory)
{
    Discovery *found = &inventory->found;
    Text why = {0};
    text_puts(&why, found->platform_count == 0 ? "no OpenCL platform was found"
                    : found->device_count == 0 ? "no OpenCL platform has a device"
                                               : "no OpenCL device is usable");
    for (size_t i = 0; i < found->device_count; i++)
        text_printf(&why, "; %s: %s", found->devices[i].name, found->devices[i].unusable);
    for (size_t i = 0; i < found->platform_count; i++)
        if (found->platforms[i].problem)
            text_printf(&why, "; %s", found->platforms[i].problem);
    for (size_t i = 0; i < found->note_count; i++)
        text_printf(&why, "; %s", found->notes[i]);
    found->why_none = words_take(&inventory->words, &why);
}

static Status fill(Inventory *inventory, const DiscoveryOptions *options, Error *err)
{
    Discovery *found = &inventory->found;
    Loaded *loaded = &inventory->loaded;
    inventory->deadline_ms = options->deadline_ms;
    TRY(loader_load(options, &inventory->words, loaded, err));
    *found = (Discovery){.platform_count = loaded->platform_count,
                         .platforms = inventory->platforms,
                         .devices = inventory->devices,
                         .note_count = loaded->note_count,
                         .notes = loaded->notes,
                         .library_count = loaded->library_count,
                         .libraries = loaded->libraries};
    for (size_t i = 0; i < loaded->platform_count; i++)
        TRY(add_platform(inventory, i, err));
    for (size_t i = 0; i < loaded->library_count; i++)
        if (loaded->libraries[i].state == LIBRARY_WORKS)
            judge_library(inventory, &loaded->libraries[i]);
    rank(found);
    if (!found->best)
        explain_none(inventory);
    return inventory->words.failed ? out_of_memory(err) : STATUS_OK;
}

Status discovery_run_with(const DiscoveryOptions *options, Discovery **discovery, Error *err)
{
    *discovery = NULL;
    Inventory *inventory = calloc(1, sizeof *inventory);
    if (!inventory)
        return out_of_memory(err);
    Status status = fill(inventory, options, err);
    if (status == STATUS_OK)
        *discovery = &inventory->found;
    else
        discovery_free(&inventory->found);
    return status;
}

Status discovery_run(const char *library, Discovery **discovery, Error *err)
{
    const DiscoveryOptions options = {.libraries = library && *library ? &library : NULL,
                                      .library_count = 1,
                                      .deadline_ms = DEFAULT_DISCOVERY_DEADLINE_MS};
    return discovery_run_with(&options, discovery, err);
}

void discovery_limit_memory(Discovery *discovery, uint64_t bytes)
{
    for (size_t i = 0; i < discovery->device_count; i++) {
        Device *device = &((Inventory *)discovery)->devices[i];
        device->memory_bytes = bytes < device->memory_bytes ? bytes : device->memory_bytes;
        device->max_buffer_bytes = bytes < device->max_buffer_bytes ? bytes : device->max_buffer_bytes;
    }
}

void discovery_set_user(Discovery *discovery, unsigned user)
{
    for (size_t i = 0; i < discovery->device_count; i++)
        discovery->devices[i].state->user = user;
}

void discovery_limit_waits(Discovery *discovery, int32_t milliseconds)
{
    for (size_t i = 0; i < discovery->device_count; i++) {
        Patience *patience = &discovery->devices[i].state->patience;
        patience->is_endless = milliseconds < 0;
        patience->limit_ms = milliseconds > 0 ? (uint32_t)milliseconds : 0;
    }
}

void discovery_free(Discovery *discovery)
{
    if (!discovery)
        return;
    Inventory *inventory = (Inventory *)discovery;
    bool is_unused = true;
    for (size_t i = 0; i < discovery->device_count; i++)
        is_unused &= device_close(&inventory->devices[i]);
    if (!is_unused)
        return; /* a thread that is stuck in a driver may come back to it at any time */
    for (size_t i = 0; i < MAX_PLATFORMS; i++)
        if (inventory->inquests[i])
            free_inquest(&inventory->inquests[i]->task);
    arena_free(&inventory->words.arena);
    free(inventory);
}

const char *device_type_name(DeviceType type)
{
    static const char *const names[] = {[DEVICE_GPU] = "GPU",
                                        [DEVICE_ACCELERATOR] = "accelerator",
                                        [DEVICE_CPU] = "CPU",
                                        [DEVICE_OTHER] = "other"};
    return names[type];
}
