/* The work items of a launch, and how they are grouped. */
#ifndef MERAPI_RUNTIME_RANGE_H
#define MERAPI_RUNTIME_RANGE_H

#include "runtime/program.h"

typedef struct Range {
    uint32_t dimensions; /* 1 to 3 */
    int32_t size[3];     /* a launch rounds each up to whole groups */
    int32_t group[3];    /* group[0] is 0 until the user or range_choose_group has chosen */
    int32_t merged[3];   /* items that one OpenCL item runs; 0 means 1 */
    int32_t origin[3];   /* the id of the first item, where a tile starts; 0 but in a part of a launch */
} Range;

typedef enum Grouping {
    GROUPING_SEEN, /* the kernel looks at its group */
    GROUPING_FREE,
    GROUPING_FREE_AND_BRIEF /* its items have no loops */
} Grouping;

/* Of a range whose group has been chosen. */
double range_item_count(const Range *range);

/* The items that one OpenCL group covers in a dimension. */
int32_t range_tile(const Range *range, uint32_t dimension);

/* The most items in a group of this program that the device can run. */
size_t range_group_limit(const Program *program, uint32_t private_bytes);

/* As range_choose_group, before there is a program: for one that allows program_limit items in a group. */
MUST_CHECK Status range_shape_group(Range *range, const Device *device, size_t program_limit,
                                    Grouping grouping, uint32_t private_bytes, Error *err);

/* Chooses the group, or checks the user's, and sets size and group to 1 beyond the range's dimensions.
 * uses_groups and private_bytes are as in Plan. STATUS_UNSUPPORTED: too large for this kernel and device. */
MUST_CHECK Status range_choose_group(Range *range, const Program *program, bool uses_groups,
                                     uint32_t private_bytes, Error *err);

#endif
