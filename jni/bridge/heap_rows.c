/* Rows are the heap's primitive arrays. They move straight between Java's heap and the memory that the
 * runtime offers: long ones are pinned for the copy crew, and Java copies short ones many to a call. */
#include "bridge/heap.h"

#include "bridge/java_arrays.h"
#include "runtime/copy_crew.h"

#include <stdlib.h>

enum {
    /* No pin lasts longer than it takes to copy this much. */
    WINDOW_BYTES = 8 * 1024 * 1024,
    /* Pinning a row takes about as long as one thread needs to copy this much. */
    SMALLEST_PINNED_PART = 1024,
    PARTS_AT_ONCE = 1024
};

/* The elements of one row that lie in a window. ObjectTable.copyRows reads this layout. */
typedef struct RowPart {
    uint32_t number;
    uint32_t offset; /* bytes, in the window */
    uint32_t first;
    uint32_t count;
} RowPart;

typedef struct Batch {
    RowPart parts[PARTS_AT_ONCE];
    size_t count;
} Batch;

typedef struct Pin {
    jarray row;
    uint8_t *elements;
} Pin;

typedef struct Window {
    const HeapMove *move;
    size_t start; /* offsets in the heap */
    size_t end;
    uint8_t *memory;
    Batch for_java;
    Batch for_crew;
    Pin pins[PARTS_AT_ONCE];
    CopyPiece pieces[PARTS_AT_ONCE];
} Window;

static size_t element_bytes(const HeapObject *row)
{
    return java_type_size(row->linked->planned->element);
}

static Status copy_in_java(Window *window, Error *err)
{
    const Heap *heap = window->move->heap;
    JNIEnv *env = heap->binding->env;
    Batch *batch = &window->for_java;
    if (batch->count == 0)
        return STATUS_OK;
    TRY(java_push_frame(env, 2, err));
    jobject parts = (*env)->NewDirectByteBuffer(env, batch->parts, (jlong)(batch->count * sizeof(RowPart)));
    jobject memory =
        parts ? (*env)->NewDirectByteBuffer(env, window->memory, (jlong)(window->end - window->start)) : NULL;
    if (memory)
        (*env)->CallVoidMethod(env, heap->table, java.table_copy_rows, parts, memory,
                               (jboolean)window->move->gathers);
    Status status =
        memory ? java_check(env, "copy nested arrays", err) : java_failure(env, "copy nested arrays", err);
    (*env)->PopLocalFrame(env, NULL);
    batch->count = 0;
    return status;
}

/* Returns whether the row is pinned. */
static bool pin_part(Window *window, size_t index)
{
    const HeapMove *move = window->move;
    const RowPart *part = &window->for_crew.parts[index];
    Pin *pin = &window->pins[index];
    pin->elements = move->host->pin(move->host, java_array(pin->row));
    if (!pin->elements)
        return false;
    size_t size = element_bytes(&move->heap->objects[part->number]);
    uint8_t *in_row = pin->elements + part->first * size;
    uint8_t *in_window = window->memory + part->offset;
    window->pieces[index] = (CopyPiece){.to = move->gathers ? in_window : in_row,
                                        .from = move->gathers ? in_row : in_window,
                                        .bytes = part->count * size};
    return true;
}

static Status copy_with_crew(Window *window, Error *err)
{
    const HeapMove *move = window->move;
    JNIEnv *env = move->heap->binding->env;
    size_t count = window->for_crew.count;
    if (count == 0)
        return STATUS_OK;
    window->for_crew.count = 0;
    TRY(java_push_frame(env, count, err));
    for (size_t i = 0; i < count; i++) /* first, since JNI is off limits from the first pin */
        window->pins[i].row = heap_object(move->heap, window->for_crew.parts[i].number);
    size_t pinned = 0;
    while (pinned < count && pin_part(window, pinned))
        pinned++;
    bool copies = pinned == count;
    if (copies)
        copy_crew_copy_all(window->pieces, count);
    while (pinned > 0) {
        const Pin *pin = &window->pins[--pinned];
        move->host->unpin(move->host, java_array(pin->row), pin->elements, copies && !move->gathers);
    }
    (*env)->PopLocalFrame(env, NULL);
    return copies ? STATUS_OK : no_memory_for("pinning nested arrays", err);
}

/* Where a pin is a copy of the whole row, one for each window would take quadratic time. */
static bool should_pin(const Window *window, size_t part_bytes, size_t row_bytes)
{
    return part_bytes >= SMALLEST_PINNED_PART && !(window->move->host->pins_copy && row_bytes > WINDOW_BYTES);
}

static Status add_row(Window *window, uint32_t number, Error *err)
{
    const HeapObject *row = &window->move->heap->objects[number];
    size_t start = (size_t)row->handle * HEAP_UNIT;
    if (start < window->move->heap->region_end[REGION_COMPARED])
        return STATUS_OK; /* the object before the gap that aligns the first row */
    if (window->move->gathers && start >= window->start)
        heap_put_array_header(row, window->memory + (start - window->start));
    size_t size = element_bytes(row);
    size_t row_bytes = (size_t)row->length * size;
    size_t data = start + HEAP_ARRAY_DATA;
    size_t from = data > window->start ? data : window->start;
    size_t to = data + row_bytes < window->end ? data + row_bytes : window->end;
    if (from >= to)
        return STATUS_OK;
    bool pins = should_pin(window, to - from, row_bytes);
    Batch *batch = pins ? &window->for_crew : &window->for_java;
    bool is_whole = to - from == row_bytes;
    batch->parts[batch->count++] =
        (RowPart){.number = number,
                  .offset = (uint32_t)(from - window->start),
                  .first = is_whole ? 0 : (uint32_t)((from - data) / size),
                  .count = is_whole ? (uint32_t)row->length : (uint32_t)((to - from) / size)};
    if (batch->count < PARTS_AT_ONCE)
        return STATUS_OK;
    return pins ? copy_with_crew(window, err) : copy_in_java(window, err);
}

static Status move_window(Window *window, Error *err)
{
    const Heap *heap = window->move->heap;
    window->for_java.count = 0;
    window->for_crew.count = 0;
    for (size_t place = heap_place_at(heap, (uint32_t)(window->start / HEAP_UNIT));
         place < heap->object_count &&
         (size_t)heap->objects[heap->by_handle[place]].handle * HEAP_UNIT < window->end;
         place++)
        TRY(add_row(window, heap->by_handle[place], err));
    TRY(copy_with_crew(window, err));
    return copy_in_java(window, err);
}

Status heap_move_rows(const HeapMove *move, size_t offset, size_t bytes, uint8_t *memory, Error *err)
{
    Window *window = malloc(sizeof *window);
    if (!window)
        return no_memory_for("copying nested arrays", err);
    window->move = move;
    Status status = STATUS_OK;
    for (size_t done = 0; done < bytes && status == STATUS_OK; done += WINDOW_BYTES) {
        window->start = offset + done;
        window->end = offset + (bytes - done < WINDOW_BYTES ? bytes : done + WINDOW_BYTES);
        window->memory = memory + done;
        status = move_window(window, err);
    }
    free(window);
    return status;
}
