/* A run of bytes of an array or block, from start up to end. */
#ifndef MERAPI_RUNTIME_EXTENT_H
#define MERAPI_RUNTIME_EXTENT_H

#include <stdbool.h>
#include <stddef.h>

/* An empty one is {0, 0}. */
typedef struct Extent {
    size_t start;
    size_t end;
} Extent;

/* Empty unless start is below end. */
Extent extent_of(size_t start, size_t end);

size_t extent_bytes(Extent extent);
bool extent_is_empty(Extent extent);
Extent extent_overlap(Extent a, Extent b);
bool extents_meet(Extent a, Extent b);

/* The smallest extent that holds both. */
Extent extent_hull(Extent a, Extent b);

/* What is left of whole before the hole and after it. */
void extent_subtract(Extent whole, Extent hole, Extent rest[2]);

#endif
