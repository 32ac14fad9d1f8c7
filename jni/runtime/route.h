/* The one place where it is chosen how each array of a launch moves. */
#ifndef MERAPI_RUNTIME_ROUTE_H
#define MERAPI_RUNTIME_ROUTE_H

#include "runtime/flight.h"

/* Chooses the arrays that move in place, which the slice plan must know. Nothing may be pinned. */
void route_choose_locks(const Flight *flight);

/* Once the plan is made, sets the other transfers' routes, and their room in the tray. Fails if a route lends
 * memory and the device does not answer. */
MUST_CHECK Status route_choose(Flight *flight, Error *err);

/* The bytes that sharing would save copying, if only the pins were brief enough for this collector. */
uint64_t route_bytes_awaiting_brief_pins(const Flight *flight);

#endif
