/* The methods of Native that ask the JDK about direct buffers what it tells no Java code outside itself. */
#include "bridge/native.h"

#define SESSION "Ljdk/internal/foreign/MemorySessionImpl;"
#define SCOPE "Ljdk/internal/misc/ScopedMemoryAccess$Scope;"
#define SCOPE_HANDLE "Ljdk/internal/misc/ScopedMemoryAccess$Scope$Handle;"

/* Leaves NoSuchMethodError pending if it returns NULL. */
static jmethodID method_of(JNIEnv *env, jobject object, const char *name, const char *descriptor)
{
    return (*env)->GetMethodID(env, (*env)->GetObjectClass(env, object), name, descriptor);
}

static jobject call(JNIEnv *env, jobject object, const char *name, const char *descriptor)
{
    jmethodID method = method_of(env, object, name, descriptor);
    jobject result = method ? (*env)->CallObjectMethod(env, object, method) : NULL;
    return (*env)->ExceptionCheck(env) ? NULL : result;
}

static void run(JNIEnv *env, jobject object, const char *name, const char *descriptor, jobject argument)
{
    jmethodID method = method_of(env, object, name, descriptor);
    if (method)
        (*env)->CallVoidMethod(env, object, method, argument);
}

NATIVE(jlong, addressOf)(JNIEnv *env, jclass native, jobject buffer)
{
    (void)native;
    return (jlong)(uintptr_t)(*env)->GetDirectBufferAddress(env, buffer);
}

NATIVE(jobject, holdBuffer)(JNIEnv *env, jclass native, jobject buffer, jboolean incubating)
{
    (void)native;
    if (incubating) {
        jobject scope = call(env, buffer, "scope", "()" SCOPE);
        return scope ? call(env, scope, "acquire", "()" SCOPE_HANDLE) : NULL;
    }
    jobject session = call(env, buffer, "session", "()" SESSION);
    if (session)
        run(env, session, "acquire0", "()V", NULL);
    return session;
}

NATIVE(void, releaseBuffer)(JNIEnv *env, jclass native, jobject hold, jboolean incubating)
{
    (void)native;
    if (!incubating) {
        run(env, hold, "release0", "()V", NULL);
        return;
    }
    jobject scope = call(env, hold, "scope", "()" SCOPE);
    if (scope)
        run(env, scope, "release", "(" SCOPE_HANDLE ")V", hold);
}

NATIVE(jobject, loadModule)(JNIEnv *env, jclass native, jstring name)
{
    (void)native;
    jclass modules = (*env)->FindClass(env, "jdk/internal/module/Modules");
    jmethodID load = modules ? (*env)->GetStaticMethodID(env, modules, "loadModule",
                                                         "(Ljava/lang/String;)Ljava/lang/Module;")
                             : NULL;
    jobject module = load ? (*env)->CallStaticObjectMethod(env, modules, load, name) : NULL;
    if (!(*env)->ExceptionCheck(env))
        return module;
    (*env)->ExceptionClear(env);
    return NULL;
}
