/* A run of bytes of an array or block, from start up to end. Inline, since a small launch asks hundreds of
 * times. */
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
static inline Extent extent_of(size_t start, size_t end)
{
    return start < end ? (Extent){start, end} : (Extent){0};
}

static inline size_t extent_bytes(Extent extent)
{
    return extent.end - extent.start;
}

static inline bool extent_is_empty(Extent extent)
{
    return extent.start == extent.end;
}

static inline Extent extent_overlap(Extent a, Extent b)
{
    return extent_of(a.start > b.start ? a.start : b.start, a.end < b.end ? a.end : b.end);
}

static inline bool extents_meet(Extent a, Extent b)
{
    return !extent_is_empty(extent_overlap(a, b));
}

/* The smallest extent that holds both. */
static inline Extent extent_hull(Extent a, Extent b)
{
    if (extent_is_empty(a) || extent_is_empty(b))
        return extent_is_empty(a) ? b : a;
    return (Extent){a.start < b.start ? a.start : b.start, a.end > b.end ? a.end : b.end};
}

/* What is left of whole before the hole and after it. */
static inline void extent_subtract(Extent whole, Extent hole, Extent rest[2])
{
    rest[0] = extent_overlap(whole, (Extent){0, hole.start});
    rest[1] = extent_overlap(whole, (Extent){hole.end, whole.end});
}

#endif
