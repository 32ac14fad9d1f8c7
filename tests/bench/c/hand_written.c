/* The benchmark's peer: plain OpenCL calls at their best. The data lies in page-locked memory, and everything
 * is set up before the clock starts. Only finding the device is left to Merapi's runtime. */
#include "runtime/device.h"

#include <jni.h>
#include <stdlib.h>

enum {
    MAX_OPERANDS = 5,
    QUEUES = 3,
    SLICES = 16,
    PAGE = 4096
};

typedef struct Operand {
    bool goes_up;
    bool comes_down;
    size_t bytes;
    size_t stride; /* bytes for each index of the range's last dimension; 0 if it moves whole */
    uint8_t *host;
    cl_mem host_mem; /* keeps host locked */
    cl_mem mem;
} Operand;

typedef struct Job {
    cl_program program;
    cl_kernel kernel;
    cl_uint operand_count;
    Operand operands[MAX_OPERANDS];
    size_t global[2];
    size_t group[2];
    cl_uint dimensions;
    jint steps;
} Job;

/* A process has one device and one job at a time. */
static const Device *device;
static cl_command_queue queues[QUEUES];
static Job job;

static void throw_unless_ok(JNIEnv *env, Status status, Error *err)
{
    if (status != STATUS_OK && !(*env)->ExceptionCheck(env)) {
        jclass type = (*env)->FindClass(env, "java/lang/IllegalStateException");
        if (type)
            (*env)->ThrowNew(env, type, error_message(err));
    }
    error_clear(err);
}

static Status open_device(bool gpu, Error *err)
{
    static Discovery *found;
    TRY(discovery_run(NULL, &found, err));
    device = gpu ? found->first_gpu : found->first_cpu;
    if (!device) {
        fail(err, STATUS_NOT_FOUND, "there is no OpenCL %s", gpu ? "GPU" : "CPU");
        return STATUS_NOT_FOUND;
    }
    TRY(device_open(device, err));
    const DeviceState *state = device->state;
    for (size_t i = 0; i < QUEUES; i++) {
        cl_int code = CL_SUCCESS;
        queues[i] = state->api->CreateCommandQueue(state->context, state->id, 0, &code);
        TRY(device_check(device, code, "clCreateCommandQueue", err));
    }
    return STATUS_OK;
}

static void drop_program(void)
{
    if (job.kernel)
        CL_CLEAN_UP(device, ReleaseKernel, job.kernel);
    if (job.program)
        CL_CLEAN_UP(device, ReleaseProgram, job.program);
    job.kernel = NULL;
    job.program = NULL;
}

static Status build(const char *source, bool exact, jint n, Error *err)
{
    const DeviceState *state = device->state;
    const char *options = !exact                       ? "-cl-mad-enable"
                          : device->exact_float_divide ? "-cl-fp32-correctly-rounded-divide-sqrt"
                                                       : "";
    drop_program();
    cl_int code = CL_SUCCESS;
    job.program = state->api->CreateProgramWithSource(state->context, 1, &source, NULL, &code);
    TRY(device_check(device, code, "clCreateProgramWithSource", err));
    TRY(CL_CALL(device, err, BuildProgram, job.program, 1, &state->id, options, NULL, NULL));
    job.kernel = state->api->CreateKernel(job.program, "run", &code);
    TRY(device_check(device, code, "clCreateKernel", err));
    return CL_CALL(device, err, SetKernelArg, job.kernel, job.operand_count, sizeof n, &n);
}

static Status create_buffer(cl_mem_flags flags, size_t bytes, uint8_t *host, cl_mem *mem, Error *err)
{
    cl_int code = CL_SUCCESS;
    *mem = device->state->api->CreateBuffer(device->state->context, flags, bytes, host, &code);
    return device_check(device, code, "clCreateBuffer", err);
}

static Status add_operand(Operand wanted, Error *err)
{
    if (job.operand_count == MAX_OPERANDS)
        return fail(err, STATUS_INVALID, "there are more than %d operands", MAX_OPERANDS);
    Operand *operand = &job.operands[job.operand_count++];
    *operand = wanted;
    operand->host = aligned_alloc(PAGE, (wanted.bytes + PAGE - 1) / PAGE * PAGE);
    if (!operand->host)
        return fail(err, STATUS_NO_MEMORY, "there is no memory for %zu bytes", wanted.bytes);
    TRY(create_buffer(CL_MEM_USE_HOST_PTR, wanted.bytes, operand->host, &operand->host_mem, err));
    /* NVIDIA locks the pages at the buffer's first use. */
    TRY(CL_CALL(device, err, EnqueueWriteBuffer, queues[0], operand->host_mem, CL_TRUE, 0, wanted.bytes,
                operand->host, 0, NULL, NULL));
    return create_buffer(CL_MEM_READ_WRITE, wanted.bytes, NULL, &operand->mem, err);
}

static Status finish(size_t queue_count, Error *err)
{
    for (size_t i = 0; i < queue_count; i++)
        TRY(CL_CALL(device, err, Finish, queues[i]));
    return STATUS_OK;
}

static Status move(cl_command_queue queue, const Operand *operand, bool up, size_t from, size_t to,
                   Error *err)
{
    size_t bytes = (to < operand->bytes ? to : operand->bytes) - from;
    uint8_t *host = operand->host + from;
    if (up)
        return CL_CALL(device, err, EnqueueWriteBuffer, queue, operand->mem, CL_FALSE, from, bytes, host, 0,
                       NULL, NULL);
    return CL_CALL(device, err, EnqueueReadBuffer, queue, operand->mem, CL_FALSE, from, bytes, host, 0, NULL,
                   NULL);
}

static bool moves(const Operand *operand, bool up)
{
    return up ? operand->goes_up : operand->comes_down;
}

static Status move_whole(bool up, bool sliced_too, Error *err)
{
    for (const Operand *operand = job.operands; operand < job.operands + job.operand_count; operand++)
        if (moves(operand, up) && (sliced_too || operand->stride == 0))
            TRY(move(queues[0], operand, up, 0, operand->bytes, err));
    return STATUS_OK;
}

static Status move_slice(cl_command_queue queue, bool up, size_t first, size_t end, Error *err)
{
    for (const Operand *operand = job.operands; operand < job.operands + job.operand_count; operand++)
        if (moves(operand, up) && operand->stride != 0)
            TRY(move(queue, operand, up, first * operand->stride, end * operand->stride, err));
    return STATUS_OK;
}

/* The first two buffers change places in odd steps. */
static Status set_buffers(jint step, bool on_host, Error *err)
{
    for (cl_uint i = 0; i < job.operand_count; i++) {
        const Operand *operand = &job.operands[i < 2 && step % 2 == 1 ? 1 - i : i];
        TRY(CL_CALL(device, err, SetKernelArg, job.kernel, i, sizeof(cl_mem),
                    on_host ? &operand->host_mem : &operand->mem));
    }
    return STATUS_OK;
}

/* With kernel_ns it waits for each step, and adds up the times from enqueue to finish. */
static Status enqueue_steps(bool on_host, uint64_t *kernel_ns, Error *err)
{
    for (jint step = 0; step < job.steps; step++) {
        TRY(set_buffers(step, on_host, err));
        uint64_t began = os_nanoseconds();
        TRY(CL_CALL(device, err, EnqueueNDRangeKernel, queues[0], job.kernel, job.dimensions, NULL,
                    job.global, job.group, 0, NULL, NULL));
        if (kernel_ns) {
            TRY(finish(1, err));
            *kernel_ns += os_nanoseconds() - began;
        }
    }
    return STATUS_OK;
}

static Status run_whole(Error *err)
{
    bool on_host = device->shares_host_memory;
    if (!on_host)
        TRY(move_whole(true, true, err));
    TRY(enqueue_steps(on_host, NULL, err));
    if (!on_host)
        TRY(move_whole(false, true, err));
    return finish(1, err);
}

static Status run_sliced(Error *err)
{
    size_t last = job.dimensions - 1;
    size_t length = (job.global[last] / job.group[last] + SLICES - 1) / SLICES * job.group[last];
    TRY(set_buffers(0, false, err));
    TRY(move_whole(true, false, err));
    TRY(finish(1, err));
    for (size_t first = 0; first < job.global[last]; first += length) {
        cl_command_queue queue = queues[first / length % QUEUES];
        size_t offset[2] = {0, 0};
        size_t items[2] = {job.global[0], job.global[1]};
        offset[last] = first;
        items[last] = job.global[last] - first < length ? job.global[last] - first : length;
        TRY(move_slice(queue, true, first, first + items[last], err));
        TRY(CL_CALL(device, err, EnqueueNDRangeKernel, queue, job.kernel, job.dimensions, offset, items,
                    job.group, 0, NULL, NULL));
        TRY(move_slice(queue, false, first, first + items[last], err));
        TRY(CL_CALL(device, err, Flush, queue));
    }
    TRY(finish(QUEUES, err));
    TRY(move_whole(false, false, err));
    return finish(1, err);
}

/* Outputs go up too, so that none is left from an earlier run. */
static Status move_all(bool up, Error *err)
{
    for (const Operand *operand = job.operands; operand < job.operands + job.operand_count; operand++)
        if (up || operand->comes_down)
            TRY(move(queues[0], operand, up, 0, operand->bytes, err));
    return finish(1, err);
}

#define NATIVE(type, name) JNIEXPORT type JNICALL Java_io_merapi_bench_worker_HandWritten_##name

NATIVE(jstring, openDevice)(JNIEnv *env, jclass owner, jboolean gpu)
{
    (void)owner;
    Error err = {0};
    Status status = open_device(gpu, &err);
    throw_unless_ok(env, status, &err);
    return status == STATUS_OK ? (*env)->NewStringUTF(env, device->name) : NULL;
}

NATIVE(void, beginJob)
(JNIEnv *env, jclass owner, jint width, jint height, jint group_width, jint group_height, jint steps)
{
    (void)env;
    (void)owner;
    job = (Job){.global = {(size_t)width, (size_t)height},
                .group = {(size_t)group_width, (size_t)group_height},
                .dimensions = height == 1 ? 1 : 2,
                .steps = steps};
    for (size_t d = 0; d < 2; d++)
        job.global[d] = (job.global[d] + job.group[d] - 1) / job.group[d] * job.group[d];
}

/* It must divide the job's range. */
NATIVE(void, setGroup)(JNIEnv *env, jclass owner, jint width, jint height)
{
    (void)env;
    (void)owner;
    job.group[0] = (size_t)width;
    job.group[1] = (size_t)height;
}

/* Returns a view of its page-locked memory, which lasts until the job ends. */
NATIVE(jobject, addOperand)
(JNIEnv *env, jclass owner, jlong bytes, jlong stride, jboolean goes_up, jboolean comes_down)
{
    (void)owner;
    Error err = {0};
    Operand wanted = {
        .goes_up = goes_up, .comes_down = comes_down, .bytes = (size_t)bytes, .stride = (size_t)stride};
    Status status = add_operand(wanted, &err);
    throw_unless_ok(env, status, &err);
    if (status != STATUS_OK)
        return NULL;
    return (*env)->NewDirectByteBuffer(env, job.operands[job.operand_count - 1].host, bytes);
}

NATIVE(void, build)(JNIEnv *env, jclass owner, jstring source, jboolean exact, jint n)
{
    (void)owner;
    const char *text = (*env)->GetStringUTFChars(env, source, NULL);
    if (!text)
        return; /* OutOfMemoryError is pending */
    Error err = {0};
    Status status = build(text, exact, n, &err);
    (*env)->ReleaseStringUTFChars(env, source, text);
    throw_unless_ok(env, status, &err);
}

NATIVE(void, runWhole)(JNIEnv *env, jclass owner)
{
    (void)owner;
    Error err = {0};
    throw_unless_ok(env, run_whole(&err), &err);
}

NATIVE(void, runSliced)(JNIEnv *env, jclass owner)
{
    (void)owner;
    Error err = {0};
    throw_unless_ok(env, run_sliced(&err), &err);
}

NATIVE(jlong, runResident)(JNIEnv *env, jclass owner)
{
    (void)owner;
    Error err = {0};
    uint64_t kernel_ns = 0;
    throw_unless_ok(env, enqueue_steps(false, &kernel_ns, &err), &err);
    return (jlong)kernel_ns;
}

NATIVE(void, moveAll)(JNIEnv *env, jclass owner, jboolean up)
{
    (void)owner;
    Error err = {0};
    throw_unless_ok(env, move_all(up, &err), &err);
}

NATIVE(void, endJob)(JNIEnv *env, jclass owner)
{
    (void)env;
    (void)owner;
    for (size_t i = 0; i < QUEUES; i++)
        CL_CLEAN_UP(device, Finish, queues[i]);
    drop_program();
    for (const Operand *operand = job.operands; operand < job.operands + job.operand_count; operand++) {
        if (operand->mem)
            CL_CLEAN_UP(device, ReleaseMemObject, operand->mem);
        if (operand->host_mem)
            CL_CLEAN_UP(device, ReleaseMemObject, operand->host_mem);
        free(operand->host);
    }
    job = (Job){0};
}
