/* A driver that ends the process which asks it anything. */
#include <stdio.h>
#include <windows.h>

__declspec(dllexport) void *clGetExtensionFunctionAddress(const char *name)
{
    printf("no %s here\n", name);
    (void)fflush(stdout);
    RaiseException(EXCEPTION_ACCESS_VIOLATION, EXCEPTION_NONCONTINUABLE, 0, NULL);
    return NULL;
}
