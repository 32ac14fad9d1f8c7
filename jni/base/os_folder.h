/* A folder that only this user can change. It stays the one that was checked, whatever happens to its path.
 */
#ifndef MERAPI_BASE_OS_FOLDER_H
#define MERAPI_BASE_OS_FOLDER_H

#include "base/os.h"

#include <stdint.h>

typedef struct OsFolder OsFolder;

/* Appends the folder in which this user's programs keep their caches. False if the environment names none. */
bool os_user_cache_folder(Text *path);

/* Creates it and its parents, for this user alone, if they are missing. Fails if it belongs to another user
 * or others may write to it. The caller closes it. */
MUST_CHECK Status os_folder_open(const char *path, OsFolder *folder, Error *err);
void os_folder_close(OsFolder folder);

/* Appends the bytes of a plain file that only this user can change, and marks it as used now. */
MUST_CHECK Status os_folder_read(OsFolder folder, const char *name, size_t max_bytes, Text *contents,
                                 Error *err);

/* Readers see the old file or the new one. A crash may leave a draft, whose name starts with name. */
MUST_CHECK Status os_folder_replace(OsFolder folder, const char *name, const Text *contents, Error *err);

/* Does nothing if it cannot. */
void os_folder_remove(OsFolder folder, const char *name);

typedef struct OsFile {
    char name[80];
    uint64_t bytes;
    uint64_t used_ns; /* when it was last written or read through this interface */
} OsFile;

/* Lists the plain files whose names are wanted, and fit. The caller frees *files, after a failure too. */
MUST_CHECK Status os_folder_list(OsFolder folder, bool (*is_wanted)(const char *name), OsFile **files,
                                 size_t *count, Error *err);

#endif
