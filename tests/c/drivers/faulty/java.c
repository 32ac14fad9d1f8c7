/* The native methods of io.merapi.drivers.FaultyDriver. */
#include "internal.h"

#include <jni.h>

#define NATIVE(Result, name) JNIEXPORT Result JNICALL Java_io_merapi_drivers_FaultyDriver_##name

NATIVE(jboolean, nativeTell)(JNIEnv *env, jclass type, jstring orders)
{
    (void)type;
    const char *chars = (*env)->GetStringUTFChars(env, orders, NULL);
    if (!chars)
        return JNI_FALSE;
    bool understood = faulty_driver_tell(chars);
    (*env)->ReleaseStringUTFChars(env, orders, chars);
    return understood;
}

NATIVE(jlong, nativeCount)(JNIEnv *env, jclass type, jstring name)
{
    (void)type;
    const char *chars = (*env)->GetStringUTFChars(env, name, NULL);
    if (!chars)
        return -1;
    int64_t count = faulty_driver_count(chars);
    (*env)->ReleaseStringUTFChars(env, name, chars);
    return count;
}

NATIVE(jstring, nativeFirstFault)(JNIEnv *env, jclass type)
{
    (void)type;
    const char *name = faulty_driver_first_fault();
    return name ? (*env)->NewStringUTF(env, name) : NULL;
}
