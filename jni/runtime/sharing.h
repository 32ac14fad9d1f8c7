/* Arrays on which the kernel works where they lie. They are pinned for one slice of one pass at a time. */
#ifndef MERAPI_RUNTIME_SHARING_H
#define MERAPI_RUNTIME_SHARING_H

#include "runtime/flight.h"

/* Pins the arrays and makes them buffers. */
MUST_CHECK Status sharing_begin(const Flight *flight, Error *err);

/* Follows the kernel on the lane's first queue, and makes its writes the host's. */
MUST_CHECK Status sharing_publish(const Flight *flight, Error *err);

/* With that queue idle, undoes whatever was done. */
void sharing_end(const Flight *flight);

/* Whether the device has some array at this moment. */
bool sharing_is_under_way(const Flight *flight);

#endif
