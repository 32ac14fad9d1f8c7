/* Reads a registry of the test's own, which stands in for HKLM in this process. */
#include "base/text.h"
#include "base/windows/os_registry.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <windows.h>

#define SCRATCH L"Software\\MerapiRegistryTest"
#define VENDORS L"SOFTWARE\\Khronos\\OpenCL\\Vendors"
#define ADAPTERS L"SYSTEM\\CurrentControlSet\\Control\\Class\\{4d36e968-e325-11ce-bfc1-08002be10318}\\"

typedef struct Collector {
    OsRegistryVisitor visitor;
    Text lines;
} Collector;

static HKEY scratch;

static void require(bool holds, const char *what)
{
    if (!holds) {
        printf("FAILED: %s\n", what);
        (void)RegDeleteTreeW(HKEY_CURRENT_USER, SCRATCH);
        exit(1);
    }
}

static void set(const WCHAR *key, const WCHAR *name, DWORD type, const void *value, DWORD bytes)
{
    require(RegSetKeyValueW(scratch, key, name, type, value, bytes) == ERROR_SUCCESS, "setting a value");
}

static void collect(OsRegistryVisitor *visitor, const char *library, const char *key, bool enabled)
{
    text_printf(&((Collector *)visitor)->lines, "%s %s %s\n", strstr(key, "Khronos") ? "vendor" : "adapter",
                enabled ? "on" : "off", library);
}

static void expect_drivers(const char *expected)
{
    Collector collector = {.visitor = {collect}};
    Error err = {0};
    Status status = os_registry_list_drivers(&collector.visitor, &err);
    require(status == STATUS_OK, error_message(&err));
    require(strcmp(text_string(&collector.lines), expected) == 0, text_string(&collector.lines));
    text_free(&collector.lines);
}

int main(void)
{
    require(RegCreateKeyW(HKEY_CURRENT_USER, SCRATCH, &scratch) == ERROR_SUCCESS &&
                RegOverridePredefKey(HKEY_LOCAL_MACHINE, scratch) == ERROR_SUCCESS,
            "standing in for HKLM");
    expect_drivers("");

    static const WCHAR one[] = L"C:\\d.dll";
    static const WCHAR two[] = L"C:\\e.dll\0C:\\f.dll\0";
    set(VENDORS, L"C:\\a \u00f6.dll", REG_DWORD, &(DWORD){0}, sizeof(DWORD));
    set(VENDORS, L"C:\\b.dll", REG_DWORD, &(DWORD){1}, sizeof(DWORD));
    set(VENDORS, L"C:\\c.dll", REG_SZ, L"0", sizeof L"0");
    set(ADAPTERS L"0000", L"OpenCLDriverName", REG_SZ, one, sizeof one);
    set(ADAPTERS L"0001", L"DriverDesc", REG_SZ, one, sizeof one);
    set(ADAPTERS L"0002", L"OpenCLDriverName", REG_MULTI_SZ, two, sizeof two);
    expect_drivers("vendor on C:\\a \xc3\xb6.dll\nvendor off C:\\b.dll\nvendor off C:\\c.dll\n"
                   "adapter on C:\\d.dll\nadapter on C:\\e.dll\nadapter on C:\\f.dll\n");
    require(RegDeleteTreeW(HKEY_CURRENT_USER, SCRATCH) == ERROR_SUCCESS, "cleaning up");
    printf("The registry is read right.\n");
    return 0;
}
