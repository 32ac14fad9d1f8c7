/* Says what keeps a machine's devices from being used, and which command mends it. cltest and info share it.
 */
#ifndef MERAPI_RUNTIME_DIAGNOSIS_DIAGNOSIS_H
#define MERAPI_RUNTIME_DIAGNOSIS_DIAGNOSIS_H

#include "runtime/diagnosis/machine.h"
#include "runtime/discovery.h"

enum {
    MAX_FINDINGS = 128
};

/* The commands are for a POSIX shell. One or both may be NULL. */
typedef struct Finding {
    const char *id;  /* stable; docs/troubleshooting.md lists them */
    bool is_problem; /* false: it keeps no device from Merapi, as far as can be told */
    bool is_symptom; /* another problem may be its cause, so it is written after them */
    const char *text;
    const char *as_root;
    const char *as_user;
} Finding;

/* The caller sets the first four and zeroes the rest. The findings' strings are the machine's. */
typedef struct Diagnosis {
    Machine *machine;
    const Discovery *found;
    size_t report_count;
    const LibraryReport *reports; /* of the machine's drivers, by name */
    size_t finding_count;
    Finding findings[MAX_FINDINGS];
} Diagnosis;

MUST_CHECK Status diagnosis_make(Diagnosis *diagnosis, Error *err);

void diagnosis_add(Diagnosis *diagnosis, Finding finding);

/* LIBRARY_UNTRIED if there is none of that name. */
LibraryReport diagnosis_report(const Diagnosis *diagnosis, const char *library);

/* The loader that is loaded, or NULL. */
const LoaderFile *diagnosis_winner(const Diagnosis *diagnosis);

/* Appends each finding with its commands, the problems first. */
void diagnosis_write(const Diagnosis *diagnosis, Text *text);

/* All in one, for a process that has already run its discovery. only_library is what it gave that, or NULL.
 */
MUST_CHECK Status diagnosis_in_short(const Discovery *found, const char *only_library, Text *text,
                                     Error *err);

#endif
