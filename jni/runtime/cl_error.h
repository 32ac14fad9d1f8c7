/* OpenCL's error codes in words. */
#ifndef MERAPI_RUNTIME_CL_ERROR_H
#define MERAPI_RUNTIME_CL_ERROR_H

#include "runtime/cl_api.h"

typedef struct ClErrorWords {
    cl_int code;
    const char *name;
    const char *usual_meaning; /* completes "which usually means that" */
} ClErrorWords;

/* A code with two names has two rows. */
extern const ClErrorWords cl_error_words[];
extern const size_t cl_error_count;

#endif
