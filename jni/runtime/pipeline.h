/* Runs one pass of a launch, and moves the large arrays that it needs. */
#ifndef MERAPI_RUNTIME_PIPELINE_H
#define MERAPI_RUNTIME_PIPELINE_H

#include "runtime/convoy.h"

/* The caller disbands it. */
MUST_CHECK Status pipeline_init_convoy(Convoy *convoy, const Flight *flight, Error *err);

/* Afterwards every kernel has ended, nothing is pinned, and the result has the fault. with_results is as for
 * tray_await. convoy is NULL if the launch is uncut and has nothing large. */
MUST_CHECK Status pipeline_run_pass(Flight *flight, Convoy *convoy, bool with_results, Error *err);

#endif
