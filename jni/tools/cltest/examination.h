/* All that cltest finds out: first of each driver alone, then of them together, then of each device. */
#ifndef MERAPI_TOOLS_CLTEST_EXAMINATION_H
#define MERAPI_TOOLS_CLTEST_EXAMINATION_H

#include "runtime/diagnosis/diagnosis.h"
#include "tools/cltest/probe.h"

typedef struct Request {
    const char *root;    /* "" for this machine */
    const char *library; /* may be NULL */
    uint32_t deadline_ms;
} Request;

/* Starts zeroed. Whoever declares one calls machine_free on its machine. */
typedef struct Examination {
    Machine machine;
    LibraryReport reports[MAX_DRIVERS];
    size_t safe_count; /* the drivers that can be loaded without harm */
    const char *safe[MAX_DRIVERS];
    bool leaves_out; /* some driver, so that the devices' numbers may not be a JVM's */
    Diagnosis diagnosis;
    Checkup checkups[MAX_DEVICES]; /* of the usable devices */
    size_t working_count;
} Examination;

MUST_CHECK Status examine(const Request *request, Examination *examination, Error *err);

/* One word for what came of a driver. */
const char *driver_state_name(const Examination *examination, const Driver *driver);

void print_text(const Examination *examination);
void print_json(const Examination *examination);

#endif
