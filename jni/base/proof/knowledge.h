/* What is known at one place in a kernel: an interval for each symbol, and forms that are not negative.
 * Every answer follows from adding multiples of those, so forgetting one only loosens it. */
#ifndef MERAPI_BASE_PROOF_KNOWLEDGE_H
#define MERAPI_BASE_PROOF_KNOWLEDGE_H

#include "base/proof/form.h"

enum {
    MAX_CONSTRAINTS = 96,
    MAX_NARROWINGS = 1024,
    MAX_QUOTIENTS = 32
};

typedef struct Interval {
    Wide low;
    Wide high;
} Interval;

typedef struct Narrowing {
    StepId symbol;
    Interval before;
} Narrowing;

/* symbol is the dividend divided by the divisor, rounded down. */
typedef struct Quotient {
    Form dividend;
    int64_t divisor;
    StepId symbol;
} Quotient;

/* How much is known; going back to one forgets what has been assumed since. */
typedef struct Mark {
    uint32_t constraints;
    uint32_t narrowings;
    uint32_t quotients;
} Mark;

typedef struct Knowledge {
    Interval *intervals; /* by symbol, each within 64 bits */
    Mark mark;
    Form constraints[MAX_CONSTRAINTS];
    Narrowing narrowings[MAX_NARROWINGS];
    Quotient quotients[MAX_QUOTIENTS];
    uint32_t effort_left; /* once it is spent, bounds come from the intervals alone */
} Knowledge;

void knowledge_return_to(Knowledge *k, Mark mark);

/* From the intervals alone, which is quick. */
Interval rough_bounds(const Knowledge *k, const Form *form);
Interval bounds(Knowledge *k, const Form *form);
/* Of a form that is known to lie within limits. */
Interval bounds_within(Knowledge *k, const Form *form, Interval limits);

/* Whether greater - lesser >= gap is certain. */
bool is_known(Knowledge *k, const Form *greater, const Form *lesser, int64_t gap);

/* Adds that to what is known. False if it is impossible; the caller must then go back to a mark. */
bool assume(Knowledge *k, const Form *greater, const Form *lesser, int64_t gap);
bool assume_within(Knowledge *k, const Form *form, Interval interval);

#endif
