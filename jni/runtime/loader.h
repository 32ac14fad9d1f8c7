/* Opens OpenCL's loader, and the drivers that it does not list, and collects their platforms. */
#ifndef MERAPI_RUNTIME_LOADER_H
#define MERAPI_RUNTIME_LOADER_H

#include "runtime/cl_api.h"
#include "runtime/discovery.h"
#include "runtime/words.h"

typedef struct LoadedPlatform {
    cl_platform_id id;
    ClApi api;
    const char *library;
} LoadedPlatform;

typedef struct Loaded {
    size_t platform_count;
    LoadedPlatform platforms[MAX_PLATFORMS];
    /* One that has platforms is LIBRARY_WORKS, until discovery has seen their devices. */
    size_t library_count;
    LibraryReport libraries[MAX_LIBRARIES];
    size_t note_count;
    const char *notes[MAX_NOTES];
} Loaded;

/* What does not load or does not answer becomes a note; only a lack of memory or threads fails. */
MUST_CHECK Status loader_load(const DiscoveryOptions *options, Words *words, Loaded *loaded, Error *err);

#endif
