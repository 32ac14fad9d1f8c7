#include "bridge/member.h"

#include <string.h>

/* Each with its word in the names of JNI's functions and its member of jvalue. */
#define PRIMITIVE_TYPES(X) \
    X(TYPE_BOOLEAN, Boolean, z) \
    X(TYPE_BYTE, Byte, b) \
    X(TYPE_CHAR, Char, c) \
    X(TYPE_SHORT, Short, s) \
    X(TYPE_INT, Int, i) \
    X(TYPE_LONG, Long, j) \
    X(TYPE_FLOAT, Float, f) \
    X(TYPE_DOUBLE, Double, d)
#define VALUE_TYPES(X) PRIMITIVE_TYPES(X) X(TYPE_REF, Object, l)

Status member_link(JNIEnv *env, jclass owner, const PlanField *field, Member *member, Error *err)
{
    *member = (Member){.kind = field->kind, .type = field->type, .owner = owner};
    if (field->kind == FIELD_INSTANCE)
        member->field = (*env)->GetFieldID(env, owner, field->name, field->descriptor);
    else if (field->kind == FIELD_STATIC)
        member->field = (*env)->GetStaticFieldID(env, owner, field->name, field->descriptor);
    else
        member->method = (*env)->GetStaticMethodID(env, owner, field->name, field->descriptor);
    return member->field || member->method ? STATUS_OK : java_failure(env, "reach a field", err);
}

Status member_read(JNIEnv *env, const Member *member, jobject holder, jvalue *value, Error *err)
{
    value->j = 0;
    switch (member->type) {
#define READ(type, Name, slot) \
    case type: \
        if (member->kind == FIELD_INSTANCE) \
            value->slot = (*env)->Get##Name##Field(env, holder, member->field); \
        else if (member->kind == FIELD_STATIC) \
            value->slot = (*env)->GetStatic##Name##Field(env, member->owner, member->field); \
        else \
            value->slot = (*env)->CallStatic##Name##Method(env, member->owner, member->method, holder); \
        break;
        VALUE_TYPES(READ)
#undef READ
    case TYPE_VOID:
        break;
    }
    return member->kind == FIELD_STATIC_CALL ? java_check(env, "call a static method", err) : STATUS_OK;
}

Status member_read_bits(JNIEnv *env, const Member *member, jobject holder, uint64_t *bits, Error *err)
{
    jvalue value;
    TRY(member_read(env, member, holder, &value, err));
    *bits = value_to_bits(member->type, value);
    return STATUS_OK;
}

void member_write(JNIEnv *env, const Member *member, jobject holder, jvalue value)
{
    switch (member->type) {
#define WRITE(type, Name, slot) \
    case type: \
        if (member->kind == FIELD_INSTANCE) \
            (*env)->Set##Name##Field(env, holder, member->field, value.slot); \
        else if (member->kind == FIELD_STATIC) \
            (*env)->SetStatic##Name##Field(env, member->owner, member->field, value.slot); \
        break;
        VALUE_TYPES(WRITE)
#undef WRITE
    case TYPE_VOID:
        break;
    }
}

/* jvalue's float and int, and its double and long, share their bits. */
jvalue value_from_bits(JavaType type, uint64_t bits)
{
    switch (type) {
    case TYPE_BOOLEAN:
        return (jvalue){.z = (uint32_t)bits != 0};
    case TYPE_BYTE:
        return (jvalue){.b = (jbyte)bits};
    case TYPE_CHAR:
        return (jvalue){.c = (jchar)bits};
    case TYPE_SHORT:
        return (jvalue){.s = (jshort)bits};
    case TYPE_INT:
    case TYPE_FLOAT:
        return (jvalue){.i = (jint)bits};
    default:
        return (jvalue){.j = (jlong)bits};
    }
}

static jint widened(JavaType type, jvalue value)
{
    switch (type) {
    case TYPE_BOOLEAN:
        return value.z != 0;
    case TYPE_BYTE:
        return (jint)value.b;
    case TYPE_CHAR:
        return value.c;
    case TYPE_SHORT:
        return value.s;
    default:
        return value.i;
    }
}

uint64_t value_to_bits(JavaType type, jvalue value)
{
    if (value_device_size(type) == sizeof(uint64_t))
        return (uint64_t)value.j;
    return (uint64_t)widened(type, value) & UINT32_MAX;
}

uint32_t value_device_size(JavaType type)
{
    return type == TYPE_LONG || type == TYPE_DOUBLE ? sizeof(uint64_t) : sizeof(uint32_t);
}

JavaType value_type_of(const char *descriptor)
{
    static const char letters[] = "ZBCSIJFDL[";
    static const JavaType types[] = {TYPE_BOOLEAN, TYPE_BYTE,   TYPE_CHAR, TYPE_SHORT, TYPE_INT, TYPE_LONG,
                                     TYPE_FLOAT,   TYPE_DOUBLE, TYPE_REF,  TYPE_REF,   TYPE_VOID};
    const char *letter = strchr(letters, descriptor[0]);
    return letter ? types[letter - letters] : TYPE_VOID;
}

jarray primitive_array_new(JNIEnv *env, JavaType type, jsize length)
{
    switch (type) {
#define CREATE(type, Name, slot) \
    case type: \
        return (*env)->New##Name##Array(env, length);
        PRIMITIVE_TYPES(CREATE)
#undef CREATE
    default:
        return NULL;
    }
}

void primitive_array_read(JNIEnv *env, JavaType type, jarray array, jsize length, void *elements)
{
    switch (type) {
#define READ(type, Name, slot) \
    case type: \
        (*env)->Get##Name##ArrayRegion(env, array, 0, length, elements); \
        break;
        PRIMITIVE_TYPES(READ)
#undef READ
    default:
        break;
    }
}

void primitive_array_write(JNIEnv *env, JavaType type, jarray array, jsize length, const void *elements)
{
    switch (type) {
#define WRITE(type, Name, slot) \
    case type: \
        (*env)->Set##Name##ArrayRegion(env, array, 0, length, elements); \
        break;
        PRIMITIVE_TYPES(WRITE)
#undef WRITE
    default:
        break;
    }
}
