/* Counts the OpenCL objects and buffer bytes that the process holds of a real driver, by standing in for the
 * functions of its dispatch table that make and release them. For io.merapi.endurance.Census. */
#include "runtime/device.h"

#include <jni.h>
#include <malloc.h>
#include <sys/mman.h>

#define NATIVE(Result, name) JNIEXPORT Result JNICALL Java_io_merapi_endurance_Census_00024Native_##name
#define WAIT_LIST cl_uint waits, const cl_event *wait_list, cl_event *event

enum {
    MOST_COPIES = 1024
};

static cl_icd_dispatch driver;
static _Atomic(int64_t) objects_made;
static _Atomic(int64_t) objects;
static _Atomic(int64_t) buffer_bytes;

static void count(bool made)
{
    objects_made += made;
    objects += made;
}

static cl_int count_event(cl_int code, const cl_event *event)
{
    count(code == CL_SUCCESS && event && *event);
    return code;
}

/* A buffer on the host's own memory takes none. */
static int64_t size_of(cl_mem mem)
{
    cl_mem_flags flags = 0;
    if (driver.clGetMemObjectInfo(mem, CL_MEM_FLAGS, sizeof flags, &flags, NULL) != CL_SUCCESS ||
        (flags & CL_MEM_USE_HOST_PTR))
        return 0;
    size_t size = 0;
    cl_int code = driver.clGetMemObjectInfo(mem, CL_MEM_SIZE, sizeof size, &size, NULL);
    return code == CL_SUCCESS ? (int64_t)size : 0;
}

#define MAKER(Type, name, parameters, ...) \
    static Type CL_API_CALL counted_##name parameters \
    { \
        Type made = driver.cl##name(__VA_ARGS__); \
        count(made != NULL); \
        return made; \
    }

#define RELEASER(Type, name) \
    static cl_int CL_API_CALL counted_##name(Type handle) \
    { \
        objects--; \
        return driver.cl##name(handle); \
    }

#define COMMAND(name, parameters, ...) \
    static cl_int CL_API_CALL counted_##name parameters \
    { \
        return count_event(driver.cl##name(__VA_ARGS__, waits, wait_list, event), event); \
    }

typedef void(CL_CALLBACK *Notify)(const char *, const void *, size_t, void *);

MAKER(cl_context, CreateContext,
      (const cl_context_properties *properties, cl_uint n, const cl_device_id *devices, Notify notify,
       void *data, cl_int *code),
      properties, n, devices, notify, data, code)
MAKER(cl_command_queue, CreateCommandQueue,
      (cl_context context, cl_device_id device, cl_command_queue_properties properties, cl_int *code),
      context, device, properties, code)
MAKER(cl_program, CreateProgramWithSource,
      (cl_context context, cl_uint n, const char **texts, const size_t *lengths, cl_int *code), context, n,
      texts, lengths, code)
MAKER(cl_program, CreateProgramWithBinary,
      (cl_context context, cl_uint n, const cl_device_id *devices, const size_t *lengths,
       const unsigned char **binaries, cl_int *codes, cl_int *code),
      context, n, devices, lengths, binaries, codes, code)
MAKER(cl_kernel, CreateKernel, (cl_program program, const char *name, cl_int *code), program, name, code)

RELEASER(cl_context, ReleaseContext)
RELEASER(cl_command_queue, ReleaseCommandQueue)
RELEASER(cl_program, ReleaseProgram)
RELEASER(cl_kernel, ReleaseKernel)
RELEASER(cl_event, ReleaseEvent)

COMMAND(EnqueueReadBuffer,
        (cl_command_queue queue, cl_mem mem, cl_bool blocks, size_t at, size_t size, void *to, WAIT_LIST),
        queue, mem, blocks, at, size, to)
COMMAND(EnqueueWriteBuffer,
        (cl_command_queue queue, cl_mem mem, cl_bool blocks, size_t at, size_t size, const void *from,
         WAIT_LIST),
        queue, mem, blocks, at, size, from)
COMMAND(EnqueueCopyBuffer,
        (cl_command_queue queue, cl_mem from, cl_mem to, size_t from_at, size_t to_at, size_t size,
         WAIT_LIST),
        queue, from, to, from_at, to_at, size)
COMMAND(EnqueueUnmapMemObject, (cl_command_queue queue, cl_mem mem, void *mapped, WAIT_LIST), queue, mem,
        mapped)
COMMAND(EnqueueNDRangeKernel,
        (cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const size_t *offset,
         const size_t *size, const size_t *group, WAIT_LIST),
        queue, kernel, dimensions, offset, size, group)

static cl_int CL_API_CALL counted_EnqueueMarker(cl_command_queue queue, cl_event *event)
{
    return count_event(driver.clEnqueueMarker(queue, event), event);
}

static void *CL_API_CALL counted_EnqueueMapBuffer(cl_command_queue queue, cl_mem mem, cl_bool blocks,
                                                  cl_map_flags flags, size_t at, size_t size, WAIT_LIST,
                                                  cl_int *code)
{
    void *mapped =
        driver.clEnqueueMapBuffer(queue, mem, blocks, flags, at, size, waits, wait_list, event, code);
    count(mapped && event && *event);
    return mapped;
}

static cl_mem CL_API_CALL counted_CreateBuffer(cl_context context, cl_mem_flags flags, size_t size,
                                               void *host, cl_int *code)
{
    cl_mem made = driver.clCreateBuffer(context, flags, size, host, code);
    count(made != NULL);
    buffer_bytes += made ? size_of(made) : 0;
    return made;
}

static cl_int CL_API_CALL counted_ReleaseMemObject(cl_mem mem)
{
    objects--;
    buffer_bytes -= size_of(mem);
    return driver.clReleaseMemObject(mem);
}

static cl_int CL_API_CALL counted_RetainEvent(cl_event event)
{
    objects++;
    return driver.clRetainEvent(event);
}

static bool make_writable(void *slot)
{
    uint8_t *page = (uint8_t *)slot - (uintptr_t)slot % os_page_size();
    return mprotect(page, os_page_size(), PROT_READ | PROT_WRITE) == 0;
}

/* A function that the runtime starts to use for making objects shows as a count below zero. */
#define COUNTED(X) \
    X(CreateContext) \
    X(CreateCommandQueue) \
    X(CreateProgramWithSource) \
    X(CreateProgramWithBinary) \
    X(CreateKernel) \
    X(CreateBuffer) \
    X(RetainEvent) \
    X(ReleaseContext) \
    X(ReleaseCommandQueue) \
    X(ReleaseProgram) \
    X(ReleaseKernel) \
    X(ReleaseEvent) \
    X(ReleaseMemObject) \
    X(EnqueueReadBuffer) \
    X(EnqueueWriteBuffer) \
    X(EnqueueCopyBuffer) \
    X(EnqueueMarker) \
    X(EnqueueMapBuffer) \
    X(EnqueueUnmapMemObject) \
    X(EnqueueNDRangeKernel)

static bool stand_in(cl_icd_dispatch *table)
{
    if (!make_writable(&table->clCreateContext) || !make_writable(&table->clEnqueueNDRangeKernel))
        return false;
    driver.clGetMemObjectInfo = table->clGetMemObjectInfo;
#define REPLACE(name) \
    driver.cl##name = table->cl##name; \
    table->cl##name = counted_##name;
    COUNTED(REPLACE)
    return true;
}

NATIVE(jboolean, watch)(JNIEnv *env, jclass owner, jboolean gpu, jboolean cpu)
{
    (void)env;
    (void)owner;
    static Discovery *found;
    Error err = {0};
    Status status = discovery_run(NULL, &found, &err);
    error_clear(&err);
    if (status != STATUS_OK)
        return JNI_FALSE;
    const Device *device = gpu ? found->first_gpu : cpu ? found->first_cpu : found->best;
    return device && stand_in(*(cl_icd_dispatch **)device->state->platform);
}

#define GETTER(name, value) \
    NATIVE(jlong, name)(JNIEnv * env, jclass owner) \
    { \
        (void)env; \
        (void)owner; \
        return (jlong)(value); \
    }

static size_t allocated_bytes(void)
{
    struct mallinfo2 heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
}

/* A copy returns its number once it has released its objects. */
static size_t copies_in_use(void)
{
    OsFunction copies[MOST_COPIES];
    size_t count = os_loaded_functions("libmerapi", "merapi_copy_number", copies, COUNT_OF(copies));
    size_t in_use = 0;
    for (size_t i = 0; i < count; i++)
        in_use += ((int (*)(void))copies[i])() >= 0;
    return in_use;
}

GETTER(copiesInUse, copies_in_use())
GETTER(objectsMade, objects_made)
GETTER(liveObjects, objects)
GETTER(bufferBytes, buffer_bytes)
GETTER(allocatedBytes, allocated_bytes())
