/* What can be refused before the device is touched. */
#ifndef MERAPI_RUNTIME_LAUNCH_CHECK_H
#define MERAPI_RUNTIME_LAUNCH_CHECK_H

#include "runtime/launch.h"

MUST_CHECK Status launch_check(const Launch *launch, Error *err);

/* Whether the argument takes a device buffer of its own. */
bool launch_arg_has_buffer(const LaunchArg *arg);

bool launch_has(const Launch *launch, LaunchArgKind kind);
bool launch_can_fail(const Launch *launch);
int32_t launch_pass_count(const Launch *launch);

#endif
