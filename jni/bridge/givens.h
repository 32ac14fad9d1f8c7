/* The numbers that the proofs of a launch start from. */
#ifndef MERAPI_BRIDGE_GIVENS_H
#define MERAPI_BRIDGE_GIVENS_H

#include "bridge/heap.h"
#include "runtime/launch.h"

/* From the arguments as the kernel will get them, so that no thread can change one in between. Leaves the
 * sizes of the range and of the group at 0. */
void givens_read(const Heap *heap, const LaunchArg *args, int32_t passes, int64_t *givens);

#endif
