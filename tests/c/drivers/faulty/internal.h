/* What the faulty driver's files share. */
#ifndef MERAPI_TESTS_FAULTY_INTERNAL_H
#define MERAPI_TESTS_FAULTY_INTERNAL_H

#include "faulty_driver.h"
#include "runtime/cl_api.h"

#define EXPORTED __attribute__((visibility("default")))

/* Those before clCreateContext outlive a lost device. */
#define FUNCTIONS(X) \
    X(dlopen) \
    X(clIcdGetPlatformIDsKHR) \
    X(clGetPlatformInfo) \
    X(clGetDeviceIDs) \
    X(clGetDeviceInfo) \
    X(clCreateContext) \
    X(clRetainContext) \
    X(clReleaseContext) \
    X(clCreateCommandQueue) \
    X(clRetainCommandQueue) \
    X(clReleaseCommandQueue) \
    X(clCreateBuffer) \
    X(clCreateSubBuffer) \
    X(clRetainMemObject) \
    X(clReleaseMemObject) \
    X(clCreateProgramWithSource) \
    X(clCreateProgramWithBinary) \
    X(clBuildProgram) \
    X(clGetProgramInfo) \
    X(clGetProgramBuildInfo) \
    X(clRetainProgram) \
    X(clReleaseProgram) \
    X(clCreateKernel) \
    X(clSetKernelArg) \
    X(clGetKernelInfo) \
    X(clGetKernelArgInfo) \
    X(clGetKernelWorkGroupInfo) \
    X(clRetainKernel) \
    X(clReleaseKernel) \
    X(clWaitForEvents) \
    X(clGetEventInfo) \
    X(clGetEventProfilingInfo) \
    X(clRetainEvent) \
    X(clReleaseEvent) \
    X(clFlush) \
    X(clFinish) \
    X(clEnqueueReadBuffer) \
    X(clEnqueueWriteBuffer) \
    X(clEnqueueCopyBuffer) \
    X(clEnqueueFillBuffer) \
    X(clEnqueueMapBuffer) \
    X(clEnqueueUnmapMemObject) \
    X(clEnqueueMarker) \
    X(clEnqueueMarkerWithWaitList) \
    X(clEnqueueNDRangeKernel)

typedef enum Function {
#define ENUMERATE(name) CALL_##name,
    FUNCTIONS(ENUMERATE)
#undef ENUMERATE
    CALL_ANY
} Function;

enum {
    MAX_FAULTY_PLATFORMS = 4,
    NO_PLATFORM = -1
};

typedef enum PlatformKind {
    PLATFORM_GPU,
    PLATFORM_CPU,
    PLATFORM_EMPTY
} PlatformKind;

typedef enum Spoiling {
    SPOIL_NOTHING,
    SPOIL_EMPTY,
    SPOIL_HUGE,
    SPOIL_ENDLESS,
    SPOIL_UNTERMINATED,
    SPOIL_BINARY
} Spoiling;

/* A limit of 0 is PoCL's own. */
typedef struct Offer {
    size_t platform_count;
    PlatformKind platforms[MAX_FAULTY_PLATFORMS];
    cl_uint vendor;
    Spoiling names;
    Spoiling other_strings;
    cl_ulong memory_bytes;
    size_t group_items;
    bool no_doubles;
    bool remote;
} Offer;

typedef struct Verdict {
    cl_int code; /* to return in place of PoCL's, unless it is CL_SUCCESS */
    bool forwards;
    bool lingers;
} Verdict;

/* orders.c */
Offer current_offer(void);
void read_orders_file(void);

/* faults.c */
typedef enum Action {
    ACTION_FAIL,
    ACTION_FAIL_LATE,
    ACTION_LOSE,
    ACTION_HANG,
    ACTION_STALL,
    ACTION_LINGER,
    ACTION_VANISH,
    ACTION_CRASH,
    ACTION_EXIT
} Action;

typedef struct Fault {
    Action action;
    Function function;
    int platform;
    int64_t calls_left; /* it strikes when this reaches 0 */
    bool repeats;
    cl_int code;
} Fault;

bool find_function(const char *name, Function *function);
bool add_fault(Fault fault);
void drop_faults(void);
void zero_counts(void);
bool has_vanished(void);

/* Counts the call and applies the faults; it may block, or end the process. */
Verdict enter_about(Function function, int platform);
Verdict enter(Function function);
cl_int leave(Verdict verdict, cl_int code);

/* While the device is stalled, an event for a command to wait for, which the caller releases; else NULL. */
cl_event stall_gate(cl_context real_context, Verdict verdict);

/* objects.c */
typedef enum Kind {
    KIND_CONTEXT,
    KIND_QUEUE,
    KIND_BUFFER,
    KIND_PROGRAM,
    KIND_KERNEL,
    KIND_EVENT,
    KIND_COUNT
} Kind;

/* Handles are void * here, because one wrapper stands for all six of OpenCL's types. wrap passes NULL on. */
void *wrap(Kind kind, void *real_handle, size_t device_bytes);
void *unwrap(Kind kind, const void *handle);         /* counts a misuse if it returns NULL */
void *unwrap_if_live(Kind kind, const void *handle); /* for what may be no handle at all */
int64_t count_objects(const char *name);
void zero_misuses(void);

/* platforms.c */
extern cl_icd_dispatch dispatch;
extern const cl_icd_dispatch *real; /* PoCL's */
extern cl_device_id real_device;

/* Each fills its part of dispatch. */
void add_object_functions(void);
void add_program_functions(void);
void add_command_functions(void);

/* The body of a function that returns a code. */
#define FORWARD(function, ...) \
    Verdict verdict = enter(CALL_##function); \
    return verdict.forwards ? leave(verdict, real->function(__VA_ARGS__)) : verdict.code

/* Opens a function that makes an object. */
bool may_make(Function function, cl_int *code);

#endif
