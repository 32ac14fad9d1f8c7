/* Makes a driver call on another thread, so that its caller can stop waiting. Idle threads end soon. */
#ifndef MERAPI_RUNTIME_ERRAND_H
#define MERAPI_RUNTIME_ERRAND_H

#include "runtime/driver_call.h"

typedef struct Errand Errand;

/* NULL if there is no thread or memory for it. The caller awaits it until it ends, or abandons it. */
Errand *errand_start(const DriverCall *call);

/* Whether it has ended; then call has the results, and the errand is gone. May return false early. */
bool errand_await(Errand *errand, uint64_t nanoseconds, DriverCall *call);

/* Leaves the call to its thread, which passes it to ended whenever it returns. */
void errand_abandon(Errand *errand, void (*ended)(DriverCall *call));

#endif
