/* The methods of io.merapi.internal.opencl.Native, and the library's start and end. */
#include "bridge/native.h"
#include "bridge/class_recovery.h"
#include "bridge/device_list.h"
#include "bridge/execute.h"
#include "bridge/kept_arrays.h"
#include "bridge/library_copy.h"
#include "bridge/source_kernel.h"
#include "runtime/diagnosis/diagnosis.h"
#include "runtime/disk_cache.h"
#include "runtime/merging.h"
#include "runtime/plan_programs.h"

#include <stdlib.h>

/* Set once, inside a class initialiser that every launch comes after. */
static Discovery *discovery;

JNIEXPORT jint JNICALL JNI_OnLoad(JavaVM *vm, void *reserved)
{
    (void)reserved;
    void *env = NULL;
    if ((*vm)->GetEnv(vm, &env, JNI_VERSION_1_8) != JNI_OK)
        return JNI_ERR;
    if (java_load(vm, env))
        return JNI_VERSION_1_8;
    java_unload(env);
    return JNI_ERR;
}

JNIEXPORT void JNICALL JNI_OnUnload(JavaVM *vm, void *reserved)
{
    (void)reserved;
    void *env = NULL;
    if ((*vm)->GetEnv(vm, &env, JNI_VERSION_1_8) != JNI_OK)
        return;
    kernel_cache_free_all(env);
    kept_arrays_free_all();
    if (discovery)
        discovery_free(discovery);
    discovery = NULL;
    library_copy_return_number();
    java_unload(env);
}

/* The caller frees *text, which stays NULL if bytes is. */
static Status read_text(JNIEnv *env, jbyteArray bytes, char **text, Error *err)
{
    if (!bytes)
        return STATUS_OK;
    jsize length = (*env)->GetArrayLength(env, bytes);
    *text = calloc((size_t)length + 1, 1);
    if (!*text)
        return no_memory_for("a text", err);
    primitive_array_read(env, TYPE_BYTE, bytes, length, *text);
    return STATUS_OK;
}

/* The caller releases *text, which is in modified UTF-8. */
static Status read_string(JNIEnv *env, jstring string, const char **text, Error *err)
{
    *text = (*env)->GetStringUTFChars(env, string, NULL);
    return *text ? STATUS_OK : java_failure(env, "read a text", err);
}

static void release_string(JNIEnv *env, jstring string, const char *text)
{
    if (text)
        (*env)->ReleaseStringUTFChars(env, string, text);
}

static Status discover(JNIEnv *env, jbyteArray library, jint deadline_ms, jlong memory_limit, jobject builder,
                       Error *err)
{
    char *path = NULL;
    TRY(read_text(env, library, &path, err));
    const char *only = path;
    const DiscoveryOptions options = {.libraries = only ? &only : NULL,
                                      .library_count = 1,
                                      .deadline_ms = deadline_ms > 0 ? (uint32_t)deadline_ms
                                                                     : DEFAULT_DISCOVERY_DEADLINE_MS};
    unsigned number = library_copy_take_number(); /* first: it needs the linker, which a driver may block */
    Status status = discovery_run_with(&options, &discovery, err);
    free(path);
    TRY(status);
    discovery_set_user(discovery, number);
    discovery_limit_memory(discovery, (uint64_t)memory_limit);
    TRY(device_list_report(env, discovery, builder, err));
    return discovery->best ? STATUS_OK : fail(err, STATUS_NOT_FOUND, "%s", discovery->why_none);
}

NATIVE(jstring, discover)
(JNIEnv *env, jclass native, jbyteArray library, jint deadline_ms, jlong memory_limit, jobject builder)
{
    (void)native;
    Error err = {0};
    Status status = discover(env, library, deadline_ms, memory_limit, builder, &err);
    jstring problem = status == STATUS_OK ? NULL : java_new_string(env, error_message(&err));
    error_clear(&err);
    return problem;
}

NATIVE(void, limitWaits)(JNIEnv *env, jclass native, jint milliseconds)
{
    (void)env;
    (void)native;
    if (discovery)
        discovery_limit_waits(discovery, milliseconds);
}

NATIVE(jstring, diagnose)(JNIEnv *env, jclass native, jbyteArray library)
{
    (void)native;
    char *path = NULL;
    Text text = {0};
    Error err = {0};
    Status status = read_text(env, library, &path, &err);
    if (status == STATUS_OK && discovery)
        status = diagnosis_in_short(discovery, path, &text, &err);
    jstring lines = java_new_string(env, status == STATUS_OK ? text_string(&text) : error_message(&err));
    free(path);
    text_free(&text);
    error_clear(&err);
    return lines;
}

NATIVE(jstring, chooseDiskCache)(JNIEnv *env, jclass native, jbyteArray setting_bytes)
{
    (void)native;
    char *setting = NULL;
    Error err = {0};
    Status status = read_text(env, setting_bytes, &setting, &err);
    if (status == STATUS_OK)
        status = disk_cache_choose(setting ? setting : "", &err);
    free(setting);
    jstring problem = status == STATUS_OK ? NULL : java_new_string(env, error_message(&err));
    error_clear(&err);
    return problem;
}

NATIVE(void, chooseMerging)(JNIEnv *env, jclass native, jboolean always)
{
    (void)env;
    (void)native;
    merging_set_policy(always ? MERGE_ALWAYS : MERGE_NEVER);
}

NATIVE(void, alwaysRebuild)(JNIEnv *env, jclass native)
{
    (void)env;
    (void)native;
    plan_programs_always_rebuild();
}

NATIVE(jlong, newCache)(JNIEnv *env, jclass native, jclass kernel_class)
{
    (void)native;
    return (jlong)(uintptr_t)kernel_cache_create(env, kernel_class);
}

NATIVE(jint, sweepCaches)(JNIEnv *env, jclass native)
{
    (void)native;
    return (jint)kernel_cache_sweep(env);
}

Status native_find_device(jint index, const Device **device, Error *err)
{
    if (!discovery || index < 0 || (size_t)index >= discovery->device_count)
        return fail(err, STATUS_INVALID, "there is no OpenCL device %d", (int)index);
    *device = &discovery->devices[index];
    return STATUS_OK;
}

NATIVE(jobject, execute)
(JNIEnv *env, jclass native, jlong cache, jint device, jobject target, jstring method, jboolean fast_math,
 jstring directives, jobject work_record, jobject kept, jobject inspection, jlongArray costs)
{
    (void)native;
    Work work;
    Execution execution = {.env = env,
                           .cache = (KernelCache *)(uintptr_t)cache, /* NOLINT: Java holds it as a long */
                           .entry = {.target = target, .fast_math = fast_math},
                           .work = work_record ? &work : NULL,
                           .inspection = inspection};
    Error err = {0};
    Status status = native_find_device(device, &execution.device, &err);
    if (status == STATUS_OK)
        status = read_string(env, method, &execution.entry.method, &err);
    if (status == STATUS_OK)
        status = read_string(env, directives, &execution.entry.directives, &err);
    if (status == STATUS_OK && work_record)
        status = work_read(env, work_record, kept, &work, &err);
    if (status == STATUS_OK)
        status = execute(&execution, &err);
    release_string(env, method, execution.entry.method);
    release_string(env, directives, execution.entry.directives);
    return report_costs_or_outcome(env, status, &execution.report, costs, &err);
}

NATIVE(jobject, executeSource)
(JNIEnv *env, jclass native, jint device, jbyteArray source_bytes, jbyteArray name_bytes,
 jbyteArray option_bytes, jobjectArray arguments, jobject work_record, jobject kept, jobject inspection)
{
    (void)native;
    char *source = NULL;
    char *name = NULL;
    char *options = NULL;
    Work work;
    SourceKernel kernel = {
        .env = env, .arguments = arguments, .work = work_record ? &work : NULL, .inspection = inspection};
    Error err = {0};
    Status status = native_find_device(device, &kernel.device, &err);
    if (status == STATUS_OK)
        status = read_text(env, source_bytes, &source, &err);
    if (status == STATUS_OK)
        status = read_text(env, name_bytes, &name, &err);
    if (status == STATUS_OK)
        status = read_text(env, option_bytes, &options, &err);
    if (status == STATUS_OK && work_record)
        status = work_read(env, work_record, kept, &work, &err);
    kernel.source = source;
    kernel.name = name;
    kernel.options = options;
    if (status == STATUS_OK)
        status = source_kernel_execute(&kernel, &err);
    free(source);
    free(name);
    free(options);
    return report_outcome(env, status, &kernel.report, &err);
}

NATIVE(jint, revision)(JNIEnv *env, jclass native, jclass type)
{
    (void)native;
    return java_class_revision(env, type);
}

NATIVE(jbyteArray, retransformedClassFile)(JNIEnv *env, jclass native, jclass type)
{
    (void)native;
    return recover_by_retransforming(env, type);
}

NATIVE(jbyteArray, lambdaClassFile)(JNIEnv *env, jclass native, jclass type)
{
    (void)native;
    return recover_lambda_class(env, type);
}
