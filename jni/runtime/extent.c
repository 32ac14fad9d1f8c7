#include "runtime/extent.h"

static size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

static size_t larger(size_t a, size_t b)
{
    return a > b ? a : b;
}

Extent extent_of(size_t start, size_t end)
{
    return start < end ? (Extent){start, end} : (Extent){0};
}

size_t extent_bytes(Extent extent)
{
    return extent.end - extent.start;
}

bool extent_is_empty(Extent extent)
{
    return extent.start == extent.end;
}

Extent extent_overlap(Extent a, Extent b)
{
    return extent_of(larger(a.start, b.start), smaller(a.end, b.end));
}

bool extents_meet(Extent a, Extent b)
{
    return !extent_is_empty(extent_overlap(a, b));
}

Extent extent_hull(Extent a, Extent b)
{
    if (extent_is_empty(a) || extent_is_empty(b))
        return extent_is_empty(a) ? b : a;
    return (Extent){smaller(a.start, b.start), larger(a.end, b.end)};
}

void extent_subtract(Extent whole, Extent hole, Extent rest[2])
{
    rest[0] = extent_of(whole.start, smaller(whole.end, hole.start));
    rest[1] = extent_of(larger(whole.start, hole.end), whole.end);
}
