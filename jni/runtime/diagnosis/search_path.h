/* Where glibc's dynamic linker would find a library, worked out without loading it. */
#ifndef MERAPI_RUNTIME_DIAGNOSIS_SEARCH_PATH_H
#define MERAPI_RUNTIME_DIAGNOSIS_SEARCH_PATH_H

#include "runtime/diagnosis/machine.h"

typedef struct FoundLibrary {
    const char *path;
    const char *real_path;
    const char *found_by;
} FoundLibrary;

/* Finds the distinct files of that name, the one that would be loaded first. Returns how many. */
size_t search_path_find(Machine *machine, const char *name, FoundLibrary *found, size_t capacity);

#endif
