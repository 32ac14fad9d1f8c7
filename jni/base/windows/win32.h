/* The calls of Windows that several files need, in terms of UTF-8, Text and Error. */
#ifndef MERAPI_BASE_WINDOWS_WIN32_H
#define MERAPI_BASE_WINDOWS_WIN32_H

#include "base/text.h"

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

/* The caller frees it. NULL, with the last error set, if memory runs out or the bytes are not UTF-8. */
WCHAR *wide_from(const char *utf8);

/* As wide_from, with each slash turned into a backslash. */
WCHAR *wide_path(const char *utf8);

void text_append_wide(Text *text, const WCHAR *wide);

/* Says "cannot ACTION NAME" with the system's words for code. STATUS_NOT_FOUND if those mean no such file. */
Status fail_windows(const char *action, const char *name, DWORD code, Error *err);

/* CreateFileW for something that exists, whoever else has it open. Sets the last error. */
HANDLE open_existing(const char *path, DWORD access, DWORD flags);

/* Appends what is left of the file. */
MUST_CHECK Status read_handle(HANDLE file, const char *name, Text *contents, Error *err);

/* Appends the path of an open file, absolute and without links, in the form that starts with \\?\. */
bool final_path(HANDLE file, Text *path);

/* Calls visit for each entry of the folder. The visitor is the first member of the caller's own state. */
typedef struct EntryVisitor EntryVisitor;
struct EntryVisitor {
    void (*visit)(EntryVisitor *visitor, const char *name, const WIN32_FIND_DATAW *facts);
};
MUST_CHECK Status visit_entries(const char *folder, EntryVisitor *visitor, Error *err);

#endif
