/* The OpenCL drivers that the registry of Windows lists. */
#ifndef MERAPI_BASE_WINDOWS_OS_REGISTRY_H
#define MERAPI_BASE_WINDOWS_OS_REGISTRY_H

#include "base/error.h"

#include <stdbool.h>

/* The first member of the caller's own state. The strings are UTF-8 and last only for the call. */
typedef struct OsRegistryVisitor OsRegistryVisitor;
struct OsRegistryVisitor {
    void (*visit)(OsRegistryVisitor *visitor, const char *library, const char *key, bool enabled);
};

/* Visits the vendor list, and then the drivers that display adapters bring. A missing key is no failure. */
MUST_CHECK Status os_registry_list_drivers(OsRegistryVisitor *visitor, Error *err);

#endif
