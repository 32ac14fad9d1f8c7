/* The shapes of nested arrays, from the survey's records alone. */
#include "bridge/heap.h"

#include <stdlib.h>

static const RowShape ANY_SHAPE = {.has_null = true, .shortest = 0, .longest = INT32_MAX};

typedef struct Walk {
    const Heap *heap;
    uint8_t *depths_seen; /* a bit set for each object, since arrays may be shared many times; or NULL */
    RowShape shape;
} Walk;

static JavaType element_of(const HeapObject *object)
{
    return object->linked ? object->linked->planned->element : TYPE_VOID;
}

static void note_element(Walk *walk, uint32_t number)
{
    const HeapObject *element = &walk->heap->objects[number];
    walk->shape.has_null |= number == 0;
    if (element_of(element) == TYPE_VOID)
        return;
    if (element->length < walk->shape.shortest)
        walk->shape.shortest = element->length;
    if (element->length > walk->shape.longest)
        walk->shape.longest = element->length;
}

static bool is_first_visit(const Walk *walk, uint32_t number, uint32_t depth)
{
    if (!walk->depths_seen)
        return true;
    bool seen = walk->depths_seen[number] >> depth & 1;
    walk->depths_seen[number] |= (uint8_t)(1U << depth);
    return !seen;
}

/* NOLINTNEXTLINE(misc-no-recursion): at most MAX_ROW_DEPTH deep */
static void walk_below(Walk *walk, uint32_t number, uint32_t depth)
{
    const HeapObject *array = &walk->heap->objects[number];
    if (element_of(array) != TYPE_REF || !is_first_visit(walk, number, depth))
        return;
    if (array->region != REGION_CONSTANT) {
        walk->shape = ANY_SHAPE;
        return;
    }
    const uint32_t *elements = walk->heap->references.items + array->first_reference;
    for (int32_t i = 0; i < array->length; i++) {
        if (depth == 1)
            note_element(walk, elements[i]);
        else
            walk_below(walk, elements[i], depth - 1);
    }
}

RowShape heap_row_shape(const Heap *heap, NodeId node, uint32_t depth)
{
    uint32_t root = heap->node_numbers ? heap->node_numbers[node] : 0;
    if (root == 0 || element_of(&heap->objects[root]) != TYPE_REF || depth > MAX_ROW_DEPTH)
        return ANY_SHAPE;
    if (depth == 0)
        return (RowShape){.shortest = heap->objects[root].length, .longest = heap->objects[root].length};
    Walk walk = {heap, depth > 1 ? calloc(heap->object_count, 1) : NULL, {.shortest = INT32_MAX}};
    if (depth > 1 && !walk.depths_seen)
        return ANY_SHAPE;
    walk_below(&walk, root, depth);
    free(walk.depths_seen);
    return walk.shape;
}
