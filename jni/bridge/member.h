/* Java's fields, values and primitive arrays, by JavaType.
 * A primitive travels as bits, encoded like EXPR_OPERAND: one narrower than int is widened to int first. */
#ifndef MERAPI_BRIDGE_MEMBER_H
#define MERAPI_BRIDGE_MEMBER_H

#include "base/plan.h"
#include "bridge/java.h"

/* A PlanField as JNI reaches it. */
typedef struct Member {
    FieldKind kind;
    JavaType type;
    jclass owner; /* borrowed */
    jfieldID field;
    jmethodID method;
} Member;

/* Initialises owner. */
MUST_CHECK Status member_link(JNIEnv *env, jclass owner, const PlanField *field, Member *member, Error *err);

/* holder is ignored for a static field, and is a call's argument if it has one. A reference is a local one.
 */
MUST_CHECK Status member_read(JNIEnv *env, const Member *member, jobject holder, jvalue *value, Error *err);
MUST_CHECK Status member_read_bits(JNIEnv *env, const Member *member, jobject holder, uint64_t *bits,
                                   Error *err);

/* JNI does not check that a reference suits the field: the caller has. */
void member_write(JNIEnv *env, const Member *member, jobject holder, jvalue value);

jvalue value_from_bits(JavaType type, uint64_t bits);
uint64_t value_to_bits(JavaType type, jvalue value);

/* 8 for long and double, else 4: the size of an argument, a cell or a field on the device. */
uint32_t value_device_size(JavaType type);

/* TYPE_VOID for anything that starts no field descriptor. */
JavaType value_type_of(const char *descriptor);

/* NULL with an exception pending. */
jarray primitive_array_new(JNIEnv *env, JavaType type, jsize length);
void primitive_array_read(JNIEnv *env, JavaType type, jarray array, jsize length, void *elements);
void primitive_array_write(JNIEnv *env, JavaType type, jarray array, jsize length, const void *elements);

#endif
