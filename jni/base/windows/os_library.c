/* Shared libraries on Windows. */
#include "base/os_inspect.h"
#include "base/windows/win32.h"

#include <stdlib.h>

enum {
    MAX_PATH_CHARS = 4096
};

/* Never from the current folder or PATH, where anyone may have left a file of that name. */
static HMODULE load(const WCHAR *name)
{
    if (!wcschr(name, L'\\'))
        return LoadLibraryExW(name, NULL, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS);
    WCHAR full[MAX_PATH_CHARS];
    DWORD length = GetFullPathNameW(name, MAX_PATH_CHARS, full, NULL);
    return LoadLibraryExW(length > 0 && length < MAX_PATH_CHARS ? full : name, NULL,
                          LOAD_WITH_ALTERED_SEARCH_PATH);
}

Status os_library_open(const char *name, OsLibrary **library, Error *err)
{
    *library = NULL;
    WCHAR *wide = wide_path(name);
    if (!wide)
        return fail_windows("open", name, GetLastError(), err);
    DWORD mode = 0;
    bool quiet = SetThreadErrorMode(SEM_FAILCRITICALERRORS, &mode); /* or a broken file opens a dialog */
    *library = (OsLibrary *)load(wide);
    DWORD code = GetLastError();
    if (quiet)
        (void)SetThreadErrorMode(mode, NULL);
    bool is_there = wcschr(wide, L'\\') && GetFileAttributesW(wide) != INVALID_FILE_ATTRIBUTES;
    free(wide);
    if (*library)
        return STATUS_OK;
    if (code == ERROR_MOD_NOT_FOUND && is_there)
        return fail(err, STATUS_HOST, "%s needs a library that is not installed", name);
    return fail_windows("open", name, code == ERROR_MOD_NOT_FOUND ? ERROR_FILE_NOT_FOUND : code, err);
}

OsFunction os_library_function(OsLibrary *library, const char *name)
{
    return (OsFunction)GetProcAddress((HMODULE)library, name);
}

const char *os_library_path(OsLibrary *library, Arena *arena)
{
    WCHAR wide[MAX_PATH_CHARS];
    DWORD length = GetModuleFileNameW((HMODULE)library, wide, MAX_PATH_CHARS);
    if (length == 0 || length >= MAX_PATH_CHARS)
        return NULL;
    Text path = {0};
    text_append_wide(&path, wide);
    const char *real = path.failed ? NULL : os_real_path(text_string(&path), arena);
    text_free(&path);
    return real;
}

bool os_library_fits(const char *path)
{
    (void)path;
    return true;
}
