/* Who may change a file on Windows. The system and the administrators count as root does elsewhere. */
#ifndef MERAPI_BASE_WINDOWS_PRIVACY_H
#define MERAPI_BASE_WINDOWS_PRIVACY_H

#include "base/windows/win32.h"

/* Fails if the file belongs to another user, or others may write to it. It must be open for READ_CONTROL. */
MUST_CHECK Status privacy_check(HANDLE file, const char *name, Error *err);

/* Creates a folder for this user alone. One that is there already is no failure. */
MUST_CHECK Status privacy_create_folder(const WCHAR *path, const char *name, Error *err);

#endif
