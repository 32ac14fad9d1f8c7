/* The device heap of one launch, in the format of base/plan.h. heap_survey finds the objects, heap_image lays
 * them out, heap_copier moves them, and heap_results stores back. The image is the host's copy of all but the
 * rows, the existing primitive arrays, which have no such copy: see heap_rows. */
#ifndef MERAPI_BRIDGE_HEAP_H
#define MERAPI_BRIDGE_HEAP_H

#include "base/footprint.h"
#include "bridge/binding.h"
#include "bridge/list.h"
#include "runtime/launch.h"

/* The parts of the heap after the header and the cells, in order. What may change comes first, so that the
 * rest need not come back. */
typedef enum HeapRegion {
    REGION_COMPARED,     /* objects and arrays of references, in which only what has changed is stored back */
    REGION_WRITTEN_ROWS, /* which come back whole */
    REGION_CONSTANT_ROWS,
    REGION_CONSTANT,
    REGION_COUNT
} HeapRegion;

/* A Java object that existed before the launch. Its number is its place in Heap.objects; 0 is null. */
typedef struct HeapObject {
    const LinkedClass *linked; /* NULL if the Plan does not know its class */
    uint32_t handle;
    int32_t length; /* of an array */
    HeapRegion region;
    uint32_t first_reference; /* of an array of references: where its elements are in Heap.references */
} HeapObject;

/* Starts zeroed but for binding. Whoever declares one calls heap_free before closing the binding. */
typedef struct Heap {
    const Binding *binding;
    jobject table;         /* an ObjectTable */
    jobjectArray numbered; /* its objects, of which at least the first numbered_count are there */
    size_t numbered_count;
    HeapObject *objects;
    size_t object_count; /* with null */
    size_t object_capacity;
    uint32_t *node_numbers;
    NumberList references; /* what each object refers to, object by object */
    ClassTable unknown;    /* if there are any, the Plan cannot run on this heap */

    uint8_t *image;
    size_t region_end[REGION_COUNT]; /* offsets on the device; the free space starts at the last */
    size_t size;                     /* with the free space */
    uint8_t *original;               /* the image before the launch, up to the end of REGION_COMPARED */
    uint32_t *by_handle;             /* the numbers of all objects, in the order of their handles */

    jobjectArray created; /* Java's twins of the kernel's new objects, by handle from the first free one */
    NumberList unfilled;  /* handles of twins whose contents are not yet set */
} Heap;

/* Finds all that the Plan's roots reach, and the classes among it that the Plan does not know. */
MUST_CHECK Status heap_survey(Heap *heap, Error *err);

/* A local reference to the object that the survey gave this number. */
jobject heap_object(Heap *heap, uint32_t number);

/* What the survey found at a depth below the array of references at node, or at 0. If the heap does not hold
 * that, or the kernel may replace an element on the way, the shape is one of which nothing can be proved. */
RowShape heap_row_shape(const Heap *heap, NodeId node, uint32_t depth);

/* Makes the image, without free space. STATUS_UNSUPPORTED if it would be larger than limit. */
MUST_CHECK Status heap_fill(Heap *heap, size_t limit, Error *err);

/* Sets the free space to a multiple of HEAP_UNIT. No launch may have changed the image. */
MUST_CHECK Status heap_reserve(Heap *heap, size_t free_bytes, Error *err);

/* For LaunchArg.copier. */
typedef struct HeapCopier {
    BlockCopier copier;
    Heap *heap;
    ArrayHost *host;
    bool changed_rows; /* Java's arrays may have changed, even if the launch has failed */
} HeapCopier;

HeapCopier heap_copier(Heap *heap, ArrayHost *host);

/* 0 if the heap does not hold the node's object. */
uint32_t heap_handle_of_node(const Heap *heap, NodeId node);

/* How much of the heap's start may be changed by a launch. */
size_t heap_changeable_bytes(const Heap *heap);

/* How much of the free space the kernel has used, once the heap's start has come back. */
size_t heap_allocated_bytes(const Heap *heap);

/* Carries the kernel's changes from the image to Java's objects. */
MUST_CHECK Status heap_store_results(Heap *heap, Error *err);

/* A local reference to the object behind a handle from the device, which is created if the kernel made it.
 * Only after heap_store_results. */
MUST_CHECK Status heap_resolve(Heap *heap, uint32_t handle, jobject *object, Error *err);

void heap_free(Heap *heap);

/* For the heap's own files. */
uint64_t heap_object_bytes(const PlanHeapClass *planned, int32_t length);
bool heap_field_is_sent(const PlanHeapField *field);
void heap_put_array_header(const HeapObject *array, uint8_t *start);

/* Where the image holds an offset on the device that is in no row. */
size_t heap_image_offset(const Heap *heap, size_t offset);

/* The place in by_handle of the last object that starts at or before handle. */
size_t heap_place_at(const Heap *heap, uint32_t handle);

typedef struct HeapMove {
    Heap *heap;
    ArrayHost *host;
    bool gathers; /* from the host into the runtime's memory */
} HeapMove;

/* memory stands for these bytes on the device, which hold only rows. */
MUST_CHECK Status heap_move_rows(const HeapMove *move, size_t offset, size_t bytes, uint8_t *memory,
                                 Error *err);

#endif
