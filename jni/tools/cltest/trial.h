/* Builds and runs a small kernel through Merapi's runtime, and checks its answer. */
#ifndef MERAPI_TOOLS_CLTEST_TRIAL_H
#define MERAPI_TOOLS_CLTEST_TRIAL_H

#include "runtime/discovery.h"

/* Gives the median time of a launch that moves 4 KB each way. */
MUST_CHECK Status trial_run(const Device *device, double *launch_microseconds, Error *err);

#endif
