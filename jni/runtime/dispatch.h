/* Queues the kernel for one slice. */
#ifndef MERAPI_RUNTIME_DISPATCH_H
#define MERAPI_RUNTIME_DISPATCH_H

#include "runtime/flight.h"

/* event may be NULL. */
MUST_CHECK Status dispatch_slice(Flight *flight, uint32_t slice, cl_command_queue queue, cl_event *event,
                                 Error *err);

#endif
