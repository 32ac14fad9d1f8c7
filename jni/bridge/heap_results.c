/* Carries a launch's changes back to Java. Nothing from the device is trusted, since a kernel with a data
 * race can leave any bits anywhere: existing objects keep the class and length that the survey saw, and every
 * handle, tag and length is checked, as is the type of whatever a reference is set to. */
#include "bridge/heap.h"

#include <string.h>

/* An object in the image, and the Java object that receives its contents. */
typedef struct Source {
    const LinkedClass *linked;
    int32_t length;
    size_t offset; /* in the image */
    bool is_new;
    jobject object;
} Source;

static Status corrupt(const char *what, Error *err)
{
    fail(err, STATUS_INVALID, "the kernel left %s on the device; it probably has a data race", what);
    return STATUS_INVALID;
}

static uint64_t load(const uint8_t *place, JavaType type)
{
    uint64_t wide = 0;
    uint32_t narrow = 0;
    if (value_device_size(type) == sizeof wide)
        memcpy(&wide, place, sizeof wide);
    else
        memcpy(&narrow, place, sizeof narrow);
    return wide | narrow;
}

static bool has_changed(const Heap *heap, size_t offset, JavaType type)
{
    return load(heap->image + offset, type) != load(heap->original + offset, type);
}

static size_t first_free_handle(const Heap *heap)
{
    return heap->region_end[REGION_CONSTANT] / HEAP_UNIT;
}

static Status find_existing(Heap *heap, uint32_t handle, jobject *object, Error *err)
{
    uint32_t number = heap->by_handle[heap_place_at(heap, handle)];
    if (heap->objects[number].handle != handle)
        return corrupt("a reference to no object", err);
    *object = heap_object(heap, number);
    return STATUS_OK;
}

static Status inspect_new(const Heap *heap, uint32_t handle, Source *source, Error *err)
{
    const Variant *variant = heap->binding->variant;
    uint64_t end = heap->region_end[REGION_CONSTANT] + heap_allocated_bytes(heap);
    uint64_t start = (uint64_t)handle * HEAP_UNIT;
    if (start >= end)
        return corrupt("a reference to no object", err);
    *source = (Source){.offset = heap_image_offset(heap, (size_t)start), .is_new = true};
    uint64_t tag = load(heap->image + source->offset, TYPE_INT);
    for (uint32_t i = 0; i < variant->plan->heap_class_count && !source->linked; i++) {
        if (variant->plan->heap_classes[i].tag == tag && variant->plan->heap_classes[i].allocated)
            source->linked = &variant->heap_classes[i];
    }
    if (!source->linked)
        return corrupt("an object of no class that it creates", err);
    if (source->linked->planned->element != TYPE_VOID)
        source->length = (int32_t)load(heap->image + source->offset + HEAP_ARRAY_LENGTH, TYPE_INT);
    if (source->length < 0 || start + heap_object_bytes(source->linked->planned, source->length) > end)
        return corrupt("an object of an impossible size", err);
    return STATUS_OK;
}

static jobject allocate(JNIEnv *env, const Source *source)
{
    JavaType element = source->linked->planned->element;
    if (element == TYPE_VOID)
        return (*env)->AllocObject(env, source->linked->type);
    if (element == TYPE_REF)
        return (*env)->NewObjectArray(env, source->length, source->linked->component, NULL);
    return primitive_array_new(env, element, source->length);
}

/* A twin that this creates is empty, and waits in heap->unfilled. */
static Status find_twin(Heap *heap, uint32_t handle, jobject *object, Error *err)
{
    JNIEnv *env = heap->binding->env;
    Source source;
    TRY(inspect_new(heap, handle, &source, err));
    jsize index = (jsize)(handle - first_free_handle(heap));
    *object = (*env)->GetObjectArrayElement(env, heap->created, index);
    if (*object)
        return STATUS_OK;
    *object = allocate(env, &source);
    if (!*object)
        return java_failure(env, "create the kernel's new objects", err);
    (*env)->SetObjectArrayElement(env, heap->created, index, *object);
    return number_list_add(&heap->unfilled, handle, err);
}

static Status find_object(Heap *heap, uint32_t handle, jobject *object, Error *err)
{
    *object = NULL;
    if (handle == 0)
        return STATUS_OK;
    return handle < first_free_handle(heap) ? find_existing(heap, handle, object, err)
                                            : find_twin(heap, handle, object, err);
}

/* An existing object is given only finished objects. A new one is still private, which ends the recursion. */
static Status load_reference(Heap *heap, const Source *source, size_t offset, jobject *object, Error *err)
{
    uint32_t handle = (uint32_t)load(heap->image + offset, TYPE_REF);
    return source->is_new ? find_object(heap, handle, object, err) : heap_resolve(heap, handle, object, err);
}

static Status store_field(Heap *heap, const Source *source, const LinkedField *field, size_t offset,
                          Error *err)
{
    JNIEnv *env = heap->binding->env;
    const Member *member = &field->member;
    if (member->type != TYPE_REF) {
        member_write(env, member, source->object,
                     value_from_bits(member->type, load(heap->image + offset, member->type)));
        return STATUS_OK;
    }
    jvalue value = {.l = NULL};
    TRY(load_reference(heap, source, offset, &value.l, err));
    if (value.l && !(*env)->IsInstanceOf(env, value.l, field->declared))
        return corrupt("a reference of the wrong type", err);
    member_write(env, member, source->object, value);
    (*env)->DeleteLocalRef(env, value.l);
    return STATUS_OK;
}

static Status store_fields(Heap *heap, const Source *source, Error *err)
{
    const PlanHeapClass *planned = source->linked->planned;
    for (uint32_t i = 0; i < planned->field_count; i++) {
        const PlanHeapField *field = &planned->fields[i];
        size_t offset = source->offset + field->offset;
        if (source->is_new || (field->written && has_changed(heap, offset, field->field.type)))
            TRY(store_field(heap, source, &source->linked->fields[i], offset, err));
    }
    return STATUS_OK;
}

static Status store_references(Heap *heap, const Source *source, Error *err)
{
    JNIEnv *env = heap->binding->env;
    for (int32_t i = 0; i < source->length; i++) {
        size_t offset = source->offset + HEAP_ARRAY_DATA + (size_t)i * sizeof(uint32_t);
        if (!source->is_new && !has_changed(heap, offset, TYPE_REF))
            continue;
        jobject element = NULL;
        TRY(load_reference(heap, source, offset, &element, err));
        (*env)->SetObjectArrayElement(env, source->object, i, element);
        TRY(java_check(env, "store an array element that the kernel set", err));
        (*env)->DeleteLocalRef(env, element);
    }
    return STATUS_OK;
}

/* Takes over source->object. A failure ends the launch, whose frame then frees the local references. */
static Status store(Heap *heap, const Source *source, Error *err)
{
    JNIEnv *env = heap->binding->env;
    JavaType element = source->linked->planned->element;
    if (element == TYPE_VOID)
        TRY(store_fields(heap, source, err));
    else if (element == TYPE_REF)
        TRY(store_references(heap, source, err));
    else
        primitive_array_write(env, element, source->object, source->length,
                              heap->image + source->offset + HEAP_ARRAY_DATA);
    (*env)->DeleteLocalRef(env, source->object);
    return STATUS_OK;
}

Status heap_resolve(Heap *heap, uint32_t handle, jobject *object, Error *err)
{
    if (!heap->image && handle != 0)
        return corrupt("a reference to no object", err);
    TRY(find_object(heap, handle, object, err));
    JNIEnv *env = heap->binding->env;
    while (heap->unfilled.count > 0) {
        uint32_t next = heap->unfilled.items[--heap->unfilled.count];
        Source source;
        TRY(inspect_new(heap, next, &source, err));
        source.object =
            (*env)->GetObjectArrayElement(env, heap->created, (jsize)(next - first_free_handle(heap)));
        TRY(store(heap, &source, err));
    }
    return STATUS_OK;
}

static void store_cells(const Heap *heap)
{
    const Binding *binding = heap->binding;
    const Plan *plan = binding->variant->plan;
    for (uint32_t i = 0; i < plan->cell_count; i++) {
        const PlanCell *cell = &plan->cells[i];
        JavaType type = cell->field.type;
        if (cell->written && has_changed(heap, cell->offset, type))
            member_write(binding->env, &binding->variant->cells[i], binding_node(binding, cell->node),
                         value_from_bits(type, load(heap->image + cell->offset, type)));
    }
}

Status heap_store_results(Heap *heap, Error *err)
{
    JNIEnv *env = heap->binding->env;
    size_t new_handles = heap_allocated_bytes(heap) / HEAP_UNIT;
    if (new_handles > 0) {
        heap->created = (*env)->NewObjectArray(env, (jsize)new_handles, java.object, NULL);
        if (!heap->created)
            return java_failure(env, "create the kernel's new objects", err);
    }
    store_cells(heap);
    for (size_t place = 1; place < heap->object_count; place++) {
        const HeapObject *entry = &heap->objects[heap->by_handle[place]];
        if (entry->region != REGION_COMPARED)
            break;
        Source source = {entry->linked, entry->length, .offset = (size_t)entry->handle * HEAP_UNIT};
        size_t bytes = (size_t)heap_object_bytes(entry->linked->planned, entry->length);
        if (memcmp(heap->image + source.offset, heap->original + source.offset, bytes) == 0)
            continue;
        source.object = heap_object(heap, heap->by_handle[place]);
        TRY(store(heap, &source, err));
    }
    return STATUS_OK;
}
