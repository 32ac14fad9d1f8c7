#include "base/windows/os_registry.h"

#include <windows.h>

#define VENDORS "SOFTWARE\\Khronos\\OpenCL\\Vendors"
#define ADAPTERS "SYSTEM\\CurrentControlSet\\Control\\Class\\{4d36e968-e325-11ce-bfc1-08002be10318}"

enum {
    MAX_PATH_CHARS = 2048,
    MAX_KEY_CHARS = 256,
    UTF8_BYTES_PER_CHAR = 3
};

static void report(OsRegistryVisitor *visitor, const WCHAR *library, const char *key, bool enabled)
{
    char utf8[UTF8_BYTES_PER_CHAR * MAX_PATH_CHARS];
    if (*library && WideCharToMultiByte(CP_UTF8, 0, library, -1, utf8, (int)sizeof utf8, NULL, NULL) > 0)
        visitor->visit(visitor, utf8, key, enabled);
}

/* Each value is named after a library, and is the DWORD 0 if that is to be loaded. */
static LSTATUS visit_vendor(OsRegistryVisitor *visitor, HKEY vendors, DWORD index)
{
    WCHAR library[MAX_PATH_CHARS];
    DWORD length = MAX_PATH_CHARS;
    LSTATUS code = RegEnumValueW(vendors, index, library, &length, NULL, NULL, NULL, NULL);
    if (code != ERROR_SUCCESS)
        return code;
    DWORD disabled = 1;
    DWORD bytes = sizeof disabled;
    code = RegGetValueW(vendors, NULL, library, RRF_RT_REG_DWORD, NULL, &disabled, &bytes);
    report(visitor, library, "HKLM\\" VENDORS, code == ERROR_SUCCESS && disabled == 0);
    return ERROR_SUCCESS;
}

static LSTATUS visit_adapter(OsRegistryVisitor *visitor, HKEY adapters, DWORD index)
{
    WCHAR adapter[MAX_KEY_CHARS];
    DWORD length = MAX_KEY_CHARS;
    LSTATUS code = RegEnumKeyExW(adapters, index, adapter, &length, NULL, NULL, NULL, NULL);
    if (code != ERROR_SUCCESS)
        return code;
    WCHAR libraries[MAX_PATH_CHARS + 2] = {0};
    DWORD bytes = MAX_PATH_CHARS * sizeof(WCHAR);
    /* Most subkeys have no such value, and some may not be read. */
    if (RegGetValueW(adapters, adapter, L"OpenCLDriverName", RRF_RT_REG_SZ | RRF_RT_REG_MULTI_SZ, NULL,
                     libraries, &bytes) != ERROR_SUCCESS)
        return ERROR_SUCCESS;
    for (const WCHAR *library = libraries; *library; library += wcslen(library) + 1)
        report(visitor, library, "HKLM\\" ADAPTERS, true);
    return ERROR_SUCCESS;
}

static Status visit_key(OsRegistryVisitor *visitor, const char *name,
                        LSTATUS (*visit_entry)(OsRegistryVisitor *, HKEY, DWORD), Error *err)
{
    HKEY key = NULL;
    LSTATUS code = RegOpenKeyExA(HKEY_LOCAL_MACHINE, name, 0, KEY_READ, &key);
    if (code == ERROR_FILE_NOT_FOUND)
        return STATUS_OK;
    bool opened = code == ERROR_SUCCESS;
    for (DWORD index = 0; opened && (code == ERROR_SUCCESS || code == ERROR_MORE_DATA); index++)
        code = visit_entry(visitor, key, index);
    if (opened)
        (void)RegCloseKey(key); /* nothing was written, so nothing can be lost */
    if (code != ERROR_NO_MORE_ITEMS)
        return fail(err, STATUS_HOST, "cannot read HKLM\\%s (error %ld)", name, code);
    return STATUS_OK;
}

Status os_registry_list_drivers(OsRegistryVisitor *visitor, Error *err)
{
    Status vendors = visit_key(visitor, VENDORS, visit_vendor, err);
    Status adapters = visit_key(visitor, ADAPTERS, visit_adapter, err);
    return adapters != STATUS_OK ? adapters : vendors;
}
