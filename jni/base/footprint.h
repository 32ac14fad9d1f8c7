/* Which elements of an array a box of work items touches. "Unknown" is the whole array. */
#ifndef MERAPI_BASE_FOOTPRINT_H
#define MERAPI_BASE_FOOTPRINT_H

#include <stdbool.h>
#include <stdint.h>

/* The items whose global ids are from start up to end. Beyond the range's dimensions that is 0 and 1. */
typedef struct Box {
    int32_t start[3];
    int32_t end[3];
} Box;

/* Elements from start up to end, within the array. An empty one is {0, 0}. */
typedef struct Span {
    uint32_t start;
    uint32_t end;
} Span;

static inline Span span_overlap(Span a, Span b)
{
    Span common = {a.start > b.start ? a.start : b.start, a.end < b.end ? a.end : b.end};
    return common.start < common.end ? common : (Span){0};
}

static inline bool spans_meet(Span a, Span b)
{
    return span_overlap(a, b).end > 0;
}

typedef struct Footprint {
    Span read;    /* none outside it is read */
    Span written; /* none outside it is written */
    /* Part of written. All of it is written, and read is empty, so the old values need not go up. */
    Span overwritten;
} Footprint;

/* What the references at one depth below an array of references are like. With no arrays among them,
 * shortest is INT32_MAX and longest is 0. */
typedef struct RowShape {
    bool has_null;
    int32_t shortest;
    int32_t longest;
} RowShape;

enum {
    MAX_ROW_DEPTH = 3
};

#endif
