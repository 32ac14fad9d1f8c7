/* The parameters of each of the functions that Merapi calls, as P(type, name, how call_log.h shows it). */
#ifndef MERAPI_RUNTIME_TRACE_SIGNATURES_H
#define MERAPI_RUNTIME_TRACE_SIGNATURES_H

#include "runtime/cl_api.h"

typedef void(CL_CALLBACK *ContextCallback)(const char *, const void *, size_t, void *);
typedef void(CL_CALLBACK *BuildCallback)(cl_program, void *);

/* clang-format off */
#define CONTEXT_(P) P(cl_context, context, pointer)
#define DEVICE_(P) P(cl_device_id, device, pointer)
#define QUEUE_(P) P(cl_command_queue, queue, pointer)
#define BUFFER_(P) P(cl_mem, buffer, pointer)
#define PROGRAM_(P) P(cl_program, program, pointer)
#define KERNEL_(P) P(cl_kernel, kernel, pointer)
#define CODE_(P) P(cl_int *, code, code)
#define DEVICES_(P) P(cl_uint, count, count) P(const cl_device_id *, devices, devices)
#define QUERY_(P) P(cl_uint, query, hex) P(size_t, size, number) P(void *, value, pointer) P(size_t *, needed, size_out)
#define BYTES_(P) P(size_t, offset, number) P(size_t, size, number)
#define EVENTS_(P) P(cl_uint, waits, count) P(const cl_event *, after, events) P(cl_event *, event, event_out)

#define GetPlatformInfo_(P) P(cl_platform_id, platform, pointer) QUERY_(P)
#define GetDeviceIDs_(P) P(cl_platform_id, platform, pointer) P(cl_device_type, type, hex) \
    P(cl_uint, capacity, number) P(cl_device_id *, devices, pointer) P(cl_uint *, found, count_out)
#define GetDeviceInfo_(P) DEVICE_(P) QUERY_(P)
#define CreateContext_(P) P(const cl_context_properties *, properties, pointer) DEVICES_(P) \
    P(ContextCallback, callback, nothing) P(void *, data, nothing) CODE_(P)
#define ReleaseContext_(P) CONTEXT_(P)
#define CreateCommandQueue_(P) CONTEXT_(P) DEVICE_(P) P(cl_command_queue_properties, properties, hex) CODE_(P)
#define ReleaseCommandQueue_(P) QUEUE_(P)
#define CreateBuffer_(P) CONTEXT_(P) P(cl_mem_flags, flags, hex) P(size_t, size, number) \
    P(void *, host, pointer) CODE_(P)
#define ReleaseMemObject_(P) BUFFER_(P)
#define CreateProgramWithSource_(P) CONTEXT_(P) P(cl_uint, count, count) P(const char **, sources, pointer) \
    P(const size_t *, lengths, sizes) CODE_(P)
#define CreateProgramWithBinary_(P) CONTEXT_(P) DEVICES_(P) P(const size_t *, lengths, sizes) \
    P(const unsigned char **, binaries, pointer) P(cl_int *, statuses, pointer) CODE_(P)
#define GetProgramInfo_(P) PROGRAM_(P) QUERY_(P)
#define ReleaseProgram_(P) PROGRAM_(P)
#define BuildProgram_(P) PROGRAM_(P) DEVICES_(P) P(const char *, options, string) \
    P(BuildCallback, callback, nothing) P(void *, data, nothing)
#define GetProgramBuildInfo_(P) PROGRAM_(P) DEVICE_(P) QUERY_(P)
#define CreateKernel_(P) PROGRAM_(P) P(const char *, name, string) CODE_(P)
#define ReleaseKernel_(P) KERNEL_(P)
#define SetKernelArg_(P) KERNEL_(P) P(cl_uint, index, number) P(size_t, size, count) P(const void *, value, bytes)
#define GetKernelInfo_(P) KERNEL_(P) QUERY_(P)
#define GetKernelArgInfo_(P) KERNEL_(P) P(cl_uint, index, number) QUERY_(P)
#define GetKernelWorkGroupInfo_(P) KERNEL_(P) DEVICE_(P) QUERY_(P)
#define WaitForEvents_(P) P(cl_uint, count, count) P(const cl_event *, events, events)
#define RetainEvent_(P) P(cl_event, event, pointer)
#define ReleaseEvent_(P) P(cl_event, event, pointer)
#define GetEventInfo_(P) P(cl_event, event, pointer) QUERY_(P)
#define GetEventProfilingInfo_(P) P(cl_event, event, pointer) QUERY_(P)
#define EnqueueMarker_(P) QUEUE_(P) P(cl_event *, event, event_out)
#define Flush_(P) QUEUE_(P)
#define Finish_(P) QUEUE_(P)
#define EnqueueReadBuffer_(P) QUEUE_(P) BUFFER_(P) P(cl_bool, blocking, number) BYTES_(P) \
    P(void *, host, pointer) EVENTS_(P)
#define EnqueueWriteBuffer_(P) QUEUE_(P) BUFFER_(P) P(cl_bool, blocking, number) BYTES_(P) \
    P(const void *, host, pointer) EVENTS_(P)
#define EnqueueMapBuffer_(P) QUEUE_(P) BUFFER_(P) P(cl_bool, blocking, number) P(cl_map_flags, flags, hex) \
    BYTES_(P) EVENTS_(P) CODE_(P)
#define EnqueueUnmapMemObject_(P) QUEUE_(P) BUFFER_(P) P(void *, mapped, pointer) EVENTS_(P)
#define EnqueueNDRangeKernel_(P) QUEUE_(P) KERNEL_(P) P(cl_uint, dimensions, count) \
    P(const size_t *, offset, sizes) P(const size_t *, global, sizes) P(const size_t *, local, sizes) EVENTS_(P)
#define EnqueueCopyBuffer_(P) QUEUE_(P) P(cl_mem, from, pointer) P(cl_mem, to, pointer) \
    P(size_t, from_offset, number) P(size_t, to_offset, number) P(size_t, size, number) EVENTS_(P)
/* clang-format on */

/* Each list starts with a comma, so it can follow another parameter or argument. */
#define AS_PARAMETER(Type, name, how) , Type name
#define AS_ARGUMENT(Type, name, how) , name
#define AS_ZERO(Type, name, how) , 0
#define AND_PARAMETERS(function) function##_(AS_PARAMETER)
#define AND_ARGUMENTS(function) function##_(AS_ARGUMENT)

#define AFTER_FIRST(first, ...) __VA_ARGS__
#define WITHOUT_COMMA(...) AFTER_FIRST(nothing __VA_ARGS__)
#define PARAMETERS(function) WITHOUT_COMMA(AND_PARAMETERS(function))
#define ARGUMENTS(function) WITHOUT_COMMA(AND_ARGUMENTS(function))
#define RESULT(function) __typeof__(cl##function(WITHOUT_COMMA(function##_(AS_ZERO))))

#endif
