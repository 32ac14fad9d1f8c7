#include "runtime/diagnosis/search_path.h"

#include "base/os_inspect.h"

#include <string.h>

#if defined(__aarch64__)
#define MULTIARCH "aarch64-linux-gnu"
#else
#define MULTIARCH "x86_64-linux-gnu"
#endif

static const char *const system_folders[] = {
    "/lib/" MULTIARCH, "/usr/lib/" MULTIARCH, "/lib64", "/usr/lib64", "/lib", "/usr/lib"};

/* The layout of ld.so.cache. Offsets count from the header. */
static const char cache_magic[] = "glibc-ld.so.cache1.1";
enum {
    CACHE_COUNT_AT = 20,
    CACHE_HEADER_BYTES = 48,
    ENTRY_NAME_AT = 4,
    ENTRY_PATH_AT = 8,
    ENTRY_BYTES = 24
};

typedef struct Search {
    Machine *machine;
    const char *name;
    FoundLibrary *found;
    size_t count;
    size_t capacity;
} Search;

static void consider(Search *search, const char *path, const char *found_by)
{
    const char *real_path = os_real_path(path, &search->machine->words.arena);
    if (!real_path || search->count == search->capacity || !os_library_fits(real_path))
        return;
    for (size_t i = 0; i < search->count; i++)
        if (strcmp(search->found[i].real_path, real_path) == 0)
            return;
    search->found[search->count++] = (FoundLibrary){path, real_path, found_by};
}

static size_t number_at(const char *bytes)
{
    uint32_t number = 0;
    memcpy(&number, bytes, sizeof number);
    return number;
}

static void search_cache(Search *search)
{
    const char *cache = search->machine->linker_cache;
    size_t bytes = search->machine->linker_cache_bytes;
    /* Before glibc 2.32 a table in an older layout comes first. */
    for (; bytes >= CACHE_HEADER_BYTES && memcmp(cache, cache_magic, strlen(cache_magic)) != 0; bytes--)
        cache++;
    if (bytes < CACHE_HEADER_BYTES)
        return;
    size_t count = number_at(cache + CACHE_COUNT_AT);
    for (size_t i = 0; i < count && i < (bytes - CACHE_HEADER_BYTES) / ENTRY_BYTES; i++) {
        const char *entry = cache + CACHE_HEADER_BYTES + i * ENTRY_BYTES;
        size_t name = number_at(entry + ENTRY_NAME_AT);
        size_t path = number_at(entry + ENTRY_PATH_AT);
        if (name < bytes && path < bytes && strcmp(cache + name, search->name) == 0)
            consider(search, machine_path(search->machine, cache + path), "ld.so.cache");
    }
}

size_t search_path_find(Machine *machine, const char *name, FoundLibrary *found, size_t capacity)
{
    Search search = {.machine = machine, .name = name, .found = found, .capacity = capacity};
    Words *words = &machine->words;
    if (strchr(name, '/')) {
        consider(&search, name, "its path");
        return search.count;
    }
    const char *folders = os_variable("LD_LIBRARY_PATH");
    for (const char *folder; (folder = words_next(words, &folders, ":;"));)
        consider(&search, words_printf(words, "%s/%s", folder, name), "LD_LIBRARY_PATH");
    search_cache(&search);
    for (size_t i = 0; i < COUNT_OF(system_folders); i++)
        consider(&search, words_printf(words, "%s%s/%s", machine->root, system_folders[i], name),
                 "the system's folders");
    return search.count;
}
