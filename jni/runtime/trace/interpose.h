/* Puts the call log and the queue times between Merapi and a driver. */
#ifndef MERAPI_RUNTIME_TRACE_INTERPOSE_H
#define MERAPI_RUNTIME_TRACE_INTERPOSE_H

#include "runtime/cl_api.h"

/* Replaces the functions that the journal's topics need. Without any, api stays the driver's own. */
void interpose(ClApi *api);

#endif
