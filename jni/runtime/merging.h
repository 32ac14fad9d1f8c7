/* How many work items one OpenCL item runs. */
#ifndef MERAPI_RUNTIME_MERGING_H
#define MERAPI_RUNTIME_MERGING_H

#include "runtime/range.h"

typedef enum MergePolicy {
    MERGE_IF_IT_PAYS,
    MERGE_ALWAYS, /* for tests, whose ranges are small */
    MERGE_NEVER
} MergePolicy;

/* For the process, before any launch. */
void merging_set_policy(MergePolicy policy);

/* Sets the range's merged counts if that saves enough loads or time and leaves the device enough items. Its
 * group has been chosen. */
void merging_choose(const PlanMerging *merging, const Device *device, Range *range);

/* A multiple of every count that merging_choose may set in that dimension. */
int32_t merging_most_along(const PlanMerging *merging, uint32_t dimension);

#endif
