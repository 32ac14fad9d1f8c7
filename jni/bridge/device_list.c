#include "bridge/device_list.h"

#include <stdarg.h>

enum {
    REFERENCES_PER_ITEM = 8
};

/* Calls a method of the builder's, unless an exception is pending. */
static void tell(JNIEnv *env, jobject builder, const char *name, const char *descriptor, ...)
{
    if ((*env)->ExceptionCheck(env))
        return;
    jmethodID method = (*env)->GetMethodID(env, (*env)->GetObjectClass(env, builder), name, descriptor);
    if (!method)
        return;
    va_list arguments;
    va_start(arguments, descriptor);
    (*env)->CallVoidMethodV(env, builder, method, arguments);
    va_end(arguments);
}

static void report_platform(JNIEnv *env, const Discovery *discovery, size_t index, jobject builder)
{
    const Platform *platform = &discovery->platforms[index];
    tell(env, builder, "addPlatform", "(" JAVA_STRING JAVA_STRING JAVA_STRING ")V",
         java_new_string(env, platform->name), java_new_string(env, platform->vendor),
         java_new_string(env, platform->version));
}

static jlong clamp(uint64_t value, jlong limit)
{
    return value < (uint64_t)limit ? (jlong)value : limit;
}

static void report_device(JNIEnv *env, const Discovery *discovery, size_t index, jobject builder)
{
    const Device *device = &discovery->devices[index];
    tell(env, builder, "addDevice",
         "(II" JAVA_STRING JAVA_STRING JAVA_STRING JAVA_STRING "IIIIIIJJJZZ" JAVA_STRING ")V",
         (jint)(device->platform - discovery->platforms), (jint)device->type,
         java_new_string(env, device->name), java_new_string(env, device->vendor),
         java_new_string(env, device->version), java_new_string(env, device->driver_version),
         (jint)clamp(device->compute_units, INT32_MAX), (jint)clamp(device->clock_mhz, INT32_MAX),
         (jint)clamp(device->max_group_items, INT32_MAX), (jint)clamp(device->max_group_size[0], INT32_MAX),
         (jint)clamp(device->max_group_size[1], INT32_MAX), (jint)clamp(device->max_group_size[2], INT32_MAX),
         clamp(device->memory_bytes, INT64_MAX), clamp(device->local_memory_bytes, INT64_MAX),
         clamp(device->max_buffer_bytes, INT64_MAX), (jboolean)device->shares_host_memory,
         (jboolean)device->doubles, java_new_string(env, device->unusable));
}

static void report_freeze(JNIEnv *env, const Discovery *discovery, size_t index, jobject builder)
{
    const LibraryReport *library = &discovery->libraries[index];
    if (library->linker_is_stuck)
        tell(env, builder, "reportFreeze", "(" JAVA_STRING ")V", java_new_string(env, library->problem));
}

static void report_hang(JNIEnv *env, const Discovery *discovery, size_t index, jobject builder)
{
    const LibraryReport *library = &discovery->libraries[index];
    if (library->state == LIBRARY_HANGS)
        tell(env, builder, "reportHang", "(" JAVA_STRING ")V", java_new_string(env, library->problem));
}

typedef void (*Reporter)(JNIEnv *env, const Discovery *discovery, size_t index, jobject builder);

static Status report_each(JNIEnv *env, const Discovery *discovery, size_t count, Reporter report,
                          jobject builder, Error *err)
{
    for (size_t i = 0; i < count; i++) {
        TRY(java_push_frame(env, REFERENCES_PER_ITEM, err));
        report(env, discovery, i, builder);
        Status status = java_check(env, "list the OpenCL devices", err);
        (*env)->PopLocalFrame(env, NULL);
        TRY(status);
    }
    return STATUS_OK;
}

Status device_list_report(JNIEnv *env, const Discovery *discovery, jobject builder, Error *err)
{
    /* First, since after a freeze no other report may return. */
    TRY(report_each(env, discovery, discovery->library_count, report_freeze, builder, err));
    TRY(report_each(env, discovery, discovery->library_count, report_hang, builder, err));
    TRY(report_each(env, discovery, discovery->platform_count, report_platform, builder, err));
    return report_each(env, discovery, discovery->device_count, report_device, builder, err);
}
