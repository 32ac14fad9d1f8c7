#include "bridge/variant.h"

#include "bridge/buffer_views.h"
#include "bridge/variant_link.h"

#include <stdlib.h>

static Status request_heap_classes(JvmHost *jvm, const ClassTable *classes, ClassId *ids, uint32_t *count,
                                   Error *err)
{
    for (uint32_t i = 0; i < classes->count; i++) {
        jclass type = (*jvm->env)->NewLocalRef(jvm->env, classes->entries[i].type);
        Status status = type ? jvm_host_add_class(jvm, type, &ids[(*count)++], err) : STATUS_OK;
        (*jvm->env)->DeleteLocalRef(jvm->env, type);
        TRY(status);
    }
    return STATUS_OK;
}

static Status make_request(JvmHost *jvm, const Entry *entry, const ClassTable *heap_classes,
                           TranslateRequest *request, Error *err)
{
    HostReference root;
    TRY(jvm_host_add_node(jvm, entry->target, &root, err));
    ClassId *ids = ARENA_ARRAY(&jvm->arena, ClassId, heap_classes->count);
    if (!ids)
        return no_memory_for("a translation", err);
    *request = (TranslateRequest){.host = &jvm->host,
                                  .root_class = root.class_id,
                                  .entry_name = entry->method,
                                  .fast_math = entry->fast_math,
                                  .directives = entry->directives,
                                  .heap_classes = ids};
    return request_heap_classes(jvm, heap_classes, ids, &request->heap_class_count, err);
}

static Status compile(Variant *variant, JvmHost *jvm, const TranslateRequest *request, const ClassTable *met,
                      Error *err)
{
    variant->stack_bytes = os_stack_remaining();
    Status status = translate(request, &variant->plan, err);
    if (status == STATUS_UNSUPPORTED) {
        variant->refusal = arena_strdup(&variant->arena, error_message(err));
        if (!variant->refusal)
            return no_memory_for("a translation", err);
        error_clear(err);
        status = class_table_add_all(jvm->env, &variant->refused_classes, met, err);
    }
    TRY(status);
    TRY(variant_link(variant, jvm, err));
    variant->has_buffers = buffer_views_planned(variant->plan);
    variant->tailor = variant->refusal ? NULL : tailor_new(variant->plan);
    if (!variant->refusal && !variant->tailor)
        return no_memory_for("a translation", err);
    /* Only now, since reading a class file by retransformation changes revisions too. */
    class_table_note_revisions(jvm->env, &variant->classes);
    return STATUS_OK;
}

static Status fill(JNIEnv *env, Variant *variant, const Entry *entry, const ClassTable *seen,
                   const ClassTable *met, Error *err)
{
    variant->fast_math = entry->fast_math;
    variant->method = arena_strdup(&variant->arena, entry->method);
    variant->directives = arena_strdup(&variant->arena, entry->directives);
    if (!variant->method || !variant->directives)
        return no_memory_for("a translation", err);
    JvmHost jvm = jvm_host_create(env, &variant->classes);
    ClassTable heap_classes = {0};
    TranslateRequest request = {0};
    Status status = class_table_add_all(env, &heap_classes, seen, err);
    if (status == STATUS_OK)
        status = class_table_add_all(env, &heap_classes, met, err);
    if (status == STATUS_OK)
        status = make_request(&jvm, entry, &heap_classes, &request, err);
    if (status == STATUS_OK)
        status = compile(variant, &jvm, &request, met, err);
    class_table_free(env, &heap_classes);
    jvm_host_free(&jvm);
    return status;
}

static Status translate_once(JNIEnv *env, const Entry *entry, const ClassTable *seen, const ClassTable *met,
                             Variant **variant, Error *err)
{
    Variant *made = malloc(sizeof *made);
    if (!made)
        return no_memory_for("a translation", err);
    *made = (Variant){.users = 1};
    Status status = fill(env, made, entry, seen, met, err);
    if (status == STATUS_OK)
        *variant = made;
    else
        variant_release(env, made);
    return status;
}

Status variant_translate(JNIEnv *env, const Entry *entry, const ClassTable *seen, const ClassTable *met,
                         Variant **variant, Error *err)
{
    Variant *first = NULL;
    bool outdated = false;
    TRY(buffer_views_forget(env, err));
    TRY(translate_once(env, entry, seen, met, &first, err));
    Status status = first->has_buffers ? buffer_views_outdated(env, &outdated, err) : STATUS_OK;
    if (status == STATUS_OK && !outdated) {
        *variant = first;
        return STATUS_OK;
    }
    variant_release(env, first);
    TRY(status);
    return translate_once(env, entry, seen, met, variant, err);
}

void variant_retain(Variant *variant)
{
    atomic_fetch_add(&variant->users, 1);
}

void variant_release(JNIEnv *env, Variant *variant)
{
    if (!variant || atomic_fetch_sub(&variant->users, 1) != 1)
        return;
    ledger_free(&variant->ledger);
    tailor_free(variant->tailor);
    plan_free(variant->plan);
    class_table_free(env, &variant->classes);
    class_table_free(env, &variant->refused_classes);
    arena_free(&variant->arena);
    free(variant);
}
