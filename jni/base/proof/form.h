/* Linear forms over the integers: a constant plus multiples of symbols. Nothing here wraps round. */
#ifndef MERAPI_BASE_PROOF_FORM_H
#define MERAPI_BASE_PROOF_FORM_H

#include "base/outline.h"

/* Holds any sum of a form's terms, since a factor has at most 40 bits and a symbol 64. */
__extension__ typedef __int128 Wide __attribute__((aligned(8))); /* as in an arena */

enum {
    FORM_MAX_TERMS = 8
};

typedef struct Form {
    int64_t constant;
    uint32_t count;
    StepId symbols[FORM_MAX_TERMS];  /* rising; a symbol is the value of that step */
    int64_t factors[FORM_MAX_TERMS]; /* never 0 */
} Form;

Form form_constant(int64_t constant);
Form form_symbol(StepId symbol);

/* a * first + b * second + constant. False, leaving sum alone, if that does not fit a Form. */
bool form_combine(Form *sum, int64_t a, const Form *first, int64_t b, const Form *second, int64_t constant);

bool form_has_same_terms(const Form *a, const Form *b);
bool form_equals(const Form *a, const Form *b);

/* The divisor is positive. */
Wide floor_divide(Wide dividend, Wide divisor);

static inline Wide wide_min(Wide a, Wide b)
{
    return a < b ? a : b;
}

static inline Wide wide_max(Wide a, Wide b)
{
    return a > b ? a : b;
}

static inline Wide wide_abs(Wide a)
{
    return a < 0 ? -a : a;
}

#endif
