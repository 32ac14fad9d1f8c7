/* Which OpenCL platforms and devices there are, and which to prefer. Everything here is immutable. */
#ifndef MERAPI_RUNTIME_DISCOVERY_H
#define MERAPI_RUNTIME_DISCOVERY_H

#include "base/error.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Strings are never NULL unless stated, and hold only printable ASCII. */
typedef struct Platform {
    const char *name;
    const char *vendor;
    const char *version;
    const char *library; /* the loader or driver through which it was found */
    const char *problem; /* why it has no devices; NULL if it has some */
} Platform;

/* In order of preference. */
typedef enum DeviceType {
    DEVICE_GPU,
    DEVICE_ACCELERATOR,
    DEVICE_CPU,
    DEVICE_OTHER
} DeviceType;

typedef struct DeviceState DeviceState;

typedef struct Device {
    size_t index; /* in Discovery.devices */
    const Platform *platform;
    const char *name;
    const char *vendor;
    const char *version;
    const char *driver_version;
    const char *unusable; /* why Merapi does not use it; NULL if it does */
    DeviceType type;
    bool shares_host_memory; /* false for a discrete GPU */
    bool doubles;
    bool long_atomics;
    bool float_denormals;
    bool exact_float_divide;
    uint32_t compute_units;
    uint32_t clock_mhz;
    uint64_t memory_bytes;
    uint64_t max_buffer_bytes;
    uint64_t local_memory_bytes;
    size_t max_group_items;
    size_t max_group_size[3];
    DeviceState *state; /* the runtime's own: the context, the pools and the program cache */
} Device;

typedef struct Discovery {
    size_t platform_count;
    const Platform *platforms;
    size_t device_count; /* platform by platform, the unusable ones too */
    const Device *devices;
    /* The most preferred usable device of all, and of each type; NULL if there is none. */
    const Device *best;
    const Device *first_gpu;
    const Device *first_cpu;
    const char *why_none; /* NULL if there is a best device */
    size_t note_count;    /* drivers that are installed but do not work, and the like */
    const char *const *notes;
} Discovery;

/* Finds everything; finding nothing is no failure. library names the one loader or driver to use, or is NULL.
 * Each Discovery has its own contexts, so a process calls this once and keeps the result. */
MUST_CHECK Status discovery_run(const char *library, Discovery **discovery, Error *err);

/* Lowers each device's memory and largest buffer to at most this, before any device is used. */
void discovery_limit_memory(Discovery *discovery, uint64_t bytes);

/* No launch may be running, and every Program must have been released. */
void discovery_free(Discovery *discovery);

/* "GPU", "accelerator", "CPU" or "other". */
const char *device_type_name(DeviceType type);

#endif
