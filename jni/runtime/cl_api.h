/* The OpenCL functions that Merapi calls. Nothing is linked: each platform has a table of its own. */
#ifndef MERAPI_RUNTIME_CL_API_H
#define MERAPI_RUNTIME_CL_API_H

#define CL_TARGET_OPENCL_VERSION 120
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS /* clEnqueueMarker */
#include "base/os.h"

#include <CL/cl.h>
#include <CL/cl_ext.h>

/* On Windows this header would bring in Direct3D and windows.h, for entries that Merapi never calls. */
#pragma push_macro("_WIN32")
#undef _WIN32
#include <CL/cl_icd.h>
#pragma pop_macro("_WIN32")

#define CL_FUNCTIONS(X) \
    X(GetPlatformInfo) \
    X(GetDeviceIDs) \
    X(GetDeviceInfo) \
    X(CreateContext) \
    X(ReleaseContext) \
    X(CreateCommandQueue) \
    X(ReleaseCommandQueue) \
    X(CreateBuffer) \
    X(ReleaseMemObject) \
    X(CreateProgramWithSource) \
    X(CreateProgramWithBinary) \
    X(GetProgramInfo) \
    X(ReleaseProgram) \
    X(BuildProgram) \
    X(GetProgramBuildInfo) \
    X(CreateKernel) \
    X(ReleaseKernel) \
    X(SetKernelArg) \
    X(GetKernelInfo) \
    X(GetKernelWorkGroupInfo) \
    X(WaitForEvents) \
    X(ReleaseEvent) \
    X(Flush) \
    X(Finish) \
    X(EnqueueReadBuffer) \
    X(EnqueueWriteBuffer) \
    X(EnqueueMapBuffer) \
    X(EnqueueUnmapMemObject) \
    X(EnqueueNDRangeKernel) \
    X(EnqueueCopyBuffer) \
    X(EnqueueMarker) \
    X(GetEventInfo)

/* Only tracing and remote devices need the last two, so they may be NULL. */
#define CL_ALL_FUNCTIONS(X) \
    CL_FUNCTIONS(X) \
    X(RetainEvent) \
    X(GetEventProfilingInfo)

typedef __typeof__(clGetKernelArgInfo) ClArgInfo;

/* Those listed date from OpenCL 1.0, so even an old driver's dispatch table is long enough. */
typedef struct ClApi {
#define DECLARE(name) __typeof__(cl##name) *name; /* NOLINT(bugprone-macro-parentheses): a declarator */
    CL_ALL_FUNCTIONS(DECLARE)
#undef DECLARE
    ClArgInfo *exported_arg_info;
    const cl_icd_dispatch *table;
} ClApi;

/* NULL if it is missing. Only for a platform with a device of OpenCL 1.2 or later. */
ClArgInfo *cl_api_arg_info(const ClApi *api);

/* Each returns the name of a function that is missing, or NULL once api is complete and, if that is
 * wanted, traced. */
const char *cl_api_from_exports(ClApi *api, OsLibrary *library);
const char *cl_api_from_dispatch(ClApi *api, cl_platform_id platform);

/* Says that call failed on subject, a device or a library, with the code's name and its usual meaning.
 * Returns STATUS_DEVICE. */
Status fail_cl(Error *err, cl_int code, const char *call, const char *subject);

#endif
