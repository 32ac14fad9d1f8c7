/* Builds and launches hand-written OpenCL C. */
#ifndef MERAPI_BRIDGE_SOURCE_KERNEL_H
#define MERAPI_BRIDGE_SOURCE_KERNEL_H

#include "bridge/report.h"
#include "bridge/work.h"

typedef struct SourceKernel {
    JNIEnv *env;
    const Device *device;
    const char *source;
    const char *name;
    const char *options;    /* the user's; with them, even empty, the inspection gets the parameters too */
    jobjectArray arguments; /* of SourceArgument */
    Work *work;             /* NULL to stop short of the launch */
    jobject inspection;     /* may be NULL */
    Report report;
} SourceKernel;

MUST_CHECK Status source_kernel_execute(SourceKernel *kernel, Error *err);

#endif
