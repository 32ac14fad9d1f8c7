/* What follows from a value being true or false. */
#include "base/proof/prover.h"

enum {
    MAX_NESTING = 8
};

static const Form ZERO = {0};

static bool assume_nested(Prover *p, Condition condition, int depth);

/* An inequation says something only at an end of the difference's range. */
static bool assume_equality(Knowledge *k, const Form *left, const Form *right, bool truth)
{
    if (truth)
        return assume(k, left, right, 0) && assume(k, right, left, 0);
    if (is_known(k, left, right, 0))
        return assume(k, left, right, 1);
    return !is_known(k, right, left, 0) || assume(k, right, left, 1);
}

static bool assume_below(Knowledge *k, const Form *index, const Form *limit, bool truth)
{
    if (!is_known(k, limit, &ZERO, 0))
        return true;
    if (truth)
        return assume(k, index, &ZERO, 0) && assume(k, limit, index, 1);
    if (is_known(k, index, &ZERO, 0))
        return assume(k, index, limit, 0);
    return !is_known(k, limit, index, 1) || assume(k, &ZERO, index, 1);
}

static bool is_flag(const Prover *p, StepId value)
{
    Interval range = rough_bounds(p->known, form_of(p, value));
    return range.low >= 0 && range.high <= 1;
}

static bool assume_of_operands(Prover *p, const Step *step, bool truth, int depth)
{
    Knowledge *k = p->known;
    StepId first = step->operands[0], second = step->operands[1];
    const Form *left = form_of(p, first), *right = form_of(p, second);
    switch (step->kind) {
    case STEP_EQUAL:
        if (form_equals(right, &ZERO))
            return assume_nested(p, (Condition){first, !truth}, depth);
        return assume_equality(k, left, right, truth);
    case STEP_LESS:
        return truth ? assume(k, right, left, 1) : assume(k, left, right, 0);
    case STEP_BELOW:
        return assume_below(k, left, right, truth);
    case STEP_AND:
    case STEP_OR:
        if (truth != (step->kind == STEP_AND) || !is_flag(p, first) || !is_flag(p, second))
            return true;
        return assume_nested(p, (Condition){first, truth}, depth) &&
               assume_nested(p, (Condition){second, truth}, depth);
    default:
        return true;
    }
}

static bool assume_nested(Prover *p, Condition condition, int depth)
{
    const Step *step = &p->outline->steps[condition.value];
    if (!p->values[condition.value].is_defined)
        return true;
    if (!assume_equality(p->known, form_of(p, condition.value), &ZERO, !condition.truth))
        return false;
    return step->is_uniform || depth == MAX_NESTING ||
           assume_of_operands(p, step, condition.truth, depth + 1);
}

bool assume_condition(Prover *p, Condition condition)
{
    return assume_nested(p, condition, 0);
}

bool may_hold(Prover *p, Condition condition)
{
    Mark before = p->known->mark;
    bool possible = assume_condition(p, condition);
    knowledge_return_to(p->known, before);
    return possible;
}
