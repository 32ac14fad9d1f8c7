/* One kernel of OpenCL C, built for one device. Every function is thread-safe. */
#ifndef MERAPI_RUNTIME_PROGRAM_H
#define MERAPI_RUNTIME_PROGRAM_H

#include "base/plan.h"
#include "runtime/discovery.h"

typedef struct Program Program;

/* The build options, a static string, that give a Plan Java's results on this device.
 * STATUS_UNSUPPORTED says what the device lacks. */
MUST_CHECK Status program_options(const Device *device, const PlanNeeds *needs, bool fast_math,
                                  const char **options, Error *err);

/* Builds source, or finds it in the device's cache, which hashes the whole text: keep the Program rather than
 * ask for each launch. The caller releases it. Failures are not cached. STATUS_UNSUPPORTED means that trying
 * again is futile: the device is unusable, or its compiler rejects the source, and err has the log. */
MUST_CHECK Status program_acquire(const Device *device, const char *source, const char *kernel_name,
                                  const char *options, Program **program, Error *err);

typedef struct ProgramFacts {
    const char *source; /* the Program's */
    size_t max_group_items;
    size_t group_multiple; /* groups of a multiple of this run best */
    uint64_t local_bytes;  /* without LAUNCH_LOCAL arguments */
    uint64_t private_bytes;
} ProgramFacts;

/* What the driver said of the kernel when it was built. */
ProgramFacts program_facts(const Program *program);

/* True only the first time, so that one of its owners accounts for the time that the build took. */
bool program_claim_build(Program *program);

/* Accepts NULL. No launch of it by this owner may be running. */
void program_release(Program *program);

#endif
