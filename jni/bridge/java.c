#include "bridge/java.h"

#include "base/text.h"

#include <string.h>

Java java;

typedef struct ClassRow {
    jclass *slot;
    const char *name;
} ClassRow;

typedef struct MethodRow {
    jmethodID *slot;
    const jclass *owner;
    bool is_static;
    const char *name;
    const char *descriptor;
} MethodRow;

typedef struct FieldRow {
    jfieldID *slot;
    const jclass *owner;
    const char *name;
    const char *descriptor;
} FieldRow;

static const ClassRow CLASSES[] = {
    {&java.object, "java/lang/Object"},
    {&java.virtual_machine_error, "java/lang/VirtualMachineError"},
    {&java.throwable, "java/lang/Throwable"},
    {&java.string, "java/lang/String"},
    {&java.system, "java/lang/System"},
    {&java.class_class, "java/lang/Class"},
    {&java.frame, "java/lang/StackTraceElement"},
    {&java.classes, JAVA_PACKAGE "Classes"},
    {&java.class_files, JAVA_PACKAGE "ClassFiles"},
    {&java.throwables, JAVA_PACKAGE "Throwables"},
    {&java.object_table, JAVA_PACKAGE "ObjectTable"},
    {&java.work, JAVA_PACKAGE "Work"},
    {&java.team, JAVA_PACKAGE "Team"},
    {&java.gate, "java/util/function/IntPredicate"},
    {&java.supplier, "java/util/function/Supplier"},
    {&java.watcher, JAVA_PACKAGE "SliceWatcher"},
    {&java.argument, JAVA_PACKAGE "SourceArgument"},
    {&java.loan, JAVA_PACKAGE "Loan"},
    {&java.buffer_survey, JAVA_PACKAGE "BufferSurvey"},
    {&java.inspection, JAVA_PACKAGE "Inspection"},
    {&java.ran, JAVA_PACKAGE "Outcome$Ran"},
    {&java.threw, JAVA_PACKAGE "Outcome$Threw"},
    {&java.declined, JAVA_PACKAGE "Outcome$Declined"},
    {&java.failed, JAVA_PACKAGE "Outcome$Failed"},
};

static const MethodRow METHODS[] = {
    {&java.string_from_bytes, &java.string, false, "<init>", "([B" JAVA_STRING ")V"},
    {&java.identity_hash, &java.system, true, "identityHashCode", "(" JAVA_OBJECT ")I"},
    {&java.component_type, &java.class_class, false, "getComponentType", "()" JAVA_CLASS},
    {&java.is_hidden, &java.class_class, false, "isHidden", "()Z"},
    {&java.new_frame, &java.frame, false, "<init>", "(" JAVA_STRING JAVA_STRING JAVA_STRING "I)V"},
    {&java.find_class, &java.classes, true, "find", "(" JAVA_CLASS JAVA_STRING ")" JAVA_CLASS},
    {&java.internal_name, &java.classes, true, "internalName", "(" JAVA_CLASS ")" JAVA_STRING},
    {&java.initialize, &java.classes, true, "initialize", "(" JAVA_CLASS ")V"},
    {&java.is_being_initialized, &java.classes, true, "isBeingInitialized", "(" JAVA_CLASS ")Z"},
    {&java.belongs_to_jdk, &java.classes, true, "belongsToJdk", "(" JAVA_CLASS ")Z"},
    {&java.class_file_of, &java.class_files, true, "of", "(" JAVA_CLASS ")[B"},
    {&java.set_trace, &java.throwables, true, "setTrace",
     "(Ljava/lang/Throwable;[Ljava/lang/StackTraceElement;)V"},
    {&java.describe, &java.throwables, true, "describe", "(Ljava/lang/Throwable;)" JAVA_STRING},
    {&java.new_object_table, &java.object_table, false, "<init>", "()V"},
    {&java.table_add, &java.object_table, false, "add", "(" JAVA_OBJECT ")J"},
    {&java.table_add_all, &java.object_table, false, "addAll", "([" JAVA_OBJECT "II)[J"},
    {&java.table_copy_rows, &java.object_table, false, "copyRows",
     "(Ljava/nio/ByteBuffer;Ljava/nio/ByteBuffer;Z)V"},
    {&java.table_find, &java.object_table, false, "find", "(" JAVA_OBJECT ")I"},
    {&java.team_member_ended, &java.team, false, "memberEnded", "(IJ" JAVA_STRING ")V"},
    {&java.gate_test, &java.gate, false, "test", "(I)Z"},
    {&java.supplier_get, &java.supplier, false, "get", "()" JAVA_OBJECT},
    {&java.watcher_goes_on, &java.watcher, false, "goesOn", "(JJ)Z"},
    {&java.loan_length_of, &java.loan, true, "lengthOf", "(" JAVA_OBJECT ")I"},
    {&java.loan_attach, &java.loan, false, "attach", "([" JAVA_OBJECT "[J)V"},
    {&java.loan_evict_among, &java.loan, false, "evictAmong", "(L" JAVA_PACKAGE "ObjectTable;)V"},
    {&java.survey_forget, &java.buffer_survey, true, "forget", "()V"},
    {&java.survey_any_share, &java.buffer_survey, true, "anyShare", "()Z"},
    {&java.inspection_add_field, &java.inspection, false, "addField", "(" JAVA_STRING ")V"},
    {&java.inspection_add_parameter, &java.inspection, false, "addParameter",
     "(" JAVA_STRING JAVA_STRING "IZ)V"},
    {&java.inspection_require_group, &java.inspection, false, "requireGroup", "(III)V"},
    {&java.inspection_report, &java.inspection, false, "report", "(" JAVA_STRING "IIJJ)V"},
    {&java.new_ran, &java.ran, false, "<init>", "(JJJJJJJIIIL" JAVA_PACKAGE "Team;)V"},
    {&java.new_threw, &java.threw, false, "<init>", "(Ljava/lang/Throwable;)V"},
    {&java.new_declined, &java.declined, false, "<init>", "(" JAVA_STRING ")V"},
    {&java.new_failed, &java.failed, false, "<init>", "(" JAVA_STRING ")V"},
};

static const FieldRow FIELDS[] = {
    {&java.table_objects, &java.object_table, "objects", "[" JAVA_OBJECT},
    {&java.work_dimensions, &java.work, "dimensions", "I"},
    {&java.work_sizes[0], &java.work, "sizeX", "I"},
    {&java.work_sizes[1], &java.work, "sizeY", "I"},
    {&java.work_sizes[2], &java.work, "sizeZ", "I"},
    {&java.work_group_sizes[0], &java.work, "groupX", "I"},
    {&java.work_group_sizes[1], &java.work, "groupY", "I"},
    {&java.work_group_sizes[2], &java.work, "groupZ", "I"},
    {&java.work_group_is_hint, &java.work, "groupIsHint", "Z"},
    {&java.work_passes, &java.work, "passes", "I"},
    {&java.work_gate, &java.work, "gate", "Ljava/util/function/IntPredicate;"},
    {&java.work_watcher, &java.work, "watcher", "L" JAVA_PACKAGE "SliceWatcher;"},
    {&java.work_team, &java.work, "team", "L" JAVA_PACKAGE "Team;"},
    {&java.team_devices, &java.team, "devices", "[I"},
    {&java.team_always_splits, &java.team, "alwaysSplits", "Z"},
    {&java.team_reason, &java.team, "reason", JAVA_STRING},
    {&java.loan_keeps, &java.loan, "keeps", "Z"},
    {&java.argument_array, &java.argument, "array", JAVA_OBJECT},
    {&java.argument_written, &java.argument, "written", "Z"},
    {&java.argument_local, &java.argument, "local", "Z"},
    {&java.argument_bytes, &java.argument, "bytes", "J"},
    {&java.argument_bits, &java.argument, "bits", "J"},
};

bool java_load(JavaVM *vm, JNIEnv *env)
{
    java.vm = vm;
    for (const ClassRow *row = CLASSES; row < CLASSES + COUNT_OF(CLASSES); row++) {
        jclass found = (*env)->FindClass(env, row->name);
        *row->slot = found ? (*env)->NewWeakGlobalRef(env, found) : NULL;
        (*env)->DeleteLocalRef(env, found);
        if (!*row->slot)
            return false;
    }
    for (const MethodRow *row = METHODS; row < METHODS + COUNT_OF(METHODS); row++) {
        *row->slot = row->is_static ? (*env)->GetStaticMethodID(env, *row->owner, row->name, row->descriptor)
                                    : (*env)->GetMethodID(env, *row->owner, row->name, row->descriptor);
        if (!*row->slot)
            return false;
    }
    for (const FieldRow *row = FIELDS; row < FIELDS + COUNT_OF(FIELDS); row++) {
        *row->slot = (*env)->GetFieldID(env, *row->owner, row->name, row->descriptor);
        if (!*row->slot)
            return false;
    }
    java.redefinition_count = (*env)->GetFieldID(env, java.class_class, "classRedefinedCount", "I");
    (*env)->ExceptionClear(env);
    return true;
}

void java_unload(JNIEnv *env)
{
    for (const ClassRow *row = CLASSES; row < CLASSES + COUNT_OF(CLASSES); row++) {
        if (*row->slot)
            (*env)->DeleteWeakGlobalRef(env, *row->slot);
    }
    java = (Java){0};
}

void java_record_failure(JNIEnv *env, const char *action, Error *err)
{
    jthrowable thrown = (*env)->ExceptionOccurred(env);
    if (!thrown) {
        fail(err, STATUS_NO_MEMORY, "cannot %s: the JVM is out of memory", action);
        return;
    }
    (*env)->ExceptionClear(env);
    bool passing = (*env)->IsInstanceOf(env, thrown, java.virtual_machine_error);
    jstring words = (*env)->CallStaticObjectMethod(env, java.throwables, java.describe, thrown);
    (*env)->ExceptionClear(env);
    const char *chars = words ? (*env)->GetStringUTFChars(env, words, NULL) : NULL;
    (*env)->ExceptionClear(env);
    fail(err, passing ? STATUS_NO_MEMORY : STATUS_HOST, "cannot %s: %s", action,
         chars ? chars : "the JVM is out of memory or stack");
    if (chars)
        (*env)->ReleaseStringUTFChars(env, words, chars);
    (*env)->DeleteLocalRef(env, words);
    (*env)->DeleteLocalRef(env, thrown);
}

Status java_push_frame(JNIEnv *env, size_t references, Error *err)
{
    if (references > INT32_MAX || (*env)->PushLocalFrame(env, (jint)references) != JNI_OK)
        return java_failure(env, "hold references to the kernel's objects", err);
    return STATUS_OK;
}

jstring java_new_string(JNIEnv *env, const char *text)
{
    if (!text || (*env)->ExceptionCheck(env) || (*env)->PushLocalFrame(env, 3) != JNI_OK)
        return NULL;
    size_t full_length = strlen(text);
    jsize length = full_length > INT32_MAX ? INT32_MAX : (jsize)full_length;
    jbyteArray bytes = (*env)->NewByteArray(env, length);
    jstring charset = bytes ? (*env)->NewStringUTF(env, "UTF-8") : NULL;
    jstring string = NULL;
    if (charset) {
        (*env)->SetByteArrayRegion(env, bytes, 0, length, (const jbyte *)text);
        string = (*env)->NewObject(env, java.string, java.string_from_bytes, bytes, charset);
    }
    return (*env)->PopLocalFrame(env, string);
}

Status java_find_class(JNIEnv *env, jclass from, const char *name, jclass *found, Error *err)
{
    jstring string = (*env)->NewStringUTF(env, name);
    if (!string)
        return java_failure(env, "load a class", err);
    *found = (*env)->CallStaticObjectMethod(env, java.classes, java.find_class, from, string);
    Status status = java_check(env, "load a class", err);
    (*env)->DeleteLocalRef(env, string);
    return status;
}

size_t java_descriptor_length(const char *descriptor)
{
    size_t length = strspn(descriptor, "[");
    if (descriptor[length] == 'L')
        length += strcspn(descriptor + length, ";");
    return descriptor[length] ? length + 1 : length;
}

Status java_find_described(JNIEnv *env, jclass from, const char *descriptor, jclass *found, Error *err)
{
    size_t length = java_descriptor_length(descriptor);
    size_t wrapping = descriptor[0] == 'L' && length > 1 ? 1 : 0;
    Text name = {0};
    text_append(&name, descriptor + wrapping, length - 2 * wrapping);
    Status status = name.failed ? no_memory_for("a class's name", err)
                                : java_find_class(env, from, text_string(&name), found, err);
    text_free(&name);
    return status;
}

Status java_class_name(JNIEnv *env, jclass type, Arena *arena, const char **name, Error *err)
{
    jstring string = (*env)->CallStaticObjectMethod(env, java.classes, java.internal_name, type);
    TRY(java_check(env, "get a class's name", err));
    char *chars = ARENA_ARRAY(arena, char, (size_t)(*env)->GetStringUTFLength(env, string) + 1);
    if (chars)
        (*env)->GetStringUTFRegion(env, string, 0, (*env)->GetStringLength(env, string), chars);
    (*env)->DeleteLocalRef(env, string);
    *name = chars;
    return chars ? STATUS_OK : no_memory_for("a class's name", err);
}

jint java_class_revision(JNIEnv *env, jclass type)
{
    return java.redefinition_count ? (*env)->GetIntField(env, type, java.redefinition_count) : 0;
}
