/* Runs each command as late as it may, on the calling thread, so that a missing wait shows. Not thread-safe.
 */
#define _GNU_SOURCE
#include "mock_driver.h"

#include "base/plan.h"
#include "mock_blend.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>

#pragma GCC diagnostic ignored "-Wunused-parameter"
/* NOLINTBEGIN(misc-unused-parameters): OpenCL fixes the signatures */

#define EXPORTED __attribute__((visibility("default")))

/* A command ends when it has been asked about this often. */
enum {
    POLLS_PER_TRANSFER = 2,
    POLLS_PER_KERNEL = 3
};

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
    bool is_on_device;
    uint8_t *detached_pages;
    cl_mem next_borrower;
};

/* Its binary is the start of its source. */
struct _cl_program {
    char binary[32];
};

typedef union Argument {
    cl_mem mem;
    int32_t number;
    int64_t shift;
    SliceBounds bounds;
} Argument;

struct _cl_kernel {
    cl_uint parameter_count;
    Argument arguments[BLEND_ARG_COUNT];
};

/* A command, which is also its own event. */
struct _cl_event {
    cl_command_queue queue;
    uint8_t *to;
    const uint8_t *from;
    size_t size; /* 0 for a kernel or a marker */
    bool is_kernel;
    bool ends_a_kernel; /* it is one, or was queued behind one */
    struct _cl_kernel kernel;
    size_t group[2];
    size_t global[2];
    unsigned polls;
    bool is_held;
    bool has_run;
    bool met_a_kernel;
    cl_event next_waiting;
};

static void detach_locked_pages(void);

EXPORTED MockDriver mock_driver = {
    .setup = {.platform_count = 1, .devices = {{.name = "Mock GPU", .type = CL_DEVICE_TYPE_GPU}}},
    .detach_locked_pages = detach_locked_pages,
};

static struct _cl_platform_id platforms[MOCK_MAX_PLATFORMS];
static struct _cl_device_id devices[MOCK_MAX_DEVICES];
static cl_mem borrowers;
static cl_event waiting;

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
    mem->is_on_device = !host && !(flags & CL_MEM_ALLOC_HOST_PTR);
    mock_driver.device_bytes += mem->is_on_device ? size : 0;
    if (mock_driver.device_bytes > mock_driver.most_device_bytes)
        mock_driver.most_device_bytes = mock_driver.device_bytes;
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
    mock_driver.device_bytes -= mem->is_on_device ? mem->size : 0;
    free(mem->borrows_host ? mem->detached_pages : mem->bytes);
    return release(mem);
}

static void detach_locked_pages(void)
{
    for (cl_mem mem = borrowers; mem; mem = mem->next_borrower)
        if (!mem->detached_pages)
            mem->detached_pages = memcpy(allocate(mem->size), mem->bytes, mem->size);
}

static bool is_pinned(void)
{
    return mock_driver.pins && *mock_driver.pins > 0;
}

/* The memory that the bus reaches at an address. */
static uint8_t *physical(const uint8_t *address, size_t size)
{
    cl_mem lock = find_borrower(address, size);
    if (lock && (address < lock->bytes || address + size > lock->bytes + lock->size))
        abort(); /* a move must lie wholly inside one lock, or outside all */
    mock_driver.moves_without_pin += lock && mock_driver.pins && !is_pinned();
    if (lock && lock->detached_pages)
        return lock->detached_pages + (address - lock->bytes);
    return (uint8_t *)address;
}

static uint32_t *words_of(const Argument *argument)
{
    return (uint32_t *)argument->mem->bytes;
}

static void run_blend(cl_event command)
{
    const Argument *given = command->kernel.arguments;
    const SliceBounds *bounds = &given[BLEND_SLICE].bounds;
    const BlendRule rule = {given[BLEND_WIDTH].number, given[BLEND_HALO].number, given[BLEND_FIRST].number,
                            given[BLEND_MODE].number, given[BLEND_TALLY_COUNT].number};
    for (size_t item = 0; item < command->global[0] * command->global[1]; item++) {
        int32_t x = bounds->first_tile[0] * (int32_t)command->group[0] + (int32_t)(item % command->global[0]);
        int32_t y = bounds->first_tile[1] * (int32_t)command->group[1] + (int32_t)(item / command->global[0]);
        if (x < bounds->end_item[0] && y < bounds->end_item[1])
            blend_item(&rule, y * rule.width + x, words_of(&given[BLEND_IN]), given[BLEND_IN + 1].shift / 4,
                       words_of(&given[BLEND_OUT]), given[BLEND_OUT + 1].shift / 4,
                       words_of(&given[BLEND_TALLY]), given[BLEND_TALLY + 1].shift / 4,
                       words_of(&given[BLEND_FAULT]));
    }
}

static bool some_kernel_waits(void)
{
    for (cl_event command = waiting; command; command = command->next_waiting)
        if (command->is_kernel)
            return true;
    return false;
}

static void count_moves_beside_kernels(void)
{
    for (cl_event command = some_kernel_waits() ? waiting : NULL; command; command = command->next_waiting) {
        mock_driver.bytes_beside_kernels += command->met_a_kernel ? 0 : command->size;
        command->met_a_kernel = true;
    }
}

static void run(cl_event command, bool is_awaited)
{
    if (command->size > 0) {
        memcpy(physical(command->to, command->size), physical(command->from, command->size), command->size);
    }
    if (!command->is_kernel)
        return;
    if (is_awaited && is_pinned())
        mock_driver.kernels_awaited_with_pin++;
    if (mock_driver.before_kernel)
        mock_driver.before_kernel(command->global[0] * command->global[1]);
    if (command->kernel.parameter_count == BLEND_ARG_COUNT)
        run_blend(command);
    else
        for (int32_t i = 0; i < command->kernel.arguments[1].number; i++)
            words_of(&command->kernel.arguments[0])[i]++;
}

/* last is NULL for all of the queue's commands. */
static void run_up_to(cl_command_queue queue, cl_event last, bool is_awaited)
{
    for (cl_event *link = &waiting; *link && !(last && last->has_run);) {
        cl_event command = *link;
        if (command->queue != queue) {
            link = &command->next_waiting;
            continue;
        }
        *link = command->next_waiting;
        run(command, is_awaited);
        command->has_run = true;
        if (!command->is_held)
            free(command);
    }
}

static cl_int enqueue(struct _cl_event wanted, cl_bool blocks, cl_event *event)
{
    cl_event command = allocate(sizeof *command);
    cl_event *link = &waiting;
    wanted.ends_a_kernel = wanted.is_kernel;
    for (; *link; link = &(*link)->next_waiting)
        wanted.ends_a_kernel |= (*link)->is_kernel && (*link)->queue == wanted.queue;
    *command = wanted;
    *link = command;
    count_moves_beside_kernels();
    if (event) {
        mock_driver.live_objects++;
        command->is_held = true;
        *event = command;
    }
    if (blocks)
        run_up_to(wanted.queue, NULL, true);
    return CL_SUCCESS;
}

static cl_int release_event(cl_event command)
{
    command->is_held = false;
    return release(command->has_run ? command : NULL);
}

static cl_int read_buffer(cl_command_queue queue, cl_mem mem, cl_bool blocks, size_t offset, size_t size,
                          void *to, cl_uint waits, const cl_event *wait_list, cl_event *event)
{
    ENTER("clEnqueueReadBuffer");
    if (size == 0 || offset > mem->size || size > mem->size - offset)
        return CL_INVALID_VALUE;
    mock_driver.reads++;
    return enqueue((struct _cl_event){.queue = queue, .to = to, .from = mem->bytes + offset, .size = size},
                   blocks, event);
}

static cl_int write_buffer(cl_command_queue queue, cl_mem mem, cl_bool blocks, size_t offset, size_t size,
                           const void *from, cl_uint waits, const cl_event *wait_list, cl_event *event)
{
    ENTER("clEnqueueWriteBuffer");
    if (size == 0 || offset > mem->size || size > mem->size - offset)
        return CL_INVALID_VALUE;
    mock_driver.writes++;
    return enqueue((struct _cl_event){.queue = queue, .to = mem->bytes + offset, .from = from, .size = size},
                   blocks, event);
}

static cl_int copy_buffer(cl_command_queue queue, cl_mem from, cl_mem to, size_t from_offset,
                          size_t to_offset, size_t size, cl_uint waits, const cl_event *wait_list,
                          cl_event *event)
{
    ENTER("clEnqueueCopyBuffer");
    return enqueue(
        (struct _cl_event){
            .queue = queue, .to = to->bytes + to_offset, .from = from->bytes + from_offset, .size = size},
        CL_FALSE, event);
}

static void *map_buffer(cl_command_queue queue, cl_mem mem, cl_bool blocks, cl_map_flags flags, size_t offset,
                        size_t size, cl_uint waits, const cl_event *wait_list, cl_event *event, cl_int *code)
{
    *code = enter("clEnqueueMapBuffer");
    if (*code == CL_SUCCESS && (size == 0 || offset > mem->size || size > mem->size - offset))
        *code = CL_INVALID_VALUE;
    if (*code == CL_SUCCESS && blocks)
        run_up_to(queue, NULL, true);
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
        kernel->parameter_count = strcmp(name, "increment") == 0 ? 3
                                  : strcmp(name, "blend") == 0   ? BLEND_ARG_COUNT
                                                                 : 2;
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
    if (index >= kernel->parameter_count || size > sizeof(Argument))
        return CL_INVALID_VALUE;
    if (value)
        memcpy(&kernel->arguments[index], value, size);
    return CL_SUCCESS;
}

static cl_int run_kernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const size_t *offset,
                         const size_t *global, const size_t *group, cl_uint waits, const cl_event *wait_list,
                         cl_event *event)
{
    ENTER("clEnqueueNDRangeKernel");
    mock_driver.kernel_runs++;
    return enqueue((struct _cl_event){.queue = queue,
                                      .is_kernel = true,
                                      .kernel = *kernel,
                                      .group = {group[0], dimensions > 1 ? group[1] : 1},
                                      .global = {global[0], dimensions > 1 ? global[1] : 1}},
                   CL_FALSE, event);
}

static cl_int mark(cl_command_queue queue, cl_event *event)
{
    ENTER("clEnqueueMarker");
    return enqueue((struct _cl_event){.queue = queue}, CL_FALSE, event);
}

static cl_int wait_for_events(cl_uint count, const cl_event *events)
{
    ENTER("clWaitForEvents");
    for (cl_uint i = 0; i < count; i++) {
        /* Polling is waiting too, if a wait follows it. */
        mock_driver.kernels_awaited_with_pin += events[i]->has_run && events[i]->ends_a_kernel && is_pinned();
        run_up_to(events[i]->queue, events[i], true);
    }
    return CL_SUCCESS;
}

static cl_int event_info(cl_event event, cl_uint property, size_t capacity, void *out, size_t *needed)
{
    mock_driver.polls++;
    ENTER("clGetEventInfo");
    if (++event->polls == (event->is_kernel ? POLLS_PER_KERNEL : POLLS_PER_TRANSFER))
        run_up_to(event->queue, event, false);
    return ANSWER(cl_int, event->has_run ? CL_COMPLETE : CL_RUNNING);
}

static cl_int flush(cl_command_queue queue)
{
    return enter("clFlush");
}

static cl_int finish(cl_command_queue queue)
{
    ENTER("clFinish");
    run_up_to(queue, NULL, true);
    return CL_SUCCESS;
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
    .clEnqueueMarker = mark,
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
