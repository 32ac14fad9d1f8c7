/* Private folders on POSIX. */
#define _GNU_SOURCE
#include "base/os_folder.h"

#include "base/posix/variant.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    NANOSECONDS_PER_SECOND = 1000 * 1000 * 1000
};

static Status fail_to(const char *action, const char *name, int code, Error *err)
{
    Status status = code == ENOENT ? STATUS_NOT_FOUND : STATUS_HOST;
    fail(err, status, "cannot %s %s: %s", action, name, strerror(code));
    return status;
}

bool os_user_cache_folder(Text *path)
{
    const char *named = os_variable("XDG_CACHE_HOME");
    const char *home = os_variable("HOME");
    if (named && named[0] == '/')
        text_printf(path, "%s", named);
    else if (home && home[0] == '/')
        text_printf(path, "%s/.cache", home);
    else
        return false;
    return !path->failed;
}

static Status check_private(int descriptor, const char *name, struct stat *facts, Error *err)
{
    if (fstat(descriptor, facts) != 0)
        return fail_to("examine", name, errno, err);
    if (facts->st_uid != geteuid())
        return fail(err, STATUS_HOST, "%s belongs to another user", name);
    if (facts->st_mode & (S_IWGRP | S_IWOTH))
        return fail(err, STATUS_HOST, "other users may write to %s", name);
    return STATUS_OK;
}

static Status create_folders(const char *path, Error *err)
{
    char prefix[PATH_MAX];
    size_t length = strlen(path);
    if (length >= sizeof prefix)
        return fail_to("create", path, ENAMETOOLONG, err);
    for (size_t end = 1; end <= length; end++) {
        if (end < length && path[end] != '/')
            continue;
        memcpy(prefix, path, end);
        prefix[end] = '\0';
        if (access(prefix, F_OK) != 0 && mkdir(prefix, S_IRWXU) != 0 && errno != EEXIST)
            return fail_to("create", prefix, errno, err);
    }
    return STATUS_OK;
}

Status os_folder_open(const char *path, OsFolder *folder, Error *err)
{
    TRY(create_folders(path, err));
    folder->descriptor = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder->descriptor < 0)
        return fail_to("open", path, errno, err);
    struct stat facts;
    Status status = check_private(folder->descriptor, path, &facts, err);
    if (status != STATUS_OK)
        os_folder_close(*folder);
    return status;
}

void os_folder_close(OsFolder folder)
{
    (void)close(folder.descriptor); /* nothing was written through it */
}

static Status read_all(int descriptor, const char *name, size_t max_bytes, Text *contents, Error *err)
{
    struct stat facts;
    TRY(check_private(descriptor, name, &facts, err));
    if (!S_ISREG(facts.st_mode) || (uint64_t)facts.st_size > max_bytes)
        return fail(err, STATUS_INVALID, "%s is no plain file of at most %zu bytes", name, max_bytes);
    char piece[16 * 1024];
    for (off_t done = 0; done < facts.st_size && !contents->failed;) {
        ssize_t length = read(descriptor, piece, sizeof piece);
        if (length < 0 && errno == EINTR)
            continue;
        if (length <= 0)
            return fail_to("read", name, length < 0 ? errno : EIO, err);
        text_append(contents, piece, (size_t)length);
        done += length;
    }
    return contents->failed ? fail(err, STATUS_NO_MEMORY, "out of memory reading %s", name) : STATUS_OK;
}

Status os_folder_read(OsFolder folder, const char *name, size_t max_bytes, Text *contents, Error *err)
{
    /* Not blocking, since it might be a pipe. */
    int descriptor = openat(folder.descriptor, name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (descriptor < 0)
        return fail_to("open", name, errno, err);
    Status status = read_all(descriptor, name, max_bytes, contents, err);
    if (status == STATUS_OK)
        (void)futimens(descriptor, NULL); /* a read-only folder still serves */
    (void)close(descriptor);
    return status;
}

static Status write_all(int descriptor, const char *name, const Text *contents, Error *err)
{
    for (size_t done = 0; done < contents->length;) {
        ssize_t length = write(descriptor, contents->chars + done, contents->length - done);
        if (length < 0 && errno == EINTR)
            continue;
        if (length <= 0)
            return fail_to("write", name, length < 0 ? errno : EIO, err);
        done += (size_t)length;
    }
    return STATUS_OK;
}

Status os_folder_replace(OsFolder folder, const char *name, const Text *contents, Error *err)
{
    char draft[NAME_MAX + 1];
    int length = snprintf(draft, sizeof draft, "%s.%x-%llx", name, (unsigned)getpid(),
                          (unsigned long long)os_nanoseconds());
    if (length < 0 || (size_t)length >= sizeof draft)
        return fail_to("create", name, ENAMETOOLONG, err);
    int descriptor =
        openat(folder.descriptor, draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (descriptor < 0)
        return fail_to("create", draft, errno, err);
    Status status = write_all(descriptor, draft, contents, err);
    if (close(descriptor) != 0 && status == STATUS_OK)
        status = fail_to("write", draft, errno, err);
    if (status == STATUS_OK && renameat(folder.descriptor, draft, folder.descriptor, name) != 0)
        status = fail_to("replace", name, errno, err);
    if (status != STATUS_OK)
        os_folder_remove(folder, draft);
    return status;
}

void os_folder_remove(OsFolder folder, const char *name)
{
    (void)unlinkat(folder.descriptor, name, 0);
}

/* False if it is no plain file, or has gone. */
static bool describe(OsFolder folder, const char *name, OsFile *file)
{
    struct stat facts;
    size_t length = strlen(name);
    if (length >= sizeof file->name || fstatat(folder.descriptor, name, &facts, AT_SYMLINK_NOFOLLOW) != 0)
        return false;
    memcpy(file->name, name, length + 1);
    file->bytes = (uint64_t)facts.st_size;
    struct timespec used = variant_change_time(&facts);
    file->used_ns = (uint64_t)used.tv_sec * NANOSECONDS_PER_SECOND + (uint64_t)used.tv_nsec;
    return S_ISREG(facts.st_mode);
}

static Status list_entries(OsFolder folder, DIR *entries, bool (*is_wanted)(const char *name), OsFile **files,
                           size_t *count, Error *err)
{
    size_t capacity = 0;
    for (;;) {
        if (*count == capacity) {
            capacity = 2 * capacity + 64;
            OsFile *larger = realloc(*files, capacity * sizeof **files);
            if (!larger)
                return fail(err, STATUS_NO_MEMORY, "out of memory listing a folder");
            *files = larger;
        }
        errno = 0;
        const struct dirent *entry = readdir(entries);
        if (!entry)
            return errno == 0 ? STATUS_OK : fail_to("list", "a folder", errno, err);
        if (is_wanted(entry->d_name) && describe(folder, entry->d_name, *files + *count))
            ++*count;
    }
}

Status os_folder_list(OsFolder folder, bool (*is_wanted)(const char *name), OsFile **files, size_t *count,
                      Error *err)
{
    *files = NULL;
    *count = 0;
    int descriptor = openat(folder.descriptor, ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    DIR *entries = descriptor < 0 ? NULL : fdopendir(descriptor);
    Status status = entries ? list_entries(folder, entries, is_wanted, files, count, err)
                            : fail_to("list", "a folder", errno, err);
    if (entries)
        (void)closedir(entries);
    else if (descriptor >= 0)
        (void)close(descriptor);
    return status;
}
