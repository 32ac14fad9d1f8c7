#define _GNU_SOURCE
#include "tools/cltest/posix/variant.h"

#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>

void variant_end_with_parent(void)
{
    (void)prctl(PR_SET_PDEATHSIG, SIGKILL);
}

int variant_nameless_file(void)
{
    return memfd_create("output", MFD_CLOEXEC);
}
