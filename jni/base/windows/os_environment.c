/* The environment on Windows. */
#include "base/os_inspect.h"
#include "base/windows/win32.h"

#include <stdlib.h>
#include <string.h>

/* Callers own no value, so each one that was ever read stays, in UTF-8. */
typedef struct Value {
    struct Value *next;
    char chars[];
} Value;

static OsMutex values_mutex = OS_MUTEX_INIT;
static Value *values;

static const char *keep(const char *chars)
{
    os_lock(&values_mutex);
    Value *value = values;
    while (value && strcmp(value->chars, chars) != 0)
        value = value->next;
    size_t bytes = strlen(chars) + 1;
    if (!value && (value = malloc(sizeof *value + bytes))) {
        memcpy(value->chars, chars, bytes);
        value->next = values;
        values = value;
    }
    os_unlock(&values_mutex);
    return value ? value->chars : NULL;
}

const char *os_variable_even_empty(const char *name)
{
    WCHAR *wide_name = wide_from(name);
    DWORD count = wide_name ? GetEnvironmentVariableW(wide_name, NULL, 0) : 0;
    WCHAR *wide = count > 0 ? calloc(count, sizeof *wide) : NULL;
    const char *value = NULL;
    if (wide && GetEnvironmentVariableW(wide_name, wide, count) < count) {
        Text utf8 = {0};
        text_append_wide(&utf8, wide);
        value = utf8.failed ? NULL : keep(text_string(&utf8));
        text_free(&utf8);
    }
    free(wide);
    free(wide_name);
    return value;
}

const char *os_variable(const char *name)
{
    const char *value = os_variable_even_empty(name);
    return value && *value ? value : NULL;
}

Status os_default_variable(const char *name, const char *value, Error *err)
{
    if (os_variable_even_empty(name))
        return STATUS_OK;
    WCHAR *wide_name = wide_from(name);
    WCHAR *wide_value = wide_from(value);
    Status status = wide_name && wide_value && SetEnvironmentVariableW(wide_name, wide_value)
                        ? STATUS_OK
                        : fail_windows("set", name, GetLastError(), err);
    free(wide_name);
    free(wide_value);
    return status;
}
