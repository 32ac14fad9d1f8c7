/* Questions about the machine that only a diagnosis asks. Strings go into arena; NULL means no answer. */
#ifndef MERAPI_BASE_OS_INSPECT_H
#define MERAPI_BASE_OS_INSPECT_H

#include "base/arena.h"
#include "base/os.h"

typedef struct OsFileFacts {
    bool exists;
    bool is_plain;
    bool is_folder;
    bool may_use;       /* this process may read and write it */
    bool group_may_use; /* its group may, and is not root's */
    uint32_t group;
    uint64_t bytes;
} OsFileFacts;

/* Follows links. */
OsFileFacts os_file_facts(const char *path);

/* Absolute and without links. */
const char *os_real_path(const char *path, Arena *arena);

const char *os_link_target(const char *path, Arena *arena);
const char *os_group_name(uint32_t group, Arena *arena);

/* The real path of the file that was opened. */
const char *os_library_path(OsLibrary *library, Arena *arena);

/* False for a library of another word size or processor, which Linux's dynamic linker passes over. */
bool os_library_fits(const char *path);

/* Unlike os_variable, tells an empty value from none. */
const char *os_variable_even_empty(const char *name);

#endif
