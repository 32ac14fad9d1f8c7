#include "runtime/system_drivers.h"

#include "base/windows/os_registry.h"

const char *const system_loaders[] = {"OpenCL.dll", NULL};
const bool system_is_diagnosed = false;

typedef struct RegistryLister {
    OsRegistryVisitor visitor;
    const Lister *lister;
} RegistryLister;

static void add_registered(OsRegistryVisitor *visitor, const char *library, const char *key, bool enabled)
{
    const Lister *lister = ((const RegistryLister *)visitor)->lister;
    DriverEntry entry = {.source = SOURCE_REGISTRY, .origin = words_printf(lister->words, "%s", key)};
    if (enabled)
        entry.library = words_printf(lister->words, "%s", library);
    else
        entry.problem = words_printf(lister->words, "%s is turned off in %s", library, key);
    lister_add(lister, entry);
}

void system_drivers_add(Lister *lister, const char *root)
{
    (void)root;
    Error err = {0};
    RegistryLister registry = {{add_registered}, lister};
    if (os_registry_list_drivers(&registry.visitor, &err) != STATUS_OK)
        lister_add(lister, (DriverEntry){.source = SOURCE_REGISTRY,
                                         .origin = "HKLM",
                                         .problem = lister_problem(lister, &err)});
}
