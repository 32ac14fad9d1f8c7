/* Gives each surveyed object its place, and copies all but the rows into the image. */
#include "bridge/heap.h"

#include <stdlib.h>
#include <string.h>

enum {
    CACHE_LINE = 128,
    LONG_ROW = 32 * CACHE_LINE /* its elements start a line, so that a GPU reads and writes whole ones */
};

uint64_t heap_object_bytes(const PlanHeapClass *planned, int32_t length)
{
    if (planned->element == TYPE_VOID)
        return planned->size;
    uint64_t bytes = HEAP_ARRAY_DATA + (uint64_t)length * java_type_size(planned->element);
    return (bytes + HEAP_UNIT - 1) / HEAP_UNIT * HEAP_UNIT;
}

/* An extent of the heap, or a position in it. */
typedef struct Extent {
    uint64_t bytes;
    size_t objects;
} Extent;

static bool is_row(const HeapObject *object)
{
    return object->region == REGION_WRITTEN_ROWS || object->region == REGION_CONSTANT_ROWS;
}

/* Returns where the object starts in the room that was added for it. */
static uint64_t extend(Extent *extent, const HeapObject *object)
{
    uint64_t start = extent->bytes;
    uint64_t bytes = heap_object_bytes(object->linked->planned, object->length);
    uint64_t slack = is_row(object) && bytes > LONG_ROW ? CACHE_LINE - HEAP_UNIT : 0;
    extent->bytes += slack + bytes;
    extent->objects++;
    return slack > 0 ? start + slack - (start + slack + HEAP_ARRAY_DATA) % CACHE_LINE : start;
}

static Status refuse_size(const Plan *plan, uint64_t bytes, size_t limit, Error *err)
{
    const char *name = "the heap";
    for (const PlanArg *arg = plan->args; arg < plan->args + plan->arg_count; arg++)
        name = arg->kind == ARG_HEAP ? arg->name : name;
    return fail(
        err, STATUS_UNSUPPORTED,
        "%s takes %llu bytes, but objects and nested arrays must fit into one buffer of at most %zu bytes",
        name, (unsigned long long)bytes, limit);
}

static Status lay_out(Heap *heap, size_t limit, Error *err)
{
    Extent sizes[REGION_COUNT] = {0};
    for (size_t number = 1; number < heap->object_count; number++)
        extend(&sizes[heap->objects[number].region], &heap->objects[number]);
    uint32_t start = heap->binding->variant->plan->objects_start;
    Extent end = {.bytes = start > sizeof(HeapHeader) ? start : sizeof(HeapHeader), .objects = 1}; /* null */
    Extent next[REGION_COUNT];
    for (HeapRegion region = REGION_COMPARED; region < REGION_COUNT; region++) {
        next[region] = end;
        end = (Extent){end.bytes + sizes[region].bytes, end.objects + sizes[region].objects};
        heap->region_end[region] = (size_t)end.bytes;
    }
    if (end.bytes > limit)
        return refuse_size(heap->binding->variant->plan, end.bytes, limit, err);
    heap->size = (size_t)end.bytes;
    heap->by_handle = calloc(heap->object_count, sizeof *heap->by_handle);
    if (!heap->by_handle)
        return no_memory_for("the list of objects that the kernel reaches", err);
    for (size_t number = 1; number < heap->object_count; number++) {
        HeapObject *object = &heap->objects[number];
        Extent *place = &next[object->region];
        heap->by_handle[place->objects] = (uint32_t)number;
        object->handle = (uint32_t)(extend(place, object) / HEAP_UNIT);
    }
    return STATUS_OK;
}

size_t heap_image_offset(const Heap *heap, size_t offset)
{
    size_t rows_end = heap->region_end[REGION_CONSTANT_ROWS];
    return offset < rows_end ? offset : offset - (rows_end - heap->region_end[REGION_COMPARED]);
}

size_t heap_place_at(const Heap *heap, uint32_t handle)
{
    size_t low = 0;
    size_t high = heap->object_count;
    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;
        if (heap->objects[heap->by_handle[middle]].handle <= handle)
            low = middle;
        else
            high = middle;
    }
    return low;
}

static void put_word(uint8_t *place, uint32_t word)
{
    memcpy(place, &word, sizeof word);
}

void heap_put_array_header(const HeapObject *array, uint8_t *start)
{
    put_word(start, array->linked->planned->tag);
    put_word(start + HEAP_ARRAY_LENGTH, (uint32_t)array->length);
}

static Status copy_primitive(JNIEnv *env, const Member *member, jobject holder, uint8_t *place, Error *err)
{
    uint64_t bits = 0;
    TRY(member_read_bits(env, member, holder, &bits, err));
    if (value_device_size(member->type) == sizeof bits)
        memcpy(place, &bits, sizeof bits);
    else
        put_word(place, (uint32_t)bits);
    return STATUS_OK;
}

/* References come from the survey, not from Java: another thread may have changed them since. */
static void copy_reference(const Heap *heap, size_t *next_reference, uint8_t *place)
{
    put_word(place, heap->objects[heap->references.items[(*next_reference)++]].handle);
}

static Status copy_fields(const Heap *heap, const LinkedClass *linked, jobject object, size_t *next_reference,
                          uint8_t *start, Error *err)
{
    for (uint32_t i = 0; i < linked->planned->field_count; i++) {
        const PlanHeapField *field = &linked->planned->fields[i];
        if (!heap_field_is_sent(field))
            continue;
        if (field->field.type == TYPE_REF)
            copy_reference(heap, next_reference, start + field->offset);
        else
            TRY(copy_primitive(heap->binding->env, &linked->fields[i].member, object, start + field->offset,
                               err));
    }
    return STATUS_OK;
}

static Status copy_object(Heap *heap, uint32_t number, size_t *next_reference, Error *err)
{
    JNIEnv *env = heap->binding->env;
    const HeapObject *entry = &heap->objects[number];
    if (is_row(entry))
        return STATUS_OK;
    uint8_t *start = heap->image + heap_image_offset(heap, (size_t)entry->handle * HEAP_UNIT);
    if (entry->linked->planned->element == TYPE_REF) {
        heap_put_array_header(entry, start);
        for (size_t i = 0; i < (size_t)entry->length; i++)
            copy_reference(heap, next_reference, start + HEAP_ARRAY_DATA + i * sizeof(uint32_t));
        return STATUS_OK;
    }
    put_word(start, entry->linked->planned->tag);
    jobject object = heap_object(heap, number);
    Status status = copy_fields(heap, entry->linked, object, next_reference, start, err);
    (*env)->DeleteLocalRef(env, object);
    return status;
}

static void write_header(const Heap *heap)
{
    HeapHeader header = {.next_free = (uint32_t)(heap->region_end[REGION_CONSTANT] / HEAP_UNIT),
                         .end = (uint32_t)(heap->size / HEAP_UNIT)};
    memcpy(heap->image, &header, sizeof header);
}

Status heap_fill(Heap *heap, size_t limit, Error *err)
{
    const Binding *binding = heap->binding;
    const Plan *plan = binding->variant->plan;
    TRY(lay_out(heap, limit, err));
    heap->image = calloc(heap_image_offset(heap, heap->size), 1);
    heap->original = malloc(heap->region_end[REGION_COMPARED]);
    if (!heap->image || !heap->original)
        return no_memory_for("a copy of the objects that the kernel reaches", err);
    write_header(heap);
    for (uint32_t i = 0; i < plan->cell_count; i++) {
        const PlanCell *cell = &plan->cells[i];
        TRY(copy_primitive(binding->env, &binding->variant->cells[i], binding_node(binding, cell->node),
                           heap->image + cell->offset, err));
    }
    size_t next_reference = 0;
    for (size_t number = 1; number < heap->object_count; number++)
        TRY(copy_object(heap, (uint32_t)number, &next_reference, err));
    memcpy(heap->original, heap->image, heap->region_end[REGION_COMPARED]);
    return STATUS_OK;
}

Status heap_reserve(Heap *heap, size_t free_bytes, Error *err)
{
    size_t size = heap->region_end[REGION_CONSTANT] + free_bytes;
    uint8_t *image = realloc(heap->image, heap_image_offset(heap, size));
    if (!image)
        return no_memory_for("the objects that the kernel creates", err);
    heap->image = image;
    heap->size = size;
    write_header(heap);
    return STATUS_OK;
}

uint32_t heap_handle_of_node(const Heap *heap, NodeId node)
{
    return heap->node_numbers ? heap->objects[heap->node_numbers[node]].handle : 0;
}

size_t heap_changeable_bytes(const Heap *heap)
{
    const Plan *plan = heap->binding->variant->plan;
    bool changes = plan->allocates;
    for (uint32_t i = 0; i < plan->cell_count; i++)
        changes |= plan->cells[i].written;
    changes |= heap->object_count > 1 && heap->objects[heap->by_handle[1]].region <= REGION_WRITTEN_ROWS;
    return changes ? heap->region_end[REGION_WRITTEN_ROWS] : 0;
}

size_t heap_allocated_bytes(const Heap *heap)
{
    HeapHeader header;
    memcpy(&header, heap->image, sizeof header);
    uint64_t next_free = (uint64_t)header.next_free * HEAP_UNIT;
    size_t first_free = heap->region_end[REGION_CONSTANT];
    if (next_free < first_free)
        return 0;
    return (next_free < heap->size ? (size_t)next_free : heap->size) - first_free;
}
