/* Decides into how many slices a launch is cut, and which arrays move slice by slice. */
#ifndef MERAPI_RUNTIME_SLICE_PLAN_H
#define MERAPI_RUNTIME_SLICE_PLAN_H

#include "runtime/flight.h"

/* Fills the flight's plan, whose footprints the caller frees, also after a failure. Nothing may be pinned.
 * STATUS_UNSUPPORTED: the data does not fit the device, however the launch is cut. */
MUST_CHECK Status slice_plan(Flight *flight, Error *err);

/* Whether later plans depend on how long this launch takes. */
bool slice_plan_needs_pace(const Flight *flight);

#endif
