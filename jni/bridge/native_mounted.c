/* The native method of io.merapi.internal.opencl.Mounted. */
#include "bridge/claim.h"
#include "bridge/java.h"
#include "bridge/java_arrays.h"

static void throw_out_of_memory(JNIEnv *env, const Error *err)
{
    jclass type = (*env)->ExceptionCheck(env) ? NULL : (*env)->FindClass(env, "java/lang/OutOfMemoryError");
    if (type)
        (void)(*env)->ThrowNew(env, type, error_message(err)); /* if it fails, it throws the same */
}

JNIEXPORT jobject JNICALL Java_io_merapi_internal_opencl_Mounted_callClaiming(JNIEnv *env, jclass owner,
                                                                              jobject array, jobject action)
{
    (void)owner;
    if (!array)
        return (*env)->CallObjectMethod(env, action, java.supplier_get);
    const LaunchArg written = {.kind = LAUNCH_ARRAY, .written = true, .array = java_array(array)};
    Claim claim = {0};
    Error err = {0};
    jobject result = NULL;
    if (claim_take_arrays(&claim, env, &written, 1, &err) == STATUS_OK)
        result = (*env)->CallObjectMethod(env, action, java.supplier_get);
    else
        throw_out_of_memory(env, &err);
    claim_release(&claim);
    error_clear(&err);
    return result;
}
