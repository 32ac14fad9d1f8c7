/* What a machine's files say of its GPUs, loaders and drivers. Nothing is loaded, so nothing can crash. */
#ifndef MERAPI_RUNTIME_DIAGNOSIS_MACHINE_H
#define MERAPI_RUNTIME_DIAGNOSIS_MACHINE_H

#include "runtime/diagnosis/vendors.h"
#include "runtime/driver_list.h"

#include <stdint.h>

enum {
    MAX_LOADERS = 16,
    MAX_GPUS = 64
};

typedef struct LoaderFile {
    const char *path; /* where the dynamic linker finds it */
    const char *real_path;
    const char *found_by;
    bool reads_filenames; /* OCL_ICD_FILENAMES */
} LoaderFile;

typedef struct Driver {
    DriverEntry entry;
    const char *real_path; /* NULL if its library is not on the search path */
    const Vendor *vendor;  /* NULL if unknown */
} Driver;

typedef struct PciGpu {
    const char *address;
    const Vendor *vendor;
    uint32_t model;
    const char *kernel_driver; /* NULL if none is bound */
} PciGpu;

/* Starts zeroed. Whoever declares one calls machine_free. */
typedef struct Machine {
    Words words;
    const char *root;
    const char *only_library;
    Distribution distribution;
    bool is_container;
    bool shows_pci_bus;
    const char *linker_cache; /* the bytes of ld.so.cache, then a zero */
    size_t linker_cache_bytes;
    size_t loader_count; /* in the dynamic linker's order */
    LoaderFile loaders[MAX_LOADERS];
    size_t driver_count;
    Driver drivers[MAX_DRIVERS];
    size_t gpu_count;
    PciGpu gpus[MAX_GPUS];
} Machine;

/* root stands before /sys, /dev, /etc and the system's libraries, and is "" for this machine. With
 * only_library, which may be NULL, that is the one driver and nothing else is looked at. */
MUST_CHECK Status machine_survey(Machine *machine, const char *root, const char *only_library, Error *err);

void machine_free(Machine *machine);

/* The path under the root. */
const char *machine_path(Machine *machine, const char *path);

/* Empty if it cannot be read. Stores its length if bytes is not NULL. */
const char *machine_read(Machine *machine, const char *full_path, size_t *bytes);

/* The full paths of the entries of a folder under the root, for words_next with "\n". */
const char *machine_list(Machine *machine, const char *folder);

#endif
