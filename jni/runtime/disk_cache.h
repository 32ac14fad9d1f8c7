/* Bytes under keys, in a folder of the user's that any number of processes share. Nothing that goes wrong
 * with the folder or an entry is more than a miss. */
#ifndef MERAPI_RUNTIME_DISK_CACHE_H
#define MERAPI_RUNTIME_DISK_CACHE_H

#include "base/text.h"

enum {
    DISK_CACHE_MAX_BYTES = 256 * 1024 * 1024,
    DISK_CACHE_MAX_ENTRIES = 2048,
    DISK_CACHE_MAX_ENTRY_BYTES = DISK_CACHE_MAX_BYTES / 8
};

/* The cache is off until this is called, which must not be during a build. setting is a folder, "off", or
 * empty for the usual place. A failure says why a folder that it names cannot be used at present. */
MUST_CHECK Status disk_cache_choose(const char *setting, Error *err);

/* Whether there is a folder to use. */
bool disk_cache_is_on(void);

/* Appends the value, if an entry is intact and has exactly this key. */
bool disk_cache_load(const Text *key, Text *value);

/* Then removes the least recently used entries that exceed the limits. */
void disk_cache_store(const Text *key, const char *value, size_t value_bytes);

#endif
