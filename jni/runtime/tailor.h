/* Fits a Plan to the arguments of a launch: proves what it can, and chooses the group and the program. */
#ifndef MERAPI_RUNTIME_TAILOR_H
#define MERAPI_RUNTIME_TAILOR_H

#include "base/proof.h"
#include "runtime/launch.h"

/* Remembers its programs and its latest fittings. Thread-safe. */
typedef struct Tailor Tailor;

/* What a Launch needs to know of a Plan. For one thread. */
typedef struct Fitting {
    Reach reach;
    Tailor *tailor;
    Prover *prover;
    /* The caller's room. It fills in the givens, but for the sizes of the range and of the group. */
    int64_t *givens;
    Footprint *footprints; /* one for each argument */

    Program *program; /* the Tailor's */
    Range range;      /* without items at its ends that would do nothing */
    bool cannot_fail;
    bool is_makeshift;
    uint32_t checks_kept;
} Fitting;

/* NULL if memory has run out. The Plan must outlive it. */
Tailor *tailor_new(const Plan *plan);

/* Accepts NULL. */
void tailor_free(Tailor *tailor);

/* Of the Fitting, only givens and footprints need be set. Adds the time that a build takes. With range NULL,
 * prepares the program that a launch with these arguments is likely to need. Call fitting_close after it,
 * whatever it returns. */
MUST_CHECK Status tailor_fit(Tailor *tailor, const Device *device, const Range *range, Fitting *fitting,
                             uint64_t *build_ns, Error *err);

/* kernel_ns is how long its program has run. */
void fitting_close(Fitting *fitting, uint64_t kernel_ns);

#endif
