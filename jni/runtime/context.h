/* For what needs a device's context without building a program. */
#ifndef MERAPI_RUNTIME_CONTEXT_H
#define MERAPI_RUNTIME_CONTEXT_H

#include "runtime/discovery.h"

/* Creates the context unless there is one. Thread-safe. Not during a turn. */
MUST_CHECK Status device_require_context(const Device *device, Error *err);

#endif
