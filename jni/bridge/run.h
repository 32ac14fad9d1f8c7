/* Runs a bound kernel: marshals, launches until its allocations fit, and brings the results home. */
#ifndef MERAPI_BRIDGE_RUN_H
#define MERAPI_BRIDGE_RUN_H

#include "bridge/heap.h"
#include "bridge/report.h"
#include "bridge/work.h"

/* The heap, if the variant has one, has been surveyed and holds no unknown class. */
MUST_CHECK Status run_kernel(Heap *heap, const Device *device, Work *work, Report *report, Error *err);

/* Builds the program that a launch is likely to need, and describes it unless inspection is NULL. */
MUST_CHECK Status prepare_kernel(Heap *heap, const Device *device, jobject inspection, Report *report,
                                 Error *err);

#endif
