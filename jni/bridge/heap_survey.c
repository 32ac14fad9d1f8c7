/* A breadth-first walk whose queue is the list of objects itself. Written roots go first, so that an object
 * which both kinds of root reach counts as written. */
#include "bridge/heap.h"

#include <stdlib.h>

enum {
    /* The fields of an entry from ObjectTable.add, from the lowest. The rest is the length. */
    NUMBER_BITS = 29,
    TYPE_BITS = 4,
    ENTRIES_AT_ONCE = 256
};

typedef struct Survey {
    Heap *heap;
    JNIEnv *env;
    const Variant *variant;
    size_t visited;
    bool written;                             /* of the roots that are being walked */
    const LinkedClass *recent;                /* neighbours tend to be of one class */
    const LinkedClass *row_classes[TYPE_REF]; /* by element type */
} Survey;

bool heap_field_is_sent(const PlanHeapField *field)
{
    return field->read || field->written;
}

static void refresh_numbered(Heap *heap)
{
    JNIEnv *env = heap->binding->env;
    (*env)->DeleteLocalRef(env, heap->numbered);
    heap->numbered = (*env)->GetObjectField(env, heap->table, java.table_objects);
    heap->numbered_count = heap->object_count;
}

jobject heap_object(Heap *heap, uint32_t number)
{
    JNIEnv *env = heap->binding->env;
    if (number >= heap->numbered_count)
        refresh_numbered(heap);
    return (*env)->GetObjectArrayElement(env, heap->numbered, (jsize)number);
}

/* The table hands out numbers in order, so a new one is the next. A row of a known class needs no visit. */
static Status note_entry(const Survey *survey, uint64_t entry, uint32_t *number, Error *err)
{
    Heap *heap = survey->heap;
    *number = (uint32_t)(entry & ((1U << NUMBER_BITS) - 1));
    if (*number < heap->object_count)
        return STATUS_OK;
    if (*number >= heap->object_capacity) {
        HeapObject *objects =
            list_reserve(heap->objects, &heap->object_capacity, *number + 1, sizeof *objects);
        if (!objects)
            return no_memory_for("the list of objects that the kernel reaches", err);
        heap->objects = objects;
    }
    const LinkedClass *row_class = survey->row_classes[entry >> NUMBER_BITS & ((1U << TYPE_BITS) - 1)];
    HeapRegion region = REGION_CONSTANT;
    if (row_class)
        region = survey->written && row_class->written ? REGION_WRITTEN_ROWS : REGION_CONSTANT_ROWS;
    heap->objects[heap->object_count++] = (HeapObject){
        .linked = row_class, .length = (int32_t)(entry >> (NUMBER_BITS + TYPE_BITS)), .region = region};
    return STATUS_OK;
}

static Status number_object(const Survey *survey, jobject object, uint32_t *number, Error *err)
{
    JNIEnv *env = survey->env;
    *number = 0;
    if (!object)
        return STATUS_OK;
    jlong entry = (*env)->CallLongMethod(env, survey->heap->table, java.table_add, object);
    TRY(java_check(env, "list the objects that the kernel reaches", err));
    return note_entry(survey, (uint64_t)entry, number, err);
}

static Status visit_elements(const Survey *survey, jobjectArray array, int32_t length, Error *err)
{
    JNIEnv *env = survey->env;
    Heap *heap = survey->heap;
    if (heap->references.count + (size_t)length > UINT32_MAX)
        return fail(err, STATUS_UNSUPPORTED, "the kernel reaches more than %u references", UINT32_MAX);
    heap->objects[survey->visited].first_reference = (uint32_t)heap->references.count;
    uint32_t *numbers = number_list_extend(&heap->references, (size_t)length);
    if (!numbers)
        return no_memory_for("the list of objects that the kernel reaches", err);
    for (jint from = 0, count = 0; from < length; from += count) {
        count = length - from < ENTRIES_AT_ONCE ? length - from : ENTRIES_AT_ONCE;
        jlongArray found = (*env)->CallObjectMethod(env, heap->table, java.table_add_all, array, from, count);
        TRY(java_check(env, "list the objects that the kernel reaches", err));
        uint64_t entries[ENTRIES_AT_ONCE];
        primitive_array_read(env, TYPE_LONG, found, count, entries);
        (*env)->DeleteLocalRef(env, found);
        for (jint i = 0; i < count; i++)
            TRY(note_entry(survey, entries[i], &numbers[from + i], err));
    }
    return STATUS_OK;
}

static Status visit_fields(const Survey *survey, jobject object, const LinkedClass *linked, Error *err)
{
    for (uint32_t i = 0; i < linked->planned->field_count; i++) {
        const Member *member = &linked->fields[i].member;
        if (member->type != TYPE_REF || !heap_field_is_sent(&linked->planned->fields[i]))
            continue;
        jvalue value;
        uint32_t number = 0;
        TRY(member_read(survey->env, member, object, &value, err));
        Status status = number_object(survey, value.l, &number, err);
        (*survey->env)->DeleteLocalRef(survey->env, value.l);
        TRY(status);
        TRY(number_list_add(&survey->heap->references, number, err));
    }
    return STATUS_OK;
}

static const LinkedClass *find_class(Survey *survey, jclass type)
{
    JNIEnv *env = survey->env;
    if (survey->recent && (*env)->IsSameObject(env, type, survey->recent->type))
        return survey->recent;
    for (uint32_t i = 0; i < survey->variant->plan->heap_class_count; i++) {
        const LinkedClass *linked = &survey->variant->heap_classes[i];
        if (linked != survey->recent && (*env)->IsSameObject(env, type, linked->type)) {
            survey->recent = linked;
            return linked;
        }
    }
    return NULL;
}

static Status classify(Survey *survey, jobject object, const LinkedClass **linked, Error *err)
{
    JNIEnv *env = survey->env;
    ClassTable *unknown = &survey->heap->unknown;
    jclass type = (*env)->GetObjectClass(env, object);
    *linked = find_class(survey, type);
    Status status = STATUS_OK;
    ClassId id = CLASS_NONE;
    if (!*linked && class_table_find(env, unknown, type) == CLASS_NONE)
        status = class_table_add(env, unknown, type, &id, err);
    (*env)->DeleteLocalRef(env, type);
    return status;
}

static Status visit(Survey *survey, jobject object, Error *err)
{
    HeapObject *entry = &survey->heap->objects[survey->visited];
    TRY(classify(survey, object, &entry->linked, err));
    if (!entry->linked)
        return STATUS_OK;
    if (survey->written && entry->linked->written)
        entry->region = REGION_COMPARED;
    if (entry->linked->planned->element == TYPE_VOID)
        return visit_fields(survey, object, entry->linked, err);
    entry->length = (*survey->env)->GetArrayLength(survey->env, object);
    return visit_elements(survey, object, entry->length, err);
}

static Status walk_roots(Survey *survey, bool written, Error *err)
{
    Heap *heap = survey->heap;
    const Plan *plan = survey->variant->plan;
    survey->written = written;
    for (const PlanArg *arg = plan->args; arg < plan->args + plan->arg_count; arg++) {
        if (arg->kind == ARG_HANDLE && arg->written == written)
            TRY(number_object(survey, heap->binding->nodes[arg->node], &heap->node_numbers[arg->node], err));
    }
    for (; survey->visited < heap->object_count; survey->visited++) {
        if (heap->objects[survey->visited].linked)
            continue;
        jobject object = heap_object(heap, (uint32_t)survey->visited);
        Status status = visit(survey, object, err);
        (*survey->env)->DeleteLocalRef(survey->env, object);
        TRY(status);
    }
    return STATUS_OK;
}

static void find_row_classes(Survey *survey)
{
    for (uint32_t i = 0; i < survey->variant->plan->heap_class_count; i++) {
        const LinkedClass *linked = &survey->variant->heap_classes[i];
        if (linked->planned->element != TYPE_VOID && linked->planned->element != TYPE_REF)
            survey->row_classes[linked->planned->element] = linked;
    }
}

/* An array that the kernel has as a buffer, and that the heap holds too, exists only in the heap. */
static Status find_shared_buffers(const Survey *survey, Error *err)
{
    JNIEnv *env = survey->env;
    Heap *heap = survey->heap;
    const Plan *plan = survey->variant->plan;
    for (const PlanArg *arg = plan->args; arg < plan->args + plan->arg_count; arg++) {
        bool is_array = arg->kind == ARG_BUFFER || arg->kind == ARG_HANDLE_IF_SHARED;
        if (!is_array || !survey->variant->nodes[arg->node].may_be_shared)
            continue;
        jint number =
            (*env)->CallIntMethod(env, heap->table, java.table_find, heap->binding->nodes[arg->node]);
        TRY(java_check(env, "list the objects that the kernel reaches", err));
        heap->node_numbers[arg->node] = (uint32_t)number;
        if (number != 0 && arg->written)
            heap->objects[number].region = REGION_WRITTEN_ROWS;
    }
    return STATUS_OK;
}

Status heap_survey(Heap *heap, Error *err)
{
    JNIEnv *env = heap->binding->env;
    Survey survey = {.heap = heap, .env = env, .variant = heap->binding->variant, .visited = 1};
    heap->table = (*env)->NewObject(env, java.object_table, java.new_object_table);
    if (!heap->table)
        return java_failure(env, "list the objects that the kernel reaches", err);
    heap->node_numbers = calloc(survey.variant->plan->node_count + 1, sizeof *heap->node_numbers);
    if (!heap->node_numbers)
        return no_memory_for("the list of objects that the kernel reaches", err);
    find_row_classes(&survey);
    uint32_t null_number = 0;
    TRY(note_entry(&survey, 0, &null_number, err));
    TRY(walk_roots(&survey, true, err));
    TRY(walk_roots(&survey, false, err));
    refresh_numbered(heap); /* for good, so that heap_object may be called inside a local frame */
    return find_shared_buffers(&survey, err);
}

void heap_free(Heap *heap)
{
    class_table_free(heap->binding->env, &heap->unknown);
    free(heap->objects);
    free(heap->node_numbers);
    free(heap->references.items);
    free(heap->image);
    free(heap->original);
    free(heap->by_handle);
    free(heap->unfilled.items);
    *heap = (Heap){.binding = heap->binding};
}
