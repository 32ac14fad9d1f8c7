/* Shared libraries on macOS. */
#include "base/os_inspect.h"
#include "base/posix/variant.h"

#include <dlfcn.h>
#include <mach-o/dyld.h>
#include <mach-o/loader.h>
#include <string.h>

/* dyld lists each place that it tried, and why that was no use. */
bool variant_says_absent(const char *message, const char *name)
{
    (void)name;
    return (strstr(message, "no such file") || strstr(message, "image not found")) &&
           !strstr(message, "Library not loaded") && !strstr(message, "mach-o file") &&
           !strstr(message, "code signature");
}

size_t os_loaded_functions(const char *prefix, const char *name, OsFunction *found, size_t capacity)
{
    size_t count = 0;
    const char *path = NULL;
    for (uint32_t i = 0; count < capacity && (path = _dyld_get_image_name(i)); i++) {
        const char *slash = strrchr(path, '/');
        if (strncmp(slash ? slash + 1 : path, prefix, strlen(prefix)) != 0)
            continue;
        OsLibrary *library = dlopen(path, RTLD_LAZY | RTLD_NOLOAD);
        OsFunction function = library ? os_library_function(library, name) : NULL;
        if (function)
            found[count++] = function;
    }
    return count;
}

/* The segment of code starts with the library's header. */
CodeSegment variant_segment_around(uintptr_t address)
{
    Dl_info library;
    if (!dladdr((const void *)address, &library))
        return (CodeSegment){0};
    const struct mach_header_64 *header = library.dli_fbase;
    const char *next = (const char *)(header + 1);
    for (uint32_t i = 0; i < header->ncmds; i++) {
        const struct segment_command_64 *command = (const struct segment_command_64 *)next;
        if (command->cmd == LC_SEGMENT_64 && strcmp(command->segname, SEG_TEXT) == 0)
            return (CodeSegment){(uintptr_t)header, command->vmsize};
        next += command->cmdsize;
    }
    return (CodeSegment){0};
}

/* The system's own libraries are in a shared cache and have no file, so the name stands as dyld has it. */
const char *os_library_path(OsLibrary *library, Arena *arena)
{
    Dl_info place;
    const void *function = dlsym(library, "clGetExtensionFunctionAddress");
    return function && dladdr(function, &place) ? arena_strdup(arena, place.dli_fname) : NULL;
}

bool os_library_fits(const char *path)
{
    (void)path;
    return true;
}
