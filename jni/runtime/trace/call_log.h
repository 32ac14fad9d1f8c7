/* Writes a line into the journal for each OpenCL call. */
#ifndef MERAPI_RUNTIME_TRACE_CALL_LOG_H
#define MERAPI_RUNTIME_TRACE_CALL_LOG_H

#include "runtime/trace/signatures.h"

/* Each calls the function of api. */
#define DECLARE(function) RESULT(function) logged_##function(const ClApi *api AND_PARAMETERS(function));
CL_ALL_FUNCTIONS(DECLARE)
#undef DECLARE

/* For the one call that comes before there is a table: it logs only if calls are wanted. */
cl_int logged_list_platforms(__typeof__(clGetPlatformIDs) *list, const char *library, cl_uint capacity,
                             cl_platform_id *platforms, cl_uint *found);

/* The same for the one function that is not in the table. */
cl_int logged_arg_info(ClArgInfo *ask AND_PARAMETERS(GetKernelArgInfo));

/* Writes a line, once, for each call that has been running for longer than this. */
void call_log_note_unfinished(uint64_t patience_ns);

#endif
