/* The Java classes and methods that the library calls, and how their failures become a Status. */
#ifndef MERAPI_BRIDGE_JAVA_H
#define MERAPI_BRIDGE_JAVA_H

#include "base/arena.h"
#include "base/error.h"

#include <jni.h>
#include <stdbool.h>
#include <stdint.h>

#define JAVA_PACKAGE "io/merapi/internal/opencl/"
#define JAVA_CLASS "Ljava/lang/Class;"
#define JAVA_OBJECT "Ljava/lang/Object;"
#define JAVA_STRING "Ljava/lang/String;"

/* Classes are weak references, so that Merapi's own loader can go. They cannot go during a native call. */
typedef struct Java {
    JavaVM *vm;

    jclass object;
    jclass virtual_machine_error;
    jclass throwable;
    jclass string;
    jmethodID string_from_bytes;
    jclass system;
    jmethodID identity_hash;
    jclass class_class;
    jmethodID component_type;
    jmethodID is_hidden;
    jfieldID redefinition_count; /* NULL on a JVM that has none */
    jclass frame;
    jmethodID new_frame;

    jclass classes;
    jmethodID find_class;
    jmethodID internal_name;
    jmethodID initialize;
    jmethodID is_being_initialized;
    jmethodID belongs_to_jdk;
    jclass class_files;
    jmethodID class_file_of;
    jclass throwables;
    jmethodID set_trace;
    jmethodID describe;
    jclass object_table;
    jmethodID new_object_table;
    jmethodID table_add;
    jmethodID table_add_all;
    jmethodID table_find;
    jmethodID table_copy_rows;
    jfieldID table_objects;

    jclass work;
    jfieldID work_dimensions;
    jfieldID work_sizes[3];
    jfieldID work_group_sizes[3];
    jfieldID work_group_is_hint;
    jfieldID work_passes;
    jfieldID work_gate;
    jfieldID work_watcher;
    jfieldID work_team;
    jclass team;
    jfieldID team_devices;
    jfieldID team_always_splits;
    jfieldID team_reason;
    jmethodID team_member_ended;
    jclass watcher;
    jmethodID watcher_goes_on;
    jclass gate;
    jmethodID gate_test;
    jclass supplier;
    jmethodID supplier_get;
    jclass argument;
    jfieldID argument_array;
    jfieldID argument_written;
    jfieldID argument_local;
    jfieldID argument_bytes;
    jfieldID argument_bits;
    jclass loan;
    jfieldID loan_keeps;
    jmethodID loan_length_of;
    jmethodID loan_attach;
    jmethodID loan_evict_among;
    jclass buffer_survey;
    jmethodID survey_forget;
    jmethodID survey_any_share;
    jclass inspection;
    jmethodID inspection_add_field;
    jmethodID inspection_add_parameter;
    jmethodID inspection_require_group;
    jmethodID inspection_report;

    jclass ran;
    jmethodID new_ran;
    jclass threw;
    jmethodID new_threw;
    jclass declined;
    jmethodID new_declined;
    jclass failed;
    jmethodID new_failed;
} Java;

/* Constant between java_load and java_unload. */
extern Java java;

/* False, with an exception pending, if something is missing. */
MUST_CHECK bool java_load(JavaVM *vm, JNIEnv *env);
void java_unload(JNIEnv *env);

/* For a JNI call that has failed: moves the pending exception, if any, into err, after "cannot " and action.
 * Running out of memory or stack is STATUS_NO_MEMORY, since another attempt may succeed. */
void java_record_failure(JNIEnv *env, const char *action, Error *err);

static inline Status java_failure(JNIEnv *env, const char *action, Error *err)
{
    java_record_failure(env, action, err);
    return err->status == STATUS_NO_MEMORY ? STATUS_NO_MEMORY : STATUS_HOST;
}

MUST_CHECK static inline Status java_check(JNIEnv *env, const char *action, Error *err)
{
    return (*env)->ExceptionCheck(env) ? java_failure(env, action, err) : STATUS_OK;
}

static inline Status no_memory_for(const char *what, Error *err)
{
    fail(err, STATUS_NO_MEMORY, "out of native memory for %s", what);
    return STATUS_NO_MEMORY;
}

/* After STATUS_OK the caller calls PopLocalFrame. */
MUST_CHECK Status java_push_frame(JNIEnv *env, size_t references, Error *err);

/* A String from text that may not be valid UTF-8, such as a driver's. NULL if text is, or with an exception
 * pending; does nothing if one already is. */
jstring java_new_string(JNIEnv *env, const char *text);

/* The class that name, as in HostClass, means inside class from (NULL: inside Merapi). A local reference. */
MUST_CHECK Status java_find_class(JNIEnv *env, jclass from, const char *name, jclass *found, Error *err);

/* The same for the field descriptor of a reference that starts at descriptor. */
MUST_CHECK Status java_find_described(JNIEnv *env, jclass from, const char *descriptor, jclass *found,
                                      Error *err);

/* The length of the field descriptor that starts at descriptor. */
size_t java_descriptor_length(const char *descriptor);

/* As in HostClass. */
MUST_CHECK Status java_class_name(JNIEnv *env, jclass type, Arena *arena, const char **name, Error *err);

/* Changes whenever the class or a superclass is redefined, as debuggers and JShell do. */
jint java_class_revision(JNIEnv *env, jclass type);

#endif
