/* For the files that implement methods of io.merapi.internal.opencl.Native. */
#ifndef MERAPI_BRIDGE_NATIVE_H
#define MERAPI_BRIDGE_NATIVE_H

#include "runtime/discovery.h"

#include <jni.h>

#define NATIVE(Result, name) JNIEXPORT Result JNICALL Java_io_merapi_internal_opencl_Native_##name

/* A pointer that Java holds as a long. */
#define FROM_HANDLE(Type, handle) ((Type *)(uintptr_t)(handle)) /* NOLINT */

MUST_CHECK Status native_find_device(jint index, const Device **device, Error *err);

#endif
