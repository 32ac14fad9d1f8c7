/* A driver's binaries of programs, in the disk cache. These run under the signal guard. */
#ifndef MERAPI_RUNTIME_PROGRAM_BINARY_H
#define MERAPI_RUNTIME_PROGRAM_BINARY_H

#include "runtime/cl_api.h"
#include "runtime/discovery.h"

/* Appends all that decides what the driver builds. False if the program is not to be cached. */
bool program_binary_key(const Device *device, const char *source, const char *options, Text *key);

/* A built program, which the caller releases. NULL if none is cached, or the driver rejects it. */
cl_program program_binary_load(const Device *device, const Text *key, const char *options);

void program_binary_store(const Device *device, const Text *key, cl_program built);

#endif
