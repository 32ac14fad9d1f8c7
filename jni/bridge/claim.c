#include "bridge/claim.h"

#include "bridge/java.h"

#include <stdlib.h>

static OsMutex mutex = OS_MUTEX_INIT;
static OsCondition released = OS_CONDITION_INIT;
static Claim *held;

static Status add_object(Claim *claim, jobject object, Error *err)
{
    jobject global = (*claim->env)->NewGlobalRef(claim->env, object);
    if (!global)
        return no_memory_for("the objects that a kernel writes", err);
    claim->objects[claim->count++] = global;
    return STATUS_OK;
}

static bool covers(JNIEnv *env, const Claim *claim, jobject object)
{
    for (size_t i = 0; i < claim->count; i++)
        if ((*env)->IsSameObject(env, claim->objects[i], object) ||
            (i < claim->class_count && (*env)->IsInstanceOf(env, object, claim->objects[i])))
            return true;
    return false;
}

static bool covers_any(JNIEnv *env, const Claim *claim, const Claim *other)
{
    for (size_t i = 0; i < other->count; i++)
        if (covers(env, claim, other->objects[i]))
            return true;
    return false;
}

static bool is_contested(const Claim *claim)
{
    for (const Claim *other = held; other; other = other->next)
        if (other->env != claim->env &&
            (covers_any(claim->env, claim, other) || covers_any(claim->env, other, claim)))
            return true;
    return false;
}

static void await_and_hold(Claim *claim)
{
    os_lock(&mutex);
    while (is_contested(claim))
        os_wait(&released, &mutex);
    claim->next = held;
    held = claim;
    os_unlock(&mutex);
}

Status claim_take(Claim *claim, const Binding *binding, Error *err)
{
    const Variant *variant = binding->variant;
    const Plan *plan = variant->plan;
    claim->env = binding->env;
    claim->objects =
        calloc((size_t)plan->heap_class_count + plan->arg_count + plan->cell_count + 1, sizeof(jobject));
    if (!claim->objects)
        return no_memory_for("the objects that a kernel writes", err);
    for (uint32_t i = 0; i < plan->heap_class_count; i++)
        if (variant->heap_classes[i].written)
            TRY(add_object(claim, variant->heap_classes[i].type, err));
    claim->class_count = claim->count;
    for (const PlanArg *arg = plan->args; arg < plan->args + plan->arg_count; arg++)
        if (arg->written && arg->kind == ARG_BUFFER)
            TRY(add_object(claim, binding_node(binding, arg->node), err));
    for (uint32_t i = 0; i < plan->cell_count; i++) {
        jobject holder = binding_node(binding, plan->cells[i].node);
        if (plan->cells[i].written)
            TRY(add_object(claim, holder ? holder : variant->cells[i].owner, err));
    }
    await_and_hold(claim);
    return STATUS_OK;
}

Status claim_take_arrays(Claim *claim, JNIEnv *env, const LaunchArg *args, size_t count, Error *err)
{
    claim->env = env;
    claim->objects = calloc(count + 1, sizeof(jobject));
    if (!claim->objects)
        return no_memory_for("the objects that a kernel writes", err);
    for (const LaunchArg *arg = args; arg < args + count; arg++)
        if (arg->kind == LAUNCH_ARRAY && arg->written)
            TRY(add_object(claim, (jarray)arg->array, err));
    await_and_hold(claim);
    return STATUS_OK;
}

void claim_release(Claim *claim)
{
    os_lock(&mutex);
    Claim **link = &held;
    while (*link && *link != claim)
        link = &(*link)->next;
    if (*link)
        *link = claim->next;
    os_wake_all(&released);
    os_unlock(&mutex);
    for (size_t i = 0; i < claim->count; i++)
        (*claim->env)->DeleteGlobalRef(claim->env, claim->objects[i]);
    free(claim->objects);
    *claim = (Claim){0};
}
