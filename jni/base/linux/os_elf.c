/* Shared libraries on Linux. */
#define _GNU_SOURCE
#include "base/os_inspect.h"
#include "base/posix/variant.h"

#include <dlfcn.h>
#include <link.h>
#include <stdio.h>
#include <string.h>

/* The loader's message starts with the file that it could not open, which may be a dependency. */
bool variant_says_absent(const char *message, const char *name)
{
    size_t length = strlen(name);
    return strncmp(message, name, length) == 0 &&
           strstr(message + length, "cannot open shared object file") &&
           !strstr(message + length, "Permission denied");
}

typedef struct LoadedSearch {
    const char *prefix;
    Text paths; /* each ends in a zero byte */
} LoadedSearch;

static int collect_path(struct dl_phdr_info *library, size_t size, void *argument)
{
    (void)size;
    LoadedSearch *search = argument;
    const char *path = library->dlpi_name ? library->dlpi_name : "";
    const char *slash = strrchr(path, '/');
    if (strncmp(slash ? slash + 1 : path, search->prefix, strlen(search->prefix)) == 0)
        text_append(&search->paths, path, strlen(path) + 1);
    return 0;
}

size_t os_loaded_functions(const char *prefix, const char *name, OsFunction *found, size_t capacity)
{
    /* Opening inside the walk would take the loader's two locks in the wrong order. */
    LoadedSearch search = {.prefix = prefix};
    (void)dl_iterate_phdr(collect_path, &search);
    const char *paths = text_string(&search.paths);
    size_t length = search.paths.failed ? 0 : search.paths.length;
    size_t count = 0;
    for (size_t at = 0; at < length && count < capacity; at += strlen(paths + at) + 1) {
        OsLibrary *library = dlopen(paths + at, RTLD_LAZY | RTLD_NOLOAD);
        OsFunction function = library ? os_library_function(library, name) : NULL;
        if (function)
            found[count++] = function;
    }
    text_free(&search.paths);
    return count;
}

typedef struct SegmentSearch {
    uintptr_t address;
    CodeSegment found;
} SegmentSearch;

static int find_segment(struct dl_phdr_info *library, size_t size, void *argument)
{
    (void)size;
    SegmentSearch *search = argument;
    for (size_t i = 0; i < library->dlpi_phnum; i++) {
        CodeSegment segment = {library->dlpi_addr + library->dlpi_phdr[i].p_vaddr,
                               library->dlpi_phdr[i].p_memsz};
        if (library->dlpi_phdr[i].p_type == PT_LOAD && search->address - segment.start < segment.bytes) {
            search->found = segment;
            return 1;
        }
    }
    return 0;
}

CodeSegment variant_segment_around(uintptr_t address)
{
    SegmentSearch search = {.address = address};
    (void)dl_iterate_phdr(find_segment, &search);
    return search.found;
}

const char *os_library_path(OsLibrary *library, Arena *arena)
{
    struct link_map *map = NULL;
    return dlinfo(library, RTLD_DI_LINKMAP, &map) == 0 && map ? os_real_path(map->l_name, arena) : NULL;
}

static bool read_header(const char *path, ElfW(Ehdr) * header)
{
    FILE *file = os_file_facts(path).is_plain ? fopen(path, "rbe") : NULL;
    if (!file)
        return false;
    bool complete = fread(header, sizeof *header, 1, file) == 1;
    (void)fclose(file); /* nothing was written, so nothing can be lost */
    return complete && memcmp(header->e_ident, ELFMAG, SELFMAG) == 0;
}

bool os_library_fits(const char *path)
{
    ElfW(Ehdr) own;
    ElfW(Ehdr) other;
    /* The linker stops at a file that is no library at all, so that one counts. */
    if (!read_header("/proc/self/exe", &own) || !read_header(path, &other))
        return true;
    return own.e_ident[EI_CLASS] == other.e_ident[EI_CLASS] && own.e_machine == other.e_machine;
}
