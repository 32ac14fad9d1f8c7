#include "runtime/team/part.h"

#include "runtime/merging.h"

#include <string.h>

/* To the launch of a part, its first item is item 0. */
typedef struct PartReach {
    Reach reach;
    const Launch *whole;
    const int32_t *origin;
} PartReach;

Grains grains_along(const Range *range, const PlanMerging *merging, uint32_t dimension)
{
    int32_t length = range->group[dimension] * merging_most_along(merging, dimension);
    return (Grains){dimension, length, (range->size[dimension] - 1) / length + 1};
}

Box part_box(const Part *part, const Range *range, Grains grains)
{
    Box box = {.end = {range->size[0], range->size[1], range->size[2]}};
    box.start[grains.dimension] = part->first * grains.length;
    if (part->end < grains.count)
        box.end[grains.dimension] = part->end * grains.length;
    return box;
}

uint64_t box_items(const Box *box)
{
    uint64_t items = 1;
    for (uint32_t d = 0; d < 3; d++)
        items *= (uint64_t)(box->end[d] - box->start[d]);
    return items;
}

void footprints_within(const Launch *launch, const Box *box, const Footprint *outer, Footprint *footprints)
{
    launch->reach->of_box(launch->reach, box, footprints);
    for (size_t i = 0; i < launch->arg_count; i++) {
        Footprint *inner = &footprints[i];
        inner->read = span_overlap(inner->read, outer[i].read);
        inner->written = span_overlap(inner->written, outer[i].written);
        inner->overwritten = span_overlap(inner->overwritten, inner->written);
    }
}

const LaunchArg *part_cut(const Launch *launch, Grains grains, const Part *whole, int32_t at, Part *front,
                          Part *back)
{
    *front = (Part){whole->first, at, front->footprints};
    *back = (Part){at, whole->end, back->footprints};
    Box box = part_box(front, &launch->range, grains);
    footprints_within(launch, &box, whole->footprints, front->footprints);
    box = part_box(back, &launch->range, grains);
    footprints_within(launch, &box, whole->footprints, back->footprints);
    for (size_t i = 0; i < launch->arg_count; i++) {
        const LaunchArg *arg = &launch->args[i];
        const Footprint *a = &front->footprints[i];
        const Footprint *b = &back->footprints[i];
        if (arg->kind == LAUNCH_ARRAY && arg->written &&
            (spans_meet(a->written, b->written) || spans_meet(a->written, b->read) ||
             spans_meet(a->read, b->written)))
            return arg;
    }
    return NULL;
}

void part_copy(const Launch *launch, Part *to, const Part *from)
{
    *to = (Part){from->first, from->end, to->footprints};
    memcpy(to->footprints, from->footprints, launch->arg_count * sizeof(Footprint));
}

static void reach_of_box(Reach *reach, const Box *box, Footprint *footprints)
{
    const PartReach *part = (const PartReach *)reach;
    Box moved = *box;
    for (uint32_t d = 0; d < 3; d++) {
        moved.start[d] += part->origin[d];
        moved.end[d] += part->origin[d];
    }
    footprints_within(part->whole, &moved, reach->whole, footprints);
}

Status part_run(const Launch *launch, Grains grains, const Part *part, Watcher *watcher, LaunchResult *result,
                Error *err)
{
    Box box = part_box(part, &launch->range, grains);
    PartReach reach = {{part->footprints, reach_of_box}, launch, box.start};
    Launch piece = *launch;
    piece.reach = &reach.reach;
    piece.watcher = watcher;
    piece.has_neighbours = true;
    for (uint32_t d = 0; d < 3; d++) {
        piece.range.origin[d] = box.start[d];
        piece.range.size[d] = box.end[d] - box.start[d];
    }
    return launch_run(&piece, result, err);
}
