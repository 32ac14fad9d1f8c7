#include "runtime/discovery.h"

#include "runtime/device.h"
#include "runtime/facts.h"
#include "runtime/signal_guard.h"

#include <stdlib.h>

enum {
    MAX_DEVICES = 128
};

typedef struct Inventory {
    Discovery found; /* first, so that discovery_free finds the rest */
    Arena arena;
    Loaded loaded;
    Platform platforms[MAX_PLATFORMS];
    Device devices[MAX_DEVICES];
} Inventory;

typedef struct Search {
    GuardedTask task;
    const char *library;
    Inventory *inventory;
} Search;

static Status out_of_memory(Error *err)
{
    return fail(err, STATUS_NO_MEMORY, "out of memory listing OpenCL devices");
}

static Status add_device(Inventory *inventory, size_t platform_index, cl_device_id id, Error *err)
{
    const LoadedPlatform *loaded = &inventory->loaded.platforms[platform_index];
    DeviceState *state = ARENA_ARRAY(&inventory->arena, DeviceState, 1);
    if (!state)
        return out_of_memory(err);
    device_state_init(state, &loaded->api, loaded->id, id);
    size_t index = inventory->found.device_count++;
    Device *device = &inventory->devices[index];
    *device = (Device){.index = index, .platform = &inventory->platforms[platform_index], .state = state};
    return facts_of_device(device, &inventory->arena, err);
}

static Status explain_empty_platform(Inventory *inventory, Platform *platform, cl_int code, Error *err)
{
    Error why = {0};
    fail_cl(&why, code == CL_SUCCESS ? CL_DEVICE_NOT_FOUND : code, "clGetDeviceIDs", platform->name);
    platform->problem = arena_strdup(&inventory->arena, error_message(&why));
    error_clear(&why);
    return platform->problem ? STATUS_OK : out_of_memory(err);
}

static Status add_platform(Inventory *inventory, size_t index, const OsSignals *saved, Error *err)
{
    const LoadedPlatform *loaded = &inventory->loaded.platforms[index];
    TRY(facts_of_platform(&inventory->platforms[index], loaded, &inventory->arena, err));
    cl_device_id ids[MAX_DEVICES] = {0};
    cl_uint count = 0;
    cl_int code = loaded->api.GetDeviceIDs(loaded->id, CL_DEVICE_TYPE_ALL, MAX_DEVICES, ids, &count);
    os_signals_restore(saved);
    size_t first = inventory->found.device_count;
    for (size_t i = 0; code == CL_SUCCESS && i < count && i < MAX_DEVICES - first; i++)
        if (ids[i])
            TRY(add_device(inventory, index, ids[i], err));
    if (inventory->found.device_count == first)
        return explain_empty_platform(inventory, &inventory->platforms[index], code, err);
    return STATUS_OK;
}

static Status search_devices(GuardedTask *task, const OsSignals *saved, Error *err)
{
    const Search *search = (const Search *)task;
    Inventory *inventory = search->inventory;
    TRY(loader_load(search->library, saved, &inventory->arena, &inventory->loaded, err));
    signal_guard_disarm_llvm(saved);
    for (size_t i = 0; i < inventory->loaded.platform_count; i++)
        TRY(add_platform(inventory, i, saved, err));
    return STATUS_OK;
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

static Status explain_none(Inventory *inventory, Error *err)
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
    found->why_none = why.failed ? NULL : arena_strdup(&inventory->arena, text_string(&why));
    text_free(&why);
    return found->why_none ? STATUS_OK : out_of_memory(err);
}

static Status fill(Inventory *inventory, const char *library, Error *err)
{
    Discovery *found = &inventory->found;
    found->platforms = inventory->platforms;
    found->devices = inventory->devices;
    found->notes = inventory->loaded.notes;
    Search search = {.task = {search_devices}, .library = library, .inventory = inventory};
    TRY(signal_guard_run(&search.task, err));
    found->platform_count = inventory->loaded.platform_count;
    found->note_count = inventory->loaded.note_count;
    rank(found);
    return found->best ? STATUS_OK : explain_none(inventory, err);
}

Status discovery_run(const char *library, Discovery **discovery, Error *err)
{
    *discovery = NULL;
    Inventory *inventory = calloc(1, sizeof *inventory);
    if (!inventory)
        return out_of_memory(err);
    Status status = fill(inventory, library && *library ? library : NULL, err);
    if (status == STATUS_OK)
        *discovery = &inventory->found;
    else
        discovery_free(&inventory->found);
    return status;
}

void discovery_limit_memory(Discovery *discovery, uint64_t bytes)
{
    for (size_t i = 0; i < discovery->device_count; i++) {
        Device *device = &((Inventory *)discovery)->devices[i];
        device->memory_bytes = bytes < device->memory_bytes ? bytes : device->memory_bytes;
        device->max_buffer_bytes = bytes < device->max_buffer_bytes ? bytes : device->max_buffer_bytes;
    }
}

void discovery_free(Discovery *discovery)
{
    if (!discovery)
        return;
    Inventory *inventory = (Inventory *)discovery;
    for (size_t i = 0; i < discovery->device_count; i++)
        device_close(&inventory->devices[i]);
    arena_free(&inventory->arena);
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
