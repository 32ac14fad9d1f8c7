/* Shared libraries on POSIX. */
#define _GNU_SOURCE
#include "base/os.h"
#include "base/posix/variant.h"

#include <dlfcn.h>

Status os_library_open(const char *name, OsLibrary **library, Error *err)
{
    *library = dlopen(name, RTLD_LAZY | RTLD_LOCAL);
    if (*library)
        return STATUS_OK;
    const char *message = dlerror();
    if (!message)
        return fail(err, STATUS_HOST, "%s does not load", name);
    return fail(err, variant_says_absent(message, name) ? STATUS_NOT_FOUND : STATUS_HOST, "%s", message);
}

OsFunction os_library_function(OsLibrary *library, const char *name)
{
    union {
        void *object;
        OsFunction function;
    } address = {.object = dlsym(library, name)};
    return address.function;
}
