/* Private folders on Windows. While one is open, neither it nor a folder above it can be renamed. */
#include "base/os_folder.h"

#include "base/windows/privacy.h"

#include <stdlib.h>
#include <string.h>

enum {
    NANOSECONDS_PER_TICK = 100
};
#define TICKS_BEFORE_1970 UINT64_C(116444736000000000)

bool os_user_cache_folder(Text *path)
{
    const char *local = os_variable("LOCALAPPDATA");
    if (local)
        text_printf(path, "%s", local);
    return local && !path->failed;
}

static Status create_folders(WCHAR *path, const char *name, Error *err)
{
    if (GetFileAttributesW(path) != INVALID_FILE_ATTRIBUTES)
        return STATUS_OK;
    WCHAR *last = wcsrchr(path, L'\\');
    if (last && last > path) {
        *last = L'\0';
        Status status = create_folders(path, name, err);
        *last = L'\\';
        TRY(status);
    }
    return privacy_create_folder(path, name, err);
}

static Status check_folder(HANDLE folder, const char *path, Error *err)
{
    BY_HANDLE_FILE_INFORMATION about;
    if (!GetFileInformationByHandle(folder, &about))
        return fail_windows("examine", path, GetLastError(), err);
    if (!(about.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY))
        return fail_windows("open", path, ERROR_DIRECTORY, err);
    return privacy_check(folder, path, err);
}

Status os_folder_open(const char *path, OsFolder *folder, Error *err)
{
    WCHAR *wide = wide_path(path);
    Status status = wide ? create_folders(wide, path, err) : fail_windows("open", path, GetLastError(), err);
    if (status == STATUS_OK) {
        folder->handle = CreateFileW(wide, GENERIC_READ, FILE_SHARE_READ | FILE_SHARE_WRITE, NULL,
                                     OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, NULL);
        if (folder->handle == INVALID_HANDLE_VALUE)
            status = fail_windows("open", path, GetLastError(), err);
        else if ((status = check_folder(folder->handle, path, err)) != STATUS_OK)
            os_folder_close(*folder);
    }
    free(wide);
    return status;
}

void os_folder_close(OsFolder folder)
{
    (void)CloseHandle(folder.handle); /* nothing was written through it */
}

/* The caller frees it. NULL if there is no memory, or the folder's disk has gone. */
static WCHAR *path_in(OsFolder folder, const char *name)
{
    Text path = {0};
    bool found = final_path(folder.handle, &path);
    text_printf(&path, "\\%s", name);
    WCHAR *wide = found && !path.failed ? wide_from(text_string(&path)) : NULL;
    text_free(&path);
    return wide;
}

static Status open_in(OsFolder folder, const char *name, DWORD access, DWORD disposition, HANDLE *file,
                      Error *err)
{
    WCHAR *path = path_in(folder, name);
    if (!path)
        return fail_windows("open", name, ERROR_PATH_NOT_FOUND, err);
    *file = CreateFileW(path, access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL,
                        disposition, FILE_FLAG_OPEN_REPARSE_POINT, NULL);
    DWORD code = GetLastError();
    free(path);
    return *file != INVALID_HANDLE_VALUE ? STATUS_OK : fail_windows("open", name, code, err);
}

static bool is_plain(DWORD attributes)
{
    return !(attributes & (FILE_ATTRIBUTE_DIRECTORY | FILE_ATTRIBUTE_REPARSE_POINT));
}

static Status read_all(HANDLE file, const char *name, size_t max_bytes, Text *contents, Error *err)
{
    TRY(privacy_check(file, name, err));
    BY_HANDLE_FILE_INFORMATION about;
    if (!GetFileInformationByHandle(file, &about))
        return fail_windows("examine", name, GetLastError(), err);
    if (!is_plain(about.dwFileAttributes) ||
        ((uint64_t)about.nFileSizeHigh << 32 | about.nFileSizeLow) > max_bytes)
        return fail(err, STATUS_INVALID, "%s is no plain file of at most %zu bytes", name, max_bytes);
    return read_handle(file, name, contents, err);
}

/* A read-only folder still serves. */
static void mark_used(OsFolder folder, const char *name)
{
    HANDLE file = NULL;
    Error err = {0};
    if (open_in(folder, name, FILE_WRITE_ATTRIBUTES, OPEN_EXISTING, &file, &err) == STATUS_OK) {
        FILETIME now;
        GetSystemTimeAsFileTime(&now);
        (void)SetFileTime(file, NULL, NULL, &now);
        (void)CloseHandle(file);
    }
    error_clear(&err);
}

Status os_folder_read(OsFolder folder, const char *name, size_t max_bytes, Text *contents, Error *err)
{
    HANDLE file = NULL;
    TRY(open_in(folder, name, GENERIC_READ, OPEN_EXISTING, &file, err));
    Status status = read_all(file, name, max_bytes, contents, err);
    (void)CloseHandle(file);
    if (status == STATUS_OK)
        mark_used(folder, name);
    return status;
}

static Status write_new(OsFolder folder, const char *name, const Text *contents, Error *err)
{
    HANDLE file = NULL;
    TRY(open_in(folder, name, GENERIC_WRITE, CREATE_NEW, &file, err));
    Status status = STATUS_OK;
    for (size_t done = 0; done < contents->length && status == STATUS_OK;) {
        size_t left = contents->length - done;
        DWORD length = 0;
        if (!WriteFile(file, contents->chars + done, left < MAXLONG ? (DWORD)left : MAXLONG, &length, NULL) ||
            length == 0)
            status = fail_windows("write", name, GetLastError(), err);
        done += length;
    }
    if (!CloseHandle(file) && status == STATUS_OK)
        status = fail_windows("write", name, GetLastError(), err);
    return status;
}

static Status rename_in(OsFolder folder, const char *draft, const char *name, Error *err)
{
    WCHAR *from = path_in(folder, draft);
    WCHAR *to = path_in(folder, name);
    Status status = from && to && MoveFileExW(from, to, MOVEFILE_REPLACE_EXISTING)
                        ? STATUS_OK
                        : fail_windows("replace", name, GetLastError(), err);
    free(from);
    free(to);
    return status;
}

Status os_folder_replace(OsFolder folder, const char *name, const Text *contents, Error *err)
{
    Text draft = {0};
    text_printf(&draft, "%s.%lx-%llx", name, GetCurrentThreadId(), (unsigned long long)os_nanoseconds());
    Status status = draft.failed ? fail(err, STATUS_NO_MEMORY, "out of memory writing %s", name)
                                 : write_new(folder, text_string(&draft), contents, err);
    if (status == STATUS_OK)
        status = rename_in(folder, text_string(&draft), name, err);
    if (status != STATUS_OK && !draft.failed)
        os_folder_remove(folder, text_string(&draft));
    text_free(&draft);
    return status;
}

void os_folder_remove(OsFolder folder, const char *name)
{
    WCHAR *path = path_in(folder, name);
    if (path)
        (void)DeleteFileW(path);
    free(path);
}

typedef struct Collector {
    EntryVisitor visitor;
    bool (*is_wanted)(const char *name);
    OsFile *files;
    size_t count;
    size_t capacity;
    bool failed;
} Collector;

static void collect(EntryVisitor *visitor, const char *name, const WIN32_FIND_DATAW *facts)
{
    Collector *collector = (Collector *)visitor;
    uint64_t ticks =
        (uint64_t)facts->ftLastWriteTime.dwHighDateTime << 32 | facts->ftLastWriteTime.dwLowDateTime;
    OsFile file = {.bytes = (uint64_t)facts->nFileSizeHigh << 32 | facts->nFileSizeLow,
                   .used_ns =
                       ticks > TICKS_BEFORE_1970 ? (ticks - TICKS_BEFORE_1970) * NANOSECONDS_PER_TICK : 0};
    size_t length = strlen(name);
    if (length >= sizeof file.name || !is_plain(facts->dwFileAttributes) || !collector->is_wanted(name))
        return;
    memcpy(file.name, name, length + 1);
    if (collector->count == collector->capacity) {
        size_t capacity = 2 * collector->capacity + 64;
        OsFile *larger = realloc(collector->files, capacity * sizeof file);
        collector->failed |= !larger;
        if (!larger)
            return;
        collector->files = larger;
        collector->capacity = capacity;
    }
    collector->files[collector->count++] = file;
}

Status os_folder_list(OsFolder folder, bool (*is_wanted)(const char *name), OsFile **files, size_t *count,
                      Error *err)
{
    Collector collector = {.visitor = {collect}, .is_wanted = is_wanted};
    Text path = {0};
    Status status = final_path(folder.handle, &path)
                        ? visit_entries(text_string(&path), &collector.visitor, err)
                        : fail_windows("list", "a folder", ERROR_PATH_NOT_FOUND, err);
    text_free(&path);
    *files = collector.files;
    *count = collector.count;
    return status == STATUS_OK && collector.failed
               ? fail(err, STATUS_NO_MEMORY, "out of memory listing a folder")
               : status;
}
