/* The methods of Native for data that outlives a launch: kept copies and direct buffers. */
#include "bridge/java_arrays.h"
#include "bridge/kept_arrays.h"
#include "bridge/member.h"
#include "bridge/native.h"
#include "runtime/pinned_memory.h"

/* As in the class Stay. */
enum {
    KEPT_EMPTY,
    KEPT_UNCHANGED,
    KEPT_WRITTEN,
    KEPT_LOST
};

NATIVE(jlong, newKept)(JNIEnv *env, jclass native)
{
    (void)env, (void)native;
    return (jlong)(uintptr_t)kept_arrays_new();
}

NATIVE(jint, keptState)(JNIEnv *env, jclass native, jlong handle)
{
    (void)env, (void)native;
    const Kept *kept = FROM_HANDLE(Kept, handle);
    if (!kept->device)
        return kept->lost ? KEPT_LOST : KEPT_EMPTY;
    return kept->written ? KEPT_WRITTEN : KEPT_UNCHANGED;
}

NATIVE(jobject, allocateKept)(JNIEnv *env, jclass native, jlong kept, jint device_index, jlong bytes)
{
    (void)native;
    const Device *device = NULL;
    Error err = {0};
    Status status = native_find_device(device_index, &device, &err);
    if (status == STATUS_OK)
        status = kept_allocate(FROM_HANDLE(Kept, kept), device, (size_t)bytes, &err);
    return report_outcome(env, status, &(Report){0}, &err);
}

NATIVE(jobject, moveKept)
(JNIEnv *env, jclass native, jlong kept, jobject array, jlong array_bytes, jlong address,
 jboolean page_locked, jboolean up, jlong host_offset, jlong device_offset, jlong bytes)
{
    (void)native;
    KeptMove move = {.array = java_array(array),
                     .array_bytes = (size_t)array_bytes,
                     .memory = FROM_HANDLE(uint8_t, address),
                     .page_locked = page_locked,
                     .up = up,
                     .host_offset = (size_t)host_offset,
                     .device_offset = (size_t)device_offset,
                     .bytes = (size_t)bytes};
    Report report = {0};
    Error err = {0};
    Status status = kept_arrays_move(env, FROM_HANDLE(Kept, kept), move, &report, &err);
    return report_outcome(env, status, &report, &err);
}

NATIVE(jobject, downloadKept)(JNIEnv *env, jclass native, jlong kept, jobject array)
{
    (void)native;
    Report report = {0};
    Error err = {0};
    Status status = kept_arrays_download(env, FROM_HANDLE(Kept, kept), array, &report, &err);
    return report_outcome(env, status, &report, &err);
}

NATIVE(void, clearKept)(JNIEnv *env, jclass native, jlong kept)
{
    (void)env, (void)native;
    kept_clear(FROM_HANDLE(Kept, kept));
}

NATIVE(void, freeKept)(JNIEnv *env, jclass native, jlong kept)
{
    (void)env, (void)native;
    kept_arrays_free(FROM_HANDLE(Kept, kept));
}

NATIVE(jobject, lockPages)
(JNIEnv *env, jclass native, jint device_index, jlong address, jlong bytes, jlongArray lock)
{
    (void)native;
    const Device *device = NULL;
    PinnedMemory *pinned = NULL;
    Error err = {0};
    Status status = native_find_device(device_index, &device, &err);
    if (status == STATUS_OK)
        status = pinned_memory_lock(device, FROM_HANDLE(uint8_t, address), (size_t)bytes, &pinned, &err);
    primitive_array_write(env, TYPE_LONG, lock, 1, &(jlong){(jlong)(uintptr_t)pinned});
    return report_outcome(env, status, &(Report){0}, &err);
}

NATIVE(void, unlockPages)(JNIEnv *env, jclass native, jlong lock)
{
    (void)env, (void)native;
    pinned_memory_unlock(FROM_HANDLE(PinnedMemory, lock));
}
