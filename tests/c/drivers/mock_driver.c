/* Runs each command at once, on the calling thread. Not thread-safe. */
#define _GNU_SOURCE
#include "mock_driver.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>

#pragma GCC diagnostic ignored "-Wunused-parameter"
/* NOLINTBEGIN(misc-unused-parameters): OpenCL fixes the signatures */

#define EXPORTED __attribute__((visibility("default")))

struct _cl_platform_id {
    const cl_icd_dispatch *dispatch;
};

struct _cl_device_id {
    const cl_icd_dispatch *dispatch;
};

struct _cl_mem {
    uint8_t *bytes;
    size_t size;
    bool borrows_host;
    uint8_t *detached_pages;
    cl_mem next_borrower;
};

/* Its binary is the start of its source. */
struct _cl_program {
    char binary[32];
};

struct _cl_kernel {
    cl_mem data;
    uint32_t count;
    cl_uint parameter_count;
};

static void detach_locked_pages(void);

EXPORTED MockDriver mock_driver = {
    .setup = {.platform_count = 1, .devices = {{.name = "Mock GPU", .type = CL_DEVICE_TYPE_GPU}}},
    .detach_locked_pages = detach_locked_pages,
};

static struct _cl_platform_id platforms[MOCK_MAX_PLATFORMS];
static struct _cl_device_id devices[MOCK_MAX_DEVICES];
static cl_mem borrowers;

static cl_int enter(const char *function)
{
    if (++mock_driver.calls != mock_driver.setup.failing_call)
        return CL_SUCCESS;
    mock_driver.failed_function = function;
    return CL_OUT_OF_RESOURCES;
}

#define ENTER(function) \
    do { \
        if (enter(function) != CL_SUCCESS) \
            return CL_OUT_OF_RESOURCES; \
    } while (0)

static void *allocate(size_t size)
{
    void *memory = calloc(1, size);
    if (!memory)
        abort();
    return memory;
}

static void *make(const char *function, size_t size, cl_int *code)
{
    *code = enter(function);
    if (*code != CL_SUCCESS)
        return NULL;
    mock_driver.live_objects++;
    return allocate(size);
}

static cl_int release(void *object)
{
    mock_driver.live_objects--;
    free(object);
    return CL_SUCCESS;
}

static void stolen_handler(int number)
{
    abort();
}

static void take_signals(void)
{
    const int numbers[] = {SIGSEGV, SIGFPE, SIGINT, SIGUSR2};
    const struct sigaction action = {.sa_handler = stolen_handler};
    for (size_t i = 0; mock_driver.setup.takes_signals && i < COUNT_OF(numbers); i++)
        if (sigaction(numbers[i], &action, NULL) != 0)
            abort();
}

static cl_int answer(const void *value, size_t size, size_t capacity, void *out, size_t *needed)
{
    if (needed)
        *needed = size;
    if (out && capacity < size)
        return CL_INVALID_VALUE;
    if (out)
        memcpy(out, value, size);
    return CL_SUCCESS;
}

#define ANSWER(Type, ...) answer((Type[]){__VA_ARGS__}, sizeof((Type[]){__VA_ARGS__}), capacity, out, needed)
/* Without the terminator, as some drivers do. */
#define ANSWER_TEXT(text) answer(text, strlen(text), capacity, out, needed)

static cl_int platform_info(cl_platform_id platform, cl_uint property, size_t capacity, void *out,
                            size_t *needed)
{
    ENTER("clGetPlatformInfo");
    return ANSWER_TEXT("Mock");
}

static cl_int device_ids(cl_platform_id platform, cl_device_type type, cl_uint capacity, cl_device_id *ids,
                         cl_uint *count)
{
    ENTER("clGetDeviceIDs");
    take_signals();
    *count = 0;
    for (size_t i = 0; i < MOCK_MAX_DEVICES && mock_driver.setup.devices[i].name; i++)
        if (&platforms[mock_driver.setup.devices[i].platform] == platform && *count < capacity)
            ids[(*count)++] = &devices[i];
    return *count > 0 ? CL_SUCCESS : CL_DEVICE_NOT_FOUND;
}

static cl_int device_info(cl_device_id id, cl_uint property, size_t capacity, void *out, size_t *needed)
{
    ENTER("clGetDeviceInfo");
    const MockDevice *device = &mock_driver.setup.devices[id - devices];
    switch (property) {
    case CL_DEVICE_NAME:
        return ANSWER_TEXT(device->name);
    case CL_DEVICE_VERSION:
        return ANSWER_TEXT(device->version ? device->version : "OpenCL 1.2");
    case CL_DEVICE_PROFILE:
        return ANSWER_TEXT("FULL_PROFILE");
    case CL_DEVICE_VENDOR:
    case CL_DRIVER_VERSION:
        return ANSWER_TEXT("");
    case CL_DEVICE_EXTENSIONS:
        return ANSWER_TEXT("cl_khr_fp64_or_so cl_khr_int64_base_atomics");
    case CL_DEVICE_TYPE:
        return ANSWER(cl_ulong, device->type);
    case CL_DEVICE_GLOBAL_MEM_SIZE:
        return ANSWER(cl_ulong, MOCK_MEMORY_BYTES);
    case CL_DEVICE_MAX_MEM_ALLOC_SIZE:
        return ANSWER(cl_ulong, MOCK_MAX_BUFFER_BYTES);
    case CL_DEVICE_LOCAL_MEM_SIZE:
        return ANSWER(cl_ulong, MOCK_LOCAL_BYTES);
    case CL_DEVICE_SINGLE_FP_CONFIG:
        return ANSWER(cl_ulong, CL_FP_INF_NAN);
    case CL_DEVICE_MAX_WORK_GROUP_SIZE:
        return ANSWER(size_t, MOCK_DEVICE_GROUP_ITEMS);
    case CL_DEVICE_MAX_WORK_ITEM_SIZES:
        return ANSWER(size_t, 1024, 1024, 64);
    case CL_DEVICE_HOST_UNIFIED_MEMORY:
        return ANSWER(cl_uint, device->unified);
    case CL_DEVICE_MAX_COMPUTE_UNITS:
        return ANSWER(cl_uint, device->compute_units);
    default:
        return ANSWER(cl_uint, 1);
    }
}

static cl_context create_context(const cl_context_properties *properties, cl_uint count,
                                 const cl_device_id *ids,
                                 void (*notify)(const char *, const void *, size_t, void *), void *data,
                                 cl_int *code)
{
    take_signals();
    return make("clCreateContext", 1, code);
}

static cl_command_queue create_queue(cl_context context, cl_device_id id, cl_ulong properties, cl_int *code)
{
    return make("clCreateCommandQueue", 1, code);
}

static cl_mem find_borrower(const uint8_t *start, size_t size)
{
    for (cl_mem mem = borrowers; mem; mem = mem->next_borrower)
        if ((uintptr_t)start < (uintptr_t)mem->bytes + mem->size &&
            (uintptr_t)mem->bytes < (uintptr_t)start + size)
            return mem;
    return NULL;
}

static cl_mem create_buffer(cl_context context, cl_mem_flags flags, size_t size, void *host, cl_int *code)
{
    cl_mem mem = make("clCreateBuffer", sizeof *mem, code);
    if (!mem)
        return NULL;
    *mem =
        (struct _cl_mem){.bytes = host ? host : allocate(size), .size = size, .borrows_host = host != NULL};
    if (host) {
        mock_driver.page_locks_made++;
        mock_driver.overlapping_page_locks += find_borrower(host, size) != NULL;
        mem->next_borrower = borrowers;
        borrowers = mem;
    }
    return mem;
}

static cl_int release_buffer(cl_mem mem)
{
    cl_mem *link = &borrowers;
    while (*link && *link != mem)
        link = &(*link)->next_borrower;
    if (*link)
        *link = mem->next_borrower;
    free(mem->borrows_host ? mem->detached_pages : mem->bytes);
    return release(mem);
}

static void detach_locked_pages(void)
{
    for (cl_mem mem = borrowers; mem; mem = mem->next_borrower)
        if (!mem->detached_pages)
            mem->detached_pages = memcpy(allocate(mem->size), mem->bytes, mem->size);
}

/* The memory that the bus reaches at a host address. */
static uint8_t *physical(const void *address, size_t size)
{
    cl_mem lock = find_borrower(address, size);
    if (lock && lock->detached_pages)
        return lock->detached_pages + ((const uint8_t *)address - lock->bytes);
    return (uint8_t *)address;
}

static cl_int complete(cl_event *event)
{
    if (event) {
        mock_driver.live_objects++;
        *event = allocate(1);
    }
    return CL_SUCCESS;
}

static cl_int read_buffer(cl_command_queue queue, cl_mem mem, cl_bool blocks, size_t offset, size_t size,
                          void *to, cl_uint waits, const cl_event *wait_list, cl_event *event)
{
    ENTER("clEnqueueReadBuffer");
    if (size == 0 || offset + size > mem->size)
        return CL_INVALID_VALUE;
    memcpy(physical(to, size), mem->bytes + offset, size);
    return complete(event);
}

static cl_int write_buffer(cl_command_queue queue, cl_mem mem, cl_bool blocks, size_t offset, size_t size,
                           const void *from, cl_uint waits, const cl_event *wait_list, cl_event *event)
{
    ENTER("clEnqueueWriteBuffer");
    if (size == 0 || offset + size > mem->size)
        return CL_INVALID_VALUE;
    memcpy(mem->bytes + offset, physical(from, size), size);
    return complete(event);
}

static cl_int copy_buffer(cl_command_queue queue, cl_mem from, cl_mem to, size_t from_offset,
                          size_t to_offset, size_t size, cl_uint waits, const cl_event *wait_list,
                          cl_event *event)
{
    ENTER("clEnqueueCopyBuffer");
    memcpy(to->bytes + to_offset, from->bytes + from_offset, size);
    return complete(event);
}

static void *map_buffer(cl_command_queue queue, cl_mem mem, cl_bool blocks, cl_map_flags flags, size_t offset,
                        size_t size, cl_uint waits, const cl_event *wait_list, cl_event *event, cl_int *code)
{
    *code = enter("clEnqueueMapBuffer");
    return *code == CL_SUCCESS ? mem->bytes + offset : NULL;
}

static cl_int unmap_buffer(cl_command_queue queue, cl_mem mem, void *mapped, cl_uint waits,
                           const cl_event *wait_list, cl_event *event)
{
    return enter("clEnqueueUnmapMemObject");
}

static cl_program create_program(cl_context context, cl_uint count, const char **sources,
                                 const size_t *lengths, cl_int *code)
{
    cl_program program = make("clCreateProgramWithSource", sizeof *program, code);
    if (program)
        memcpy(program->binary, sources[0], strnlen(sources[0], sizeof program->binary - 1));
    return program;
}

static cl_program load_program(cl_context context, cl_uint count, const cl_device_id *ids,
                               const size_t *lengths, const unsigned char **binaries, cl_int *codes,
                               cl_int *code)
{
    cl_program program = make("clCreateProgramWithBinary", sizeof *program, code);
    if (!program)
        return NULL;
    if (lengths[0] != sizeof program->binary)
        abort();
    memcpy(program->binary, binaries[0], sizeof program->binary);
    mock_driver.binaries_loaded++;
    return program;
}

static cl_int program_info(cl_program program, cl_uint property, size_t capacity, void *out, size_t *needed)
{
    ENTER("clGetProgramInfo");
    if (property == CL_PROGRAM_BINARY_SIZES)
        return ANSWER(size_t, sizeof program->binary);
    memcpy(*(char **)out, program->binary, sizeof program->binary);
    return CL_SUCCESS;
}

static cl_int build_program(cl_program program, cl_uint count, const cl_device_id *ids, const char *options,
                            void (*notify)(cl_program, void *), void *data)
{
    take_signals();
    mock_driver.builds++;
    return enter("clBuildProgram");
}

static cl_int build_info(cl_program program, cl_device_id id, cl_uint property, size_t capacity, void *out,
                         size_t *needed)
{
    return ANSWER_TEXT("the mock's log");
}

static cl_kernel create_kernel(cl_program program, const char *name, cl_int *code)
{
    cl_kernel kernel = make("clCreateKernel", sizeof *kernel, code);
    if (kernel)
        kernel->parameter_count = strcmp(name, "increment") == 0 ? 3 : 2;
    return kernel;
}

static cl_int kernel_info(cl_kernel kernel, cl_uint property, size_t capacity, void *out, size_t *needed)
{
    ENTER("clGetKernelInfo");
    return ANSWER(cl_uint, kernel->parameter_count);
}

static cl_int group_info(cl_kernel kernel, cl_device_id id, cl_uint property, size_t capacity, void *out,
                         size_t *needed)
{
    ENTER("clGetKernelWorkGroupInfo");
    return property == CL_KERNEL_WORK_GROUP_SIZE ? ANSWER(size_t, MOCK_KERNEL_GROUP_ITEMS)
                                                 : ANSWER(cl_ulong, 0);
}

static cl_int set_argument(cl_kernel kernel, cl_uint index, size_t size, const void *value)
{
    ENTER("clSetKernelArg");
    if (index == 0)
        kernel->data = *(const cl_mem *)value;
    if (index == 1)
        kernel->count = *(const uint32_t *)value;
    return kernel->data ? CL_SUCCESS : CL_INVALID_MEM_OBJECT;
}

static cl_int run_kernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const size_t *offset,
                         const size_t *global, const size_t *group, cl_uint waits, const cl_event *wait_list,
                         cl_event *event)
{
    ENTER("clEnqueueNDRangeKernel");
    mock_driver.kernel_runs++;
    for (uint32_t i = 0; i < kernel->count; i++)
        ((uint32_t *)kernel->data->bytes)[i]++;
    return CL_SUCCESS;
}

static cl_int wait_for_events(cl_uint count, const cl_event *events)
{
    return enter("clWaitForEvents");
}

static cl_int event_info(cl_event event, cl_uint property, size_t capacity, void *out, size_t *needed)
{
    ENTER("clGetEventInfo");
    return ANSWER(cl_int, CL_COMPLETE);
}

static cl_int flush(cl_command_queue queue)
{
    return enter("clFlush");
}

static cl_int finish(cl_command_queue queue)
{
    return enter("clFinish");
}

#define DEFINE_RELEASE(kind) \
    static cl_int release_##kind(cl_##kind object) \
    { \
        return release(object); \
    }
DEFINE_RELEASE(context)
DEFINE_RELEASE(command_queue)
DEFINE_RELEASE(program)
DEFINE_RELEASE(kernel)
DEFINE_RELEASE(event)

static const cl_icd_dispatch dispatch = {
    .clGetPlatformInfo = platform_info,
    .clGetDeviceIDs = device_ids,
    .clGetDeviceInfo = device_info,
    .clCreateContext = create_context,
    .clReleaseContext = release_context,
    .clCreateCommandQueue = create_queue,
    .clReleaseCommandQueue = release_command_queue,
    .clCreateBuffer = create_buffer,
    .clReleaseMemObject = release_buffer,
    .clCreateProgramWithSource = create_program,
    .clCreateProgramWithBinary = load_program,
    .clGetProgramInfo = program_info,
    .clReleaseProgram = release_program,
    .clBuildProgram = build_program,
    .clGetProgramBuildInfo = build_info,
    .clCreateKernel = create_kernel,
    .clReleaseKernel = release_kernel,
    .clSetKernelArg = set_argument,
    .clGetKernelInfo = kernel_info,
    .clGetKernelWorkGroupInfo = group_info,
    .clWaitForEvents = wait_for_events,
    .clReleaseEvent = release_event,
    .clGetEventInfo = event_info,
    .clEnqueueCopyBuffer = copy_buffer,
    .clFlush = flush,
    .clFinish = finish,
    .clEnqueueReadBuffer = read_buffer,
    .clEnqueueWriteBuffer = write_buffer,
    .clEnqueueMapBuffer = map_buffer,
    .clEnqueueUnmapMemObject = unmap_buffer,
    .clEnqueueNDRangeKernel = run_kernel,
};

static cl_int platform_ids(cl_uint capacity, cl_platform_id *ids, cl_uint *count)
{
    ENTER("clIcdGetPlatformIDsKHR");
    take_signals();
    *count = (cl_uint)mock_driver.setup.platform_count;
    for (size_t i = 0; i < *count && i < capacity; i++) {
        platforms[i].dispatch = &dispatch;
        ids[i] = &platforms[i];
    }
    return *count > 0 ? CL_SUCCESS : CL_PLATFORM_NOT_FOUND_KHR;
}

/* Its only function, so that no loader accepts it: to Merapi it is always an unlisted driver. */
EXPORTED void *clGetExtensionFunctionAddress(const char *name)
{
    union {
        cl_int (*function)(cl_uint, cl_platform_id *, cl_uint *);
        void *object;
    } entry = {.function = platform_ids};
    return strcmp(name, "clIcdGetPlatformIDsKHR") == 0 ? entry.object : NULL;
}

/* NOLINTEND(misc-unused-parameters) */
