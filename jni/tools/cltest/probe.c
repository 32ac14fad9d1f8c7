#include "tools/cltest/probe.h"

#include "tools/cltest/trial.h"

#include <stdio.h>
#include <string.h>

enum {
    POOL_BYTES = 1024 * 1024,
    FAILURE_BYTES = 4096,
    /* Discovery's own deadlines come first, since they tell more: for the loader, and then for a driver. */
    DEADLINES_PER_CHILD = 3
};

typedef struct Probe {
    ChildTask task;
    const DiscoveryOptions *options;
    const Device *device;
} Probe;

typedef struct Snapshot {
    char failure[FAILURE_BYTES];
    Discovery found;
    Platform platforms[MAX_PLATFORMS];
    Device devices[MAX_DEVICES];
    LibraryReport libraries[MAX_LIBRARIES];
    const char *notes[MAX_NOTES];
    size_t pool_used;
    char pool[POOL_BYTES];
} Snapshot;

typedef struct Measurement {
    char failure[FAILURE_BYTES];
    Speed speed;
} Measurement;

static void move_string(Snapshot *snapshot, const char **string)
{
    if (!*string)
        return;
    size_t length = strlen(*string);
    size_t room = POOL_BYTES - 1 - snapshot->pool_used; /* the last byte ends whatever does not fit */
    char *copy = memcpy(snapshot->pool + snapshot->pool_used, *string, length < room ? length : room);
    snapshot->pool_used += length < room ? length + 1 : room;
    *string = copy;
}

#define MOVE_STRINGS(snapshot, ...) \
    do { \
        const char **strings[] = {__VA_ARGS__}; \
        for (size_t s = 0; s < COUNT_OF(strings); s++) \
            move_string(snapshot, strings[s]); \
    } while (0)

static const Device *same_device(const Snapshot *snapshot, const Device *device)
{
    return device ? &snapshot->devices[device->index] : NULL;
}

static void take_snapshot(Snapshot *snapshot, const Discovery *found)
{
    for (size_t i = 0; i < found->platform_count; i++) {
        Platform *platform = &snapshot->platforms[i];
        *platform = found->platforms[i];
        MOVE_STRINGS(snapshot, &platform->name, &platform->vendor, &platform->version, &platform->library,
                     &platform->problem);
    }
    for (size_t i = 0; i < found->device_count; i++) {
        Device *device = &snapshot->devices[i];
        *device = found->devices[i];
        device->platform = &snapshot->platforms[device->platform - found->platforms];
        device->state = NULL;
        MOVE_STRINGS(snapshot, &device->name, &device->vendor, &device->version, &device->driver_version,
                     &device->unusable);
    }
    for (size_t i = 0; i < found->library_count; i++) {
        LibraryReport *library = &snapshot->libraries[i];
        *library = found->libraries[i];
        MOVE_STRINGS(snapshot, &library->name, &library->path, &library->problem);
    }
    for (size_t i = 0; i < found->note_count; i++) {
        snapshot->notes[i] = found->notes[i];
        move_string(snapshot, &snapshot->notes[i]);
    }
    Discovery *copy = &snapshot->found;
    *copy = *found;
    copy->platforms = snapshot->platforms;
    copy->devices = snapshot->devices;
    copy->libraries = snapshot->libraries;
    copy->notes = snapshot->notes;
    copy->best = same_device(snapshot, found->best);
    copy->first_gpu = same_device(snapshot, found->first_gpu);
    copy->first_cpu = same_device(snapshot, found->first_cpu);
    move_string(snapshot, &copy->why_none);
}

/* A child frees nothing: it is about to end, and a driver that has failed may hang in a release. */
static void list_in_child(const ChildTask *task, void *result)
{
    Snapshot *snapshot = result;
    Error err = {0};
    Discovery *found = NULL;
    if (discovery_run_with(((const Probe *)task)->options, &found, &err) == STATUS_OK)
        take_snapshot(snapshot, found);
    else
        (void)snprintf(snapshot->failure, FAILURE_BYTES, "%s", error_message(&err));
}

static Status check(const Probe *probe, Speed *speed, Error *err)
{
    Discovery *found = NULL;
    TRY(discovery_run_with(probe->options, &found, err));
    size_t index = probe->device->index;
    if (index >= found->device_count || strcmp(found->devices[index].name, probe->device->name) != 0)
        return fail(err, STATUS_DEVICE, "a second search did not find the device again");
    TRY(trial_run(&found->devices[index], &speed->launch_microseconds, err));
    return speed_of_transfers(&found->devices[index], speed, err);
}

static void check_in_child(const ChildTask *task, void *result)
{
    Measurement *measurement = result;
    Error err = {0};
    if (check((const Probe *)task, &measurement->speed, &err) != STATUS_OK)
        (void)snprintf(measurement->failure, FAILURE_BYTES, "%s", error_message(&err));
}

static Status run(const Probe *probe, Words *words, ChildEnd *end, Error *err)
{
    return child_run(&probe->task, (uint64_t)probe->options->deadline_ms * DEADLINES_PER_CHILD, words, end,
                     err);
}

Status probe_list(const DiscoveryOptions *options, Words *words, Listing *listing, Error *err)
{
    ChildEnd end;
    TRY(run(&(Probe){{list_in_child, sizeof(Snapshot)}, options, NULL}, words, &end, err));
    const Snapshot *snapshot = end.result;
    if (snapshot && *snapshot->failure)
        return fail(err, STATUS_HOST, "%s", snapshot->failure);
    *listing = snapshot ? (Listing){.found = &snapshot->found}
                        : (Listing){.overdue = end.overdue, .failure = end.how};
    return STATUS_OK;
}

Status probe_check(const DiscoveryOptions *options, const Device *device, Words *words, Checkup *checkup,
                   Error *err)
{
    ChildEnd end;
    TRY(run(&(Probe){{check_in_child, sizeof(Measurement)}, options, device}, words, &end, err));
    const Measurement *measurement = end.result;
    if (measurement)
        *checkup = (Checkup){*measurement->failure ? measurement->failure : NULL, measurement->speed};
    else
        *checkup = (Checkup){.failure = end.how};
    return STATUS_OK;
}
