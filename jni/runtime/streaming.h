/* Fits a launch into the device's memory, passing arrays through windows if they are too large. */
#ifndef MERAPI_RUNTIME_STREAMING_H
#define MERAPI_RUNTIME_STREAMING_H

#include "runtime/flight.h"

/* Leaves the launch uncut if it fits as it is, or cuts it into at least that many slices and chooses the
 * arrays to stream. STATUS_UNSUPPORTED names the array that is in the way. */
MUST_CHECK Status streaming_plan(Flight *flight, uint32_t fewest_slices, Error *err);

#endif
