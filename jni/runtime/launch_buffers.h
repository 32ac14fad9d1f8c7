/* The device buffers of a launch, and what becomes of those of kept arrays. */
#ifndef MERAPI_RUNTIME_LAUNCH_BUFFERS_H
#define MERAPI_RUNTIME_LAUNCH_BUFFERS_H

#include "runtime/flight.h"

/* The routes have been chosen. */
MUST_CHECK Status launch_buffers_take(const Flight *flight, Error *err);

/* No command may still use them. Follows launch_buffers_take, also if that failed. */
void launch_buffers_return(Flight *flight, bool failed);

#endif
