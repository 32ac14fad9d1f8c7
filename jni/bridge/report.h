/* What a native method tells Java: an Outcome, and the facts of a kernel. */
#ifndef MERAPI_BRIDGE_REPORT_H
#define MERAPI_BRIDGE_REPORT_H

#include "bridge/java.h"
#include "runtime/launch.h"

/* Starts zeroed. Each step adds to it, also one that fails. */
typedef struct Report {
    uint64_t translate_ns;
    uint64_t build_ns;
    uint64_t upload_ns;
    uint64_t kernel_ns;
    uint64_t download_ns;
    uint64_t bytes_up;
    uint64_t bytes_down;
    uint32_t slices;
    uint32_t checks_kept;
    uint32_t merged_items; /* that one OpenCL item ran */
    bool host_changed;
    jthrowable thrown; /* a local reference, if the kernel threw */
} Report;

void report_add_launch(Report *report, const LaunchResult *result);

/* Makes the Outcome and clears err. NULL with an exception pending if Java's memory has run out. */
jobject report_outcome(JNIEnv *env, Status status, const Report *report, Error *err);

/* The same, but for an Outcome.Ran it returns NULL, since calling a constructor from here costs a tenth of a
 * small launch. Whatever the outcome, it fills costs with the components of an Outcome.Ran. */
jobject report_costs_or_outcome(JNIEnv *env, Status status, const Report *report, jlongArray costs,
                                Error *err);

/* Fills an Inspection, unless that is NULL. plan is NULL for hand-written code. */
MUST_CHECK Status report_facts(JNIEnv *env, const Program *program, const Plan *plan, jobject inspection,
                               Error *err);

#endif
