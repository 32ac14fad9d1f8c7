#include "bridge/binding.h"

#include "bridge/buffer_views.h"

#include <stdlib.h>

enum {
    SPARE_REFERENCES = 16 /* for the passing needs of a launch */
};

static bool node_fits(const Binding *binding, NodeId id)
{
    JNIEnv *env = binding->env;
    const Variant *variant = binding->variant;
    const PlanNode *node = &variant->plan->nodes[id];
    jobject object = binding->nodes[id];
    if (!object || node->class_id == CLASS_NONE)
        return !object && node->class_id == CLASS_NONE;
    if (node->same_as != NODE_NONE)
        return (*env)->IsSameObject(env, object, binding->nodes[node->same_as]);

    jclass type = (*env)->GetObjectClass(env, object);
    bool fits = (*env)->IsSameObject(env, type, class_table_get(&variant->classes, node->class_id));
    (*env)->DeleteLocalRef(env, type);
    for (NodeId other = variant->nodes[id].previous_alike; fits && other != NODE_NONE;
         other = variant->nodes[other].previous_alike)
        fits = !(*env)->IsSameObject(env, object, binding->nodes[other]);
    return fits;
}

/* The root needs no check: a variant is tried only on instances of its own class. */
static Status walk_shape(const Binding *binding, jobject target, bool *fits, Error *err)
{
    const Variant *variant = binding->variant;
    *fits = class_table_hold(binding->env, &variant->classes);
    binding->nodes[NODE_ROOT] = target;
    if (*fits && variant->has_buffers)
        TRY(buffer_views_survey(binding, err));
    for (uint32_t i = NODE_ROOT + 1; *fits && i < variant->plan->node_count; i++) {
        jvalue value;
        jobject holder = binding_node(binding, variant->plan->nodes[i].parent);
        TRY(member_read(binding->env, &variant->nodes[i].member, holder, &value, err));
        binding->nodes[i] = value.l;
        *fits = node_fits(binding, (NodeId)i);
    }
    return STATUS_OK;
}

Status binding_open(Binding *binding, JNIEnv *env, Variant *variant, jobject target, Error *err)
{
    *binding = (Binding){.env = env};
    size_t node_count = variant->plan->node_count;
    TRY(java_push_frame(env, node_count + variant->classes.count + SPARE_REFERENCES, err));
    variant_retain(variant);
    binding->variant = variant;
    binding->nodes = calloc(node_count + 1, sizeof(jobject));
    bool fits = false;
    Status status =
        binding->nodes ? walk_shape(binding, target, &fits, err) : no_memory_for("the kernel's objects", err);
    if (status != STATUS_OK || !fits)
        binding_close(binding, NULL);
    return status;
}

jobject binding_node(const Binding *binding, NodeId node)
{
    return node == NODE_NONE ? NULL : binding->nodes[node];
}

jobject binding_close(Binding *binding, jobject survivor)
{
    if (!binding->variant)
        return survivor;
    JNIEnv *env = binding->env;
    free(binding->nodes);
    variant_release(env, binding->variant);
    *binding = (Binding){.env = env};
    return (*env)->PopLocalFrame(env, survivor);
}
