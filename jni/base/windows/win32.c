#include "base/windows/win32.h"

#include <stdlib.h>
#include <string.h>

enum {
    MESSAGE_CHARS = 256
};

WCHAR *wide_from(const char *utf8)
{
    int count = MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, utf8, -1, NULL, 0);
    if (count == 0)
        return NULL;
    WCHAR *wide = calloc((size_t)count, sizeof *wide);
    if (wide)
        (void)MultiByteToWideChar(CP_UTF8, 0, utf8, -1, wide, count); /* measured above */
    else
        SetLastError(ERROR_NOT_ENOUGH_MEMORY);
    return wide;
}

WCHAR *wide_path(const char *utf8)
{
    WCHAR *path = wide_from(utf8);
    for (WCHAR *at = path; at && *at; at++)
        if (*at == L'/')
            *at = L'\\';
    return path;
}

void text_append_wide(Text *text, const WCHAR *wide)
{
    int bytes = WideCharToMultiByte(CP_UTF8, 0, wide, -1, NULL, 0, NULL, NULL);
    char *utf8 = bytes > 0 ? malloc((size_t)bytes) : NULL;
    if (utf8 && WideCharToMultiByte(CP_UTF8, 0, wide, -1, utf8, bytes, NULL, NULL) == bytes)
        text_append(text, utf8, (size_t)bytes - 1);
    else
        text->failed = true;
    free(utf8);
}

Status fail_windows(const char *action, const char *name, DWORD code, Error *err)
{
    WCHAR message[MESSAGE_CHARS] = {0};
    DWORD length = FormatMessageW(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS, NULL, code, 0,
                                  message, MESSAGE_CHARS, NULL);
    while (length > 0 && wcschr(L". \r\n", message[length - 1]))
        message[--length] = L'\0';
    Text words = {0};
    text_append_wide(&words, message);
    Status status = code == ERROR_FILE_NOT_FOUND || code == ERROR_PATH_NOT_FOUND ? STATUS_NOT_FOUND
                    : code == ERROR_NOT_ENOUGH_MEMORY                            ? STATUS_NO_MEMORY
                                                                                 : STATUS_HOST;
    fail(err, status, "cannot %s %s: %s (error %lu)", action, name, text_string(&words), code);
    text_free(&words);
    return status;
}

HANDLE open_existing(const char *path, DWORD access, DWORD flags)
{
    WCHAR *wide = wide_path(path);
    HANDLE file = wide ? CreateFileW(wide, access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
                                     NULL, OPEN_EXISTING, flags, NULL)
                       : INVALID_HANDLE_VALUE;
    DWORD code = GetLastError();
    free(wide);
    SetLastError(code);
    return file;
}

Status read_handle(HANDLE file, const char *name, Text *contents, Error *err)
{
    char piece[16 * 1024];
    for (DWORD length = 1; length > 0 && !contents->failed;) {
        if (!ReadFile(file, piece, sizeof piece, &length, NULL))
            return fail_windows("read", name, GetLastError(), err);
        text_append(contents, piece, length);
    }
    return contents->failed ? fail(err, STATUS_NO_MEMORY, "out of memory reading %s", name) : STATUS_OK;
}

bool final_path(HANDLE file, Text *path)
{
    DWORD count = GetFinalPathNameByHandleW(file, NULL, 0, 0) + 1;
    WCHAR *wide = calloc(count, sizeof *wide);
    DWORD length = wide ? GetFinalPathNameByHandleW(file, wide, count, 0) : 0;
    bool found = length > 0 && length < count;
    if (found)
        text_append_wide(path, wide);
    free(wide);
    return found && !path->failed;
}

Status visit_entries(const char *folder, EntryVisitor *visitor, Error *err)
{
    Text pattern = {0};
    text_printf(&pattern, "%s\\*", folder);
    WCHAR *wide = pattern.failed ? NULL : wide_path(text_string(&pattern));
    WIN32_FIND_DATAW entry;
    HANDLE search = wide ? FindFirstFileW(wide, &entry) : INVALID_HANDLE_VALUE;
    DWORD code = pattern.failed                   ? ERROR_NOT_ENOUGH_MEMORY
                 : search == INVALID_HANDLE_VALUE ? GetLastError()
                                                  : ERROR_SUCCESS;
    free(wide);
    text_free(&pattern);
    while (code == ERROR_SUCCESS) {
        Text name = {0};
        text_append_wide(&name, entry.cFileName);
        if (!name.failed)
            visitor->visit(visitor, text_string(&name), &entry);
        code = name.failed                     ? ERROR_NOT_ENOUGH_MEMORY
               : FindNextFileW(search, &entry) ? ERROR_SUCCESS
                                               : GetLastError();
        text_free(&name);
    }
    if (search != INVALID_HANDLE_VALUE)
        (void)FindClose(search);
    return code == ERROR_NO_MORE_FILES ? STATUS_OK : fail_windows("list", folder, code, err);
}
