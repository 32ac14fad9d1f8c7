/* Contexts, programs and kernels. Whichever device the caller names, it is PoCL's. */
#include "internal.h"

#include <stdlib.h>
#include <string.h>

#pragma GCC diagnostic ignored "-Wunused-parameter"
/* NOLINTBEGIN(misc-unused-parameters): OpenCL fixes the signatures */

static cl_context create_context(const cl_context_properties *properties, cl_uint count,
                                 const cl_device_id *ids,
                                 void (*notify)(const char *, const void *, size_t, void *), void *data,
                                 cl_int *code)
{
    if (!may_make(CALL_clCreateContext, code))
        return NULL;
    return wrap(KIND_CONTEXT, real->clCreateContext(NULL, 1, &real_device, notify, data, code), 0);
}

static cl_program create_program(cl_context context, cl_uint count, const char **sources,
                                 const size_t *lengths, cl_int *code)
{
    if (!may_make(CALL_clCreateProgramWithSource, code))
        return NULL;
    if (count != 1)
        abort(); /* Merapi has always one */
    bool bans_doubles = current_offer().no_doubles;
    const char *parts[] = {"#undef cl_khr_fp64\n#define double this_device_has_no_doubles\n#line 1\n",
                           sources[0]};
    const size_t part_lengths[] = {0, lengths ? lengths[0] : 0};
    size_t first = bans_doubles ? 0 : 1;
    return wrap(KIND_PROGRAM,
                real->clCreateProgramWithSource(unwrap(KIND_CONTEXT, context), (cl_uint)(2 - first),
                                                parts + first, part_lengths + first, code),
                0);
}

static cl_program load_program(cl_context context, cl_uint count, const cl_device_id *ids,
                               const size_t *lengths, const unsigned char **binaries, cl_int *codes,
                               cl_int *code)
{
    if (!may_make(CALL_clCreateProgramWithBinary, code))
        return NULL;
    return wrap(KIND_PROGRAM,
                real->clCreateProgramWithBinary(unwrap(KIND_CONTEXT, context), 1, &real_device, lengths,
                                                binaries, codes, code),
                0);
}

static cl_int build_program(cl_program program, cl_uint count, const cl_device_id *ids, const char *options,
                            void (*notify)(cl_program, void *), void *data)
{
    if (notify)
        abort(); /* it would be handed PoCL's program */
    FORWARD(clBuildProgram, unwrap(KIND_PROGRAM, program), 1, &real_device, options, NULL, NULL);
}

static cl_int program_info(cl_program program, cl_uint property, size_t capacity, void *out, size_t *needed)
{
    FORWARD(clGetProgramInfo, unwrap(KIND_PROGRAM, program), property, capacity, out, needed);
}

static cl_int build_info(cl_program program, cl_device_id id, cl_uint property, size_t capacity, void *out,
                         size_t *needed)
{
    FORWARD(clGetProgramBuildInfo, unwrap(KIND_PROGRAM, program), real_device, property, capacity, out,
            needed);
}

static cl_kernel create_kernel(cl_program program, const char *name, cl_int *code)
{
    if (!may_make(CALL_clCreateKernel, code))
        return NULL;
    return wrap(KIND_KERNEL, real->clCreateKernel(unwrap(KIND_PROGRAM, program), name, code), 0);
}

static cl_int set_argument(cl_kernel kernel, cl_uint index, size_t size, const void *value)
{
    cl_mem buffer = NULL;
    if (value && size == sizeof buffer)
        memcpy(&buffer, value, size);
    buffer = unwrap_if_live(KIND_BUFFER, buffer);
    FORWARD(clSetKernelArg, unwrap(KIND_KERNEL, kernel), index, size, buffer ? &buffer : value);
}

static cl_int kernel_info(cl_kernel kernel, cl_uint property, size_t capacity, void *out, size_t *needed)
{
    FORWARD(clGetKernelInfo, unwrap(KIND_KERNEL, kernel), property, capacity, out, needed);
}

static cl_int argument_info(cl_kernel kernel, cl_uint index, cl_uint property, size_t capacity, void *out,
                            size_t *needed)
{
    FORWARD(clGetKernelArgInfo, unwrap(KIND_KERNEL, kernel), index, property, capacity, out, needed);
}

static cl_int group_info(cl_kernel kernel, cl_device_id id, cl_uint property, size_t capacity, void *out,
                         size_t *needed)
{
    Verdict verdict = enter(CALL_clGetKernelWorkGroupInfo);
    if (!verdict.forwards)
        return verdict.code;
    cl_int code = real->clGetKernelWorkGroupInfo(unwrap(KIND_KERNEL, kernel), real_device, property, capacity,
                                                 out, needed);
    size_t limit = current_offer().group_items;
    if (code == CL_SUCCESS && out && property == CL_KERNEL_WORK_GROUP_SIZE && limit && *(size_t *)out > limit)
        *(size_t *)out = limit;
    return leave(verdict, code);
}

void add_program_functions(void)
{
    dispatch.clCreateContext = create_context;
    dispatch.clCreateProgramWithSource = create_program;
    dispatch.clCreateProgramWithBinary = load_program;
    dispatch.clBuildProgram = build_program;
    dispatch.clGetProgramInfo = program_info;
    dispatch.clGetProgramBuildInfo = build_info;
    dispatch.clCreateKernel = create_kernel;
    dispatch.clSetKernelArg = set_argument;
    dispatch.clGetKernelInfo = kernel_info;
    dispatch.clGetKernelArgInfo = argument_info;
    dispatch.clGetKernelWorkGroupInfo = group_info;
}

/* NOLINTEND(misc-unused-parameters) */
