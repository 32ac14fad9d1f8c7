#include "tools/cltest/posix/variant.h"

#include "base/os.h"

#include <stdio.h>
#include <unistd.h>

static void watch_parent(void *unused)
{
    (void)unused;
    while (getppid() != 1)
        (void)sleep(1);
    _exit(1);
}

void variant_end_with_parent(void)
{
    Error err = {0};
    if (os_start_thread(watch_parent, NULL, &err) != STATUS_OK)
        error_clear(&err);
}

int variant_nameless_file(void)
{
    FILE *file = tmpfile();
    if (!file)
        return -1;
    int descriptor = dup(fileno(file));
    (void)fclose(file); /* nothing was written, so nothing can be lost */
    return descriptor;
}
