/* Which OpenCL platforms and devices there are, and which to prefer. Everything here is immutable. */
#ifndef MERAPI_RUNTIME_DISCOVERY_H
#define MERAPI_RUNTIME_DISCOVERY_H

#include "base/error.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define LOADER_NAME "libOpenCL.so.1" /* on Linux */

enum {
    MAX_PLATFORMS = 32,
    MAX_DEVICES = 128,
    MAX_LIBRARIES = 100,
    MAX_NOTES = 32,
    /* A host with many GPUs takes some seconds to wake them. */
    DEFAULT_DISCOVERY_DEADLINE_MS = 20 * 1000
};

/* Strings are never NULL unless stated, and hold only printable ASCII. */
typedef struct Platform {
    const char *name;
    const char *vendor;
    const char *version;
    const char *library; /* the loader or driver through which it was found */
    const char *problem; /* why it has no devices; NULL if it has some */
    bool hangs;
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
    uint32_t vendor_id;      /* on the PCI bus, for most GPUs */
    bool shares_host_memory; /* false for a discrete GPU */
    bool is_remote;          /* served by pocld */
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

typedef enum LibraryState {
    LIBRARY_UNTRIED,
    LIBRARY_WORKS,
    LIBRARY_ABSENT,
    LIBRARY_BROKEN, /* it does not load, or is no driver */
    LIBRARY_NO_PLATFORM,
    LIBRARY_NO_DEVICE, /* that is usable */
    LIBRARY_HANGS,     /* it, or one of its platforms */
    LIBRARY_CRASHES    /* which only another process can see */
} LibraryState;

/* What came of trying one loader or driver. */
typedef struct LibraryReport {
    const char *name;
    const char *path; /* the file that was loaded, or NULL */
    LibraryState state;
    const char *problem;  /* NULL if it works */
    bool linker_is_stuck; /* it or an earlier one hangs as it loads, and so does whoever needs the linker */
    uint32_t platforms;   /* a bit for each of Discovery.platforms that it lists */
} LibraryReport;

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
    size_t library_count; /* in the order in which they were tried */
    const LibraryReport *libraries;
} Discovery;

typedef struct DiscoveryOptions {
    /* The only loaders and drivers to use; NULL for all that are installed. */
    const char *const *libraries;
    size_t library_count;
    /* For each step: loading a library, listing its platforms, naming one, describing its devices. A driver
     * that takes longer is left out, with a thread that stays in it. */
    uint32_t deadline_ms;
} DiscoveryOptions;

/* Finds everything; finding nothing is no failure. library names the one loader or driver to use, or is NULL.
 * Each Discovery has its own contexts, so a process calls this once and keeps the result. */
MUST_CHECK Status discovery_run(const char *library, Discovery **discovery, Error *err);
MUST_CHECK Status discovery_run_with(const DiscoveryOptions *options, Discovery **discovery, Error *err);

/* Lowers each device's memory and largest buffer to at most this, before any device is used. */
void discovery_limit_memory(Discovery *discovery, uint64_t bytes);

/* Gives each call on a device this deadline, before any is used. 0 is the default, and less means none at
 * all. */
void discovery_limit_waits(Discovery *discovery, int32_t milliseconds);

/* Tells apart copies of the runtime that use the devices at the same time, before any is used. */
void discovery_set_user(Discovery *discovery, unsigned user);

/* No launch may be running, and every Program must have been released. */
void discovery_free(Discovery *discovery);

/* "GPU", "accelerator", "CPU" or "other". */
const char *device_type_name(DeviceType type);

#endif
