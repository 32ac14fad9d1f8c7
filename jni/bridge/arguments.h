/* Reads the values of a Plan's arguments for one launch. */
#ifndef MERAPI_BRIDGE_ARGUMENTS_H
#define MERAPI_BRIDGE_ARGUMENTS_H

#include "bridge/heap.h"
#include "runtime/launch.h"

/* Fills one of args for each of the Plan's. The heap, if the Plan has one, has been filled. Of an ARG_HEAP
 * and an ARG_LOCAL only the kind is set. */
MUST_CHECK Status arguments_read(const Heap *heap, const Range *range, LaunchArg *args, Error *err);

/* Completes each ARG_LOCAL, once the range's group has been chosen. */
MUST_CHECK Status arguments_size_local_arrays(const Plan *plan, const Range *range, LaunchArg *args,
                                              Error *err);

#endif
