/* Files and the environment on POSIX. */
#define _GNU_SOURCE
#include "base/os.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char *os_variable(const char *name)
{
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

Status os_default_variable(const char *name, const char *value, Error *err)
{
    if (setenv(name, value, 0) != 0)
        return fail(err, STATUS_NO_MEMORY, "out of memory setting %s", name);
    return STATUS_OK;
}

static Status fail_reading(Error *err, const char *path, int code)
{
    return fail(err, code == ENOENT ? STATUS_NOT_FOUND : STATUS_HOST, "cannot read %s: %s", path,
                strerror(code));
}

Status os_read_file(const char *path, Text *contents, Error *err)
{
    FILE *file = fopen(path, "rbe");
    if (!file)
        return fail_reading(err, path, errno);
    char piece[4096];
    size_t length = sizeof piece;
    while (length == sizeof piece && !contents->failed) {
        length = fread(piece, 1, sizeof piece, file);
        text_append(contents, piece, length);
    }
    int code = ferror(file) ? errno : 0;
    (void)fclose(file); /* nothing was written, so nothing can be lost */
    if (code != 0)
        return fail_reading(err, path, code);
    return contents->failed ? fail(err, STATUS_NO_MEMORY, "out of memory reading %s", path) : STATUS_OK;
}

static bool ends_with(const char *string, const char *suffix)
{
    size_t length = strlen(string);
    size_t suffix_length = strlen(suffix);
    return length >= suffix_length && strcmp(string + length - suffix_length, suffix) == 0;
}

Status os_list_folder(const char *folder, const char *suffix, Text *paths, Error *err)
{
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, NULL, alphasort);
    if (count < 0)
        return fail_reading(err, folder, errno);
    const char *separator = ends_with(folder, "/") ? "" : "/";
    for (int i = 0; i < count; i++) {
        if (ends_with(entries[i]->d_name, suffix))
            text_printf(paths, "%s%s%s\n", folder, separator, entries[i]->d_name);
        free(entries[i]);
    }
    free(entries);
    return paths->failed ? fail(err, STATUS_NO_MEMORY, "out of memory listing %s", folder) : STATUS_OK;
}
