/* Evaluates an Outline for a box of work items: which checks cannot fail, and which elements are touched.
 * Nothing in a proof rests on a check having passed, or on what was loaded from a primitive array. */
#ifndef MERAPI_BASE_PROOF_H
#define MERAPI_BASE_PROOF_H

#include "base/footprint.h"
#include "base/outline.h"

/* In rising order of doubt. */
typedef enum Verdict {
    VERDICT_UNREACHED, /* no item gets there */
    VERDICT_PROVED,
    VERDICT_OPEN
} Verdict;

typedef struct Proof {
    uint8_t *verdicts;     /* the caller's: a Verdict for each fact, from index 1; may be NULL */
    Footprint *footprints; /* the caller's: one for each argument */
    bool can_fail;
    bool parts_merged_items;
    /* Items from this id on have no effect and cannot fail. Without groups only; 0 if no item has any. */
    int32_t active_end[3];
} Proof;

/* Scratch memory for evaluations of one Outline, by one thread at a time. */
typedef struct Prover Prover;

/* NULL if memory has run out. */
Prover *prover_new(const Outline *outline, uint32_t argument_count);
void prover_free(Prover *prover);

/* givens parallels the Outline's. The box is not empty, and with groups it holds whole ones. */
void prove(Prover *prover, const int64_t *givens, const Box *box, Proof *proof);

#endif
