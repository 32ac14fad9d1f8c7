#include "support/faulty.h"

#include "drivers/faulty/faulty_driver.h"
#include "support/runtime_fixture.h"

#include <stdio.h>
#include <stdlib.h>

const char *faulty_driver_path(void)
{
    static char path[4096];
    const char *folder = os_variable("MERAPI_TEST_DRIVERS");
    assert_non_null(folder);
    assert_in_range(snprintf(path, sizeof path, "%s/libfaulty_driver.so", folder), 1, sizeof path - 1);
    return path;
}

static OsFunction find(const char *name)
{
    Error err = {0};
    OsLibrary *library = NULL;
    expect_ok(os_library_open(faulty_driver_path(), &library, &err), &err);
    OsFunction function = os_library_function(library, name);
    if (!function)
        abort();
    return function;
}

#define DRIVERS(function) ((__typeof__(function) *)find(#function))

void faulty_tell(const char *format, ...)
{
    Text orders = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&orders, format, arguments);
    va_end(arguments);
    if (!DRIVERS(faulty_driver_tell)(text_string(&orders)))
        assert_string_equal(text_string(&orders), "orders that the driver understands");
    text_free(&orders);
}

int64_t faulty_count(const char *name)
{
    int64_t count = DRIVERS(faulty_driver_count)(name);
    assert_true(count >= 0);
    return count;
}

const char *faulty_first_fault(void)
{
    return DRIVERS(faulty_driver_first_fault)();
}
