/* Windows has no signal handlers to lose: a library's handler of exceptions joins a chain and replaces none.
 */
#include "base/os.h"

#include <stdlib.h>

struct OsSignals {
    char nothing;
};

OsSignals *os_signals_save(void)
{
    return calloc(1, sizeof(OsSignals));
}

bool os_signals_restore(const OsSignals *saved)
{
    (void)saved;
    return false;
}

void os_signals_free(OsSignals *saved)
{
    free(saved);
}

size_t os_loaded_functions(const char *prefix, const char *name, OsFunction *found, size_t capacity)
{
    (void)prefix;
    (void)name;
    (void)found;
    (void)capacity;
    return 0;
}
