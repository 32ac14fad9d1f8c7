#include "bridge/buffer_views.h"

static bool is_view(const PlanNode *node)
{
    return node->parent != NODE_NONE && node->field.kind == FIELD_STATIC_CALL;
}

bool buffer_views_planned(const Plan *plan)
{
    for (uint32_t i = NODE_ROOT + 1; i < plan->node_count; i++)
        if (is_view(&plan->nodes[i]))
            return true;
    return false;
}

Status buffer_views_forget(JNIEnv *env, Error *err)
{
    (*env)->CallStaticVoidMethod(env, java.buffer_survey, java.survey_forget);
    return java_check(env, "survey the kernel's buffers", err);
}

Status buffer_views_outdated(JNIEnv *env, bool *outdated, Error *err)
{
    *outdated = (*env)->CallStaticBooleanMethod(env, java.buffer_survey, java.survey_any_share);
    return java_check(env, "survey the kernel's buffers", err);
}

/* Leaves the node NULL unless there may be buffers behind it, and its class is the one that was planned. */
static Status visit(const Binding *binding, NodeId id, Error *err)
{
    JNIEnv *env = binding->env;
    const Variant *variant = binding->variant;
    const PlanNode *node = &variant->plan->nodes[id];
    jobject holder = binding_node(binding, node->parent);
    if (node->class_id == CLASS_NONE || (node->parent != NODE_NONE && !holder))
        return STATUS_OK;
    jvalue value;
    TRY(member_read(env, &variant->nodes[id].member, holder, &value, err));
    jclass type = value.l && !is_view(node) ? (*env)->GetObjectClass(env, value.l) : NULL;
    if (type && (*env)->IsSameObject(env, type, class_table_get(&variant->classes, node->class_id)))
        binding->nodes[id] = value.l;
    else
        (*env)->DeleteLocalRef(env, value.l);
    (*env)->DeleteLocalRef(env, type);
    return STATUS_OK;
}

Status buffer_views_survey(const Binding *binding, Error *err)
{
    JNIEnv *env = binding->env;
    NodeId count = (NodeId)binding->variant->plan->node_count;
    TRY(buffer_views_forget(env, err));
    for (NodeId id = NODE_ROOT + 1; id < count; id++)
        binding->nodes[id] = NULL;
    for (NodeId id = NODE_ROOT + 1; id < count; id++)
        TRY(visit(binding, id, err));
    for (NodeId id = NODE_ROOT + 1; id < count; id++)
        (*env)->DeleteLocalRef(env, binding->nodes[id]);
    return STATUS_OK;
}
