/* Parts of a launch's range that may run on different devices at once. */
#ifndef MERAPI_RUNTIME_TEAM_PART_H
#define MERAPI_RUNTIME_TEAM_PART_H

#include "runtime/launch.h"

/* The range is cut along one dimension, between grains. A grain is whole tiles on every member. */
typedef struct Grains {
    uint32_t dimension;
    int32_t length; /* in that dimension; the last may be shorter */
    int32_t count;
} Grains;

typedef struct Part {
    int32_t first; /* grains */
    int32_t end;
    Footprint *footprints; /* the owner's room: one for each argument */
} Part;

Grains grains_along(const Range *range, const PlanMerging *merging, uint32_t dimension);

Box part_box(const Part *part, const Range *range, Grains grains);

uint64_t box_items(const Box *box);

/* As Reach.of_box, but each span also lies within that of outer. */
void footprints_within(const Launch *launch, const Box *box, const Footprint *outer, Footprint *footprints);

/* Cuts whole before the grain at. Returns an array in which the writes of one side may meet the reads or
 * writes of the other, or NULL. */
const LaunchArg *part_cut(const Launch *launch, Grains grains, const Part *whole, int32_t at, Part *front,
                          Part *back);

void part_copy(const Launch *launch, Part *to, const Part *from);

/* Runs a part of a launch. The watcher, which may be NULL, hears of that part's items only. */
MUST_CHECK Status part_run(const Launch *launch, Grains grains, const Part *part, Watcher *watcher,
                           LaunchResult *result, Error *err);

#endif
