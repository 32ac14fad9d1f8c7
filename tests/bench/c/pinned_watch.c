/* Measures the pinned memory that the process asks of a driver, by standing in for clCreateBuffer in the
 * driver's dispatch table. A driver's pinned pages need not show in the resident set. */
#include "runtime/device.h"

#include <jni.h>
#include <stdlib.h>
#include <sys/mman.h>

static cl_icd_dispatch driver;
static OsMutex lock = OS_MUTEX_INIT;
static bool saw_a_buffer;
static size_t pinned_bytes;
static size_t peak_bytes;

static void CL_CALLBACK count_release(cl_mem mem, void *user_data)
{
    (void)mem;
    size_t *bytes = user_data;
    os_lock(&lock);
    pinned_bytes -= *bytes;
    os_unlock(&lock);
    free(bytes);
}

/* If this fails the buffer counts for good, which can only raise the peak. */
static void watch_release(cl_mem mem, size_t size)
{
    size_t *bytes = malloc(sizeof *bytes);
    if (!bytes)
        return;
    *bytes = size;
    __typeof__(clSetMemObjectDestructorCallback) *on_release = driver.clSetMemObjectDestructorCallback;
    if (on_release(mem, count_release, bytes) != CL_SUCCESS)
        free(bytes);
}

static cl_mem CL_API_CALL create_buffer(cl_context context, cl_mem_flags flags, size_t size, void *host,
                                        cl_int *code)
{
    cl_mem mem = driver.clCreateBuffer(context, flags, size, host, code);
    bool pinned = mem && (flags & CL_MEM_ALLOC_HOST_PTR);
    os_lock(&lock);
    saw_a_buffer = true;
    pinned_bytes += pinned ? size : 0;
    peak_bytes = pinned_bytes > peak_bytes ? pinned_bytes : peak_bytes;
    os_unlock(&lock);
    if (pinned)
        watch_release(mem, size);
    return mem;
}

/* A failure shows as a watch that saw no buffer. */
JNIEXPORT void JNICALL Java_io_merapi_bench_worker_MemoryUse_watch(JNIEnv *env, jclass owner, jboolean gpu)
{
    (void)env;
    (void)owner;
    static Discovery *found;
    Error err = {0};
    Status status = discovery_run(NULL, &found, &err);
    error_clear(&err);
    const Device *device = status != STATUS_OK ? NULL : gpu ? found->first_gpu : found->first_cpu;
    if (!device)
        return;
    cl_icd_dispatch *table = *(cl_icd_dispatch **)device->state->platform;
    driver.clCreateBuffer = table->clCreateBuffer;
    driver.clSetMemObjectDestructorCallback = table->clSetMemObjectDestructorCallback;
    uint8_t *slot = (uint8_t *)&table->clCreateBuffer;
    if (mprotect(slot - (uintptr_t)slot % os_page_size(), os_page_size(), PROT_READ | PROT_WRITE) == 0)
        table->clCreateBuffer = create_buffer;
}

JNIEXPORT jlong JNICALL Java_io_merapi_bench_worker_MemoryUse_peakPinnedBytes(JNIEnv *env, jclass owner)
{
    (void)env;
    (void)owner;
    os_lock(&lock);
    jlong peak = saw_a_buffer ? (jlong)peak_bytes : -1;
    os_unlock(&lock);
    return peak;
}
