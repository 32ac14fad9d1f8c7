#include "bridge/jvm_host.h"

#include "bridge/list.h"
#include "bridge/member.h"

#include <stdlib.h>
#include <string.h>

struct HostNode {
    jobject object; /* among JvmHost.held */
    ClassId class_id;
};

static Status hold(JvmHost *jvm, jobject object, jobject *held, Error *err)
{
    jobject *list = list_reserve(jvm->held, &jvm->held_capacity, jvm->held_count + 1, sizeof(jobject));
    if (!list)
        return no_memory_for("the kernel's objects", err);
    jvm->held = list;
    *held = (*jvm->env)->NewGlobalRef(jvm->env, object);
    if (!*held)
        return java_failure(jvm->env, "hold the kernel's objects", err);
    list[jvm->held_count++] = *held;
    return STATUS_OK;
}

Status jvm_host_add_class(JvmHost *jvm, jclass type, ClassId *id, Error *err)
{
    uint32_t known = jvm->classes->count;
    TRY(class_table_add(jvm->env, jvm->classes, type, id, err));
    jobject held = NULL;
    return *id > known ? hold(jvm, type, &held, err) : STATUS_OK;
}

/* Takes over the local reference. */
static Status adopt_class(JvmHost *jvm, jclass type, ClassId *id, Error *err)
{
    Status status = jvm_host_add_class(jvm, type, id, err);
    (*jvm->env)->DeleteLocalRef(jvm->env, type);
    return status;
}

Status jvm_host_add_node(JvmHost *jvm, jobject object, HostReference *found, Error *err)
{
    JNIEnv *env = jvm->env;
    HostNode *nodes = list_reserve(jvm->nodes, &jvm->node_capacity, jvm->node_count + 1, sizeof *nodes);
    if (!nodes)
        return no_memory_for("the kernel's objects", err);
    jvm->nodes = nodes;
    HostNode node = {0};
    *found = (HostReference){.class_id = CLASS_NONE, .same_as = NODE_NONE};
    if (object) {
        TRY(adopt_class(jvm, (*env)->GetObjectClass(env, object), &node.class_id, err));
        TRY(hold(jvm, object, &node.object, err));
        found->class_id = node.class_id;
        for (size_t i = 0; i < jvm->node_count && found->same_as == NODE_NONE; i++) {
            if (nodes[i].class_id == node.class_id && (*env)->IsSameObject(env, nodes[i].object, object))
                found->same_as = (NodeId)i;
        }
    }
    nodes[jvm->node_count++] = node;
    return STATUS_OK;
}

static Status class_of(const JvmHost *jvm, ClassId id, jclass *type, Error *err)
{
    *type = id <= jvm->classes->count ? class_table_get(jvm->classes, id) : NULL;
    return *type ? STATUS_OK : fail(err, STATUS_INTERNAL, "there is no class with id %u", id);
}

static Status find_class(Host *host, ClassId from, const char *name, ClassId *found, Error *err)
{
    JvmHost *jvm = (JvmHost *)host;
    jclass inside = NULL;
    if (from != CLASS_NONE)
        TRY(class_of(jvm, from, &inside, err));
    jclass type = NULL;
    TRY(java_find_class(jvm->env, inside, name, &type, err));
    return adopt_class(jvm, type, found, err);
}

static Status read_class_file(JvmHost *jvm, jclass type, HostClass *described, Error *err)
{
    JNIEnv *env = jvm->env;
    jbyteArray file = (*env)->CallStaticObjectMethod(env, java.class_files, java.class_file_of, type);
    TRY(java_check(env, "read a class file", err));
    if (!file)
        return STATUS_OK;
    jsize size = (*env)->GetArrayLength(env, file);
    uint8_t *bytes = ARENA_ARRAY(&jvm->arena, uint8_t, (size_t)size);
    if (bytes)
        primitive_array_read(env, TYPE_BYTE, file, size, bytes);
    (*env)->DeleteLocalRef(env, file);
    described->bytes = bytes;
    described->size = (size_t)size;
    return bytes ? STATUS_OK : no_memory_for("a class file", err);
}

static Status describe_class(Host *host, ClassId id, HostClass *described, Error *err)
{
    JvmHost *jvm = (JvmHost *)host;
    JNIEnv *env = jvm->env;
    jclass type = NULL;
    TRY(class_of(jvm, id, &type, err));
    *described = (HostClass){0};
    TRY(java_class_name(env, type, &jvm->arena, &described->name, err));
    if (described->name[0] != '[') {
        described->hidden = (*env)->CallBooleanMethod(env, type, java.is_hidden);
        TRY(java_check(env, "describe a class", err));
        return read_class_file(jvm, type, described, err);
    }
    if (value_type_of(described->name + 1) != TYPE_REF)
        return STATUS_OK;
    jclass component = (*env)->CallObjectMethod(env, type, java.component_type);
    TRY(java_check(env, "describe a class", err));
    return adopt_class(jvm, component, &described->component, err);
}

static Status initialize_class(Host *host, ClassId id, Error *err)
{
    const JvmHost *jvm = (JvmHost *)host;
    jclass type = NULL;
    TRY(class_of(jvm, id, &type, err));
    (*jvm->env)->CallStaticVoidMethod(jvm->env, java.classes, java.initialize, type);
    return java_check(jvm->env, "initialise a class", err);
}

static Status link_field(const JvmHost *jvm, const PlanField *field, Member *member, Error *err)
{
    jclass owner = NULL;
    TRY(class_of(jvm, field->owner, &owner, err));
    return member_link(jvm->env, owner, field, member, err);
}

static Status read_constant(Host *host, const PlanField *field, uint64_t *bits, Error *err)
{
    const JvmHost *jvm = (JvmHost *)host;
    JNIEnv *env = jvm->env;
    Member member = {0};
    TRY(link_field(jvm, field, &member, err));
    TRY(member_read_bits(env, &member, NULL, bits, err));
    if (*bits != 0)
        return STATUS_OK;
    bool may_change =
        (*env)->CallStaticBooleanMethod(env, java.classes, java.is_being_initialized, member.owner);
    TRY(java_check(env, "read a constant", err));
    return may_change ? fail(err, STATUS_NOT_FOUND, "%s may not be assigned yet", field->name) : STATUS_OK;
}

static Status follow(Host *host, NodeId id, NodeId parent, const PlanField *field, HostReference *found,
                     Error *err)
{
    JvmHost *jvm = (JvmHost *)host;
    JNIEnv *env = jvm->env;
    Member member = {0};
    TRY(link_field(jvm, field, &member, err));
    jobject holder = parent >= 0 && (size_t)parent < jvm->node_count ? jvm->nodes[parent].object : NULL;
    /* JNI would read any object as if it had the field. */
    bool has_field =
        field->kind != FIELD_INSTANCE || (holder && (*env)->IsInstanceOf(env, holder, member.owner));
    if ((size_t)id != jvm->node_count || field->type != TYPE_REF || !has_field)
        return fail(err, STATUS_INTERNAL, "node %d has no reference field %s", parent, field->name);
    jvalue value;
    TRY(member_read(env, &member, holder, &value, err));
    Status status = jvm_host_add_node(jvm, value.l, found, err);
    const char *type =
        field->kind == FIELD_STATIC_CALL ? strchr(field->descriptor, ')') + 1 : field->descriptor;
    found->has_length = value.l && type[0] == '[';
    found->length = found->has_length ? (uint32_t)(*env)->GetArrayLength(env, value.l) : 0;
    (*env)->DeleteLocalRef(env, value.l);
    return status;
}

JvmHost jvm_host_create(JNIEnv *env, ClassTable *classes)
{
    return (JvmHost){.host = {.find_class = find_class,
                              .describe_class = describe_class,
                              .initialize_class = initialize_class,
                              .read_constant = read_constant,
                              .follow = follow},
                     .env = env,
                     .classes = classes};
}

void jvm_host_free(JvmHost *jvm)
{
    for (size_t i = 0; i < jvm->held_count; i++)
        (*jvm->env)->DeleteGlobalRef(jvm->env, jvm->held[i]);
    free(jvm->held);
    free(jvm->nodes);
    arena_free(&jvm->arena);
    *jvm = (JvmHost){0};
}
