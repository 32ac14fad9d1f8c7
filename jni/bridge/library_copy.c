#include "bridge/library_copy.h"

#include "base/os.h"

#include <jni.h>
#include <stdatomic.h>

enum {
    MAX_COPIES = 1024, /* with those of collected loaders, which stay mapped */
    NO_NUMBER = -1
};

static atomic_int own_number = NO_NUMBER;

/* Other copies, of other versions too, call this by its name. */
JNIEXPORT int merapi_copy_number(void);
JNIEXPORT int merapi_copy_number(void)
{
    return own_number;
}

static bool is_taken(int number, const OsFunction *copies, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (((int (*)(void))copies[i])() == number)
            return true;
    return false;
}

unsigned library_copy_take_number(void)
{
    OsFunction copies[MAX_COPIES];
    size_t count = os_loaded_functions("libmerapi", "merapi_copy_number", copies, COUNT_OF(copies));
    int number = 0;
    while (is_taken(number, copies, count))
        number++;
    own_number = number;
    return (unsigned)number;
}

void library_copy_return_number(void)
{
    own_number = NO_NUMBER;
}
