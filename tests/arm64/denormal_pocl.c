/* PoCL, but saying that its device has denormal floats. Every arm64 processor has them, yet PoCL 3.1 claims
 * them only on x86, and Merapi would decline each test that computes with floats. */
#include "runtime/cl_api.h"

#include <dlfcn.h>

static __typeof__(clGetDeviceInfo) *ask_pocl;

static cl_int get_device_info(cl_device_id device, cl_device_info name, size_t bytes, void *value,
                              size_t *written)
{
    cl_int code = ask_pocl(device, name, bytes, value, written);
    if (code == CL_SUCCESS && name == CL_DEVICE_SINGLE_FP_CONFIG && value)
        *(cl_device_fp_config *)value |= CL_FP_DENORM;
    return code;
}

void *clGetExtensionFunctionAddress(const char *name)
{
    void *pocl = dlopen("libpocl.so.2", RTLD_LAZY);
    union {
        void *object;
        void *(*function)(const char *name);
    } find = {.object = pocl ? dlsym(pocl, "clGetExtensionFunctionAddress") : NULL};
    union {
        void *object;
        __typeof__(clGetPlatformIDs) *function;
    } list = {.object = find.object ? find.function("clIcdGetPlatformIDsKHR") : NULL};
    cl_platform_id platform = NULL;
    if (!list.object || list.function(1, &platform, NULL) != CL_SUCCESS)
        return NULL;
    cl_icd_dispatch *table = *(cl_icd_dispatch **)platform;
    if (!ask_pocl) {
        ask_pocl = table->clGetDeviceInfo;
        table->clGetDeviceInfo = get_device_info;
    }
    return find.function(name);
}
