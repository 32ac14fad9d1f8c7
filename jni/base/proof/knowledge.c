#include "base/proof/knowledge.h"

enum {
    EFFORT_FOR_ONE_BOUND = 400,
    SPREADING_ROUNDS = 3
};

static const Form ZERO = {0};

void knowledge_return_to(Knowledge *k, Mark mark)
{
    while (k->mark.narrowings > mark.narrowings) {
        const Narrowing *undone = &k->narrowings[--k->mark.narrowings];
        k->intervals[undone->symbol] = undone->before;
    }
    k->mark = mark;
}

static Wide highest_term(const Knowledge *k, const Form *form, uint32_t term)
{
    const Interval *interval = &k->intervals[form->symbols[term]];
    return form->factors[term] * (form->factors[term] > 0 ? interval->high : interval->low);
}

Interval rough_bounds(const Knowledge *k, const Form *form)
{
    Interval sum = {form->constant, form->constant};
    for (uint32_t i = 0; i < form->count; i++) {
        const Interval *interval = &k->intervals[form->symbols[i]];
        sum.low += form->factors[i] * (form->factors[i] > 0 ? interval->low : interval->high);
        sum.high += highest_term(k, form, i);
    }
    return sum;
}

static int64_t common_divisor(int64_t a, int64_t b)
{
    while (b != 0) {
        int64_t rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

/* Removes the newest symbol, by its interval and by each constraint in which it is the newest too. */
static Wide eliminate(const Knowledge *k, const Form *form, uint32_t *effort)
{
    if (form->count == 0 || *effort == 0 || k->mark.constraints == 0)
        return rough_bounds(k, form).high;
    --*effort;
    Form rest = *form;
    uint32_t last = --rest.count;
    Wide best = highest_term(k, form, last) + eliminate(k, &rest, effort);
    for (uint32_t i = k->mark.constraints; i-- > 0;) {
        const Form *constraint = &k->constraints[i];
        int64_t ours = form->factors[last];
        int64_t theirs = constraint->factors[constraint->count - 1];
        if (constraint->symbols[constraint->count - 1] != form->symbols[last] || (ours > 0) == (theirs > 0))
            continue;
        ours = (int64_t)wide_abs(ours);
        theirs = (int64_t)wide_abs(theirs);
        int64_t common = common_divisor(ours, theirs);
        if (form_combine(&rest, theirs / common, form, ours / common, constraint, 0))
            best = wide_min(best, floor_divide(eliminate(k, &rest, effort), theirs / common));
    }
    return best;
}

static Wide highest(Knowledge *k, const Form *form)
{
    uint32_t allowed = (uint32_t)wide_min(k->effort_left, EFFORT_FOR_ONE_BOUND);
    uint32_t left = allowed;
    Wide bound = eliminate(k, form, &left);
    k->effort_left -= allowed - left;
    return bound;
}

static Wide lowest(Knowledge *k, const Form *form)
{
    Form negated = *form;
    negated.constant = 0;
    for (uint32_t i = 0; i < form->count; i++)
        negated.factors[i] = -form->factors[i];
    return form->constant - highest(k, &negated);
}

Interval bounds(Knowledge *k, const Form *form)
{
    return (Interval){lowest(k, form), highest(k, form)};
}

Interval bounds_within(Knowledge *k, const Form *form, Interval limits)
{
    Interval found = bounds(k, form);
    return (Interval){wide_min(wide_max(found.low, limits.low), limits.high),
                      wide_max(wide_min(found.high, limits.high), limits.low)};
}

bool is_known(Knowledge *k, const Form *greater, const Form *lesser, int64_t gap)
{
    Form surplus;
    if (!form_combine(&surplus, 1, greater, -1, lesser, -gap))
        return rough_bounds(k, greater).low - rough_bounds(k, lesser).high >= gap;
    return rough_bounds(k, &surplus).low >= 0 || lowest(k, &surplus) >= 0;
}

/* No term can be further below its highest than the whole form is above 0. */
static bool narrow_by(Knowledge *k, const Form *constraint)
{
    Wide slack = rough_bounds(k, constraint).high;
    for (uint32_t i = 0; slack >= 0 && i < constraint->count && k->mark.narrowings < MAX_NARROWINGS; i++) {
        Interval *interval = &k->intervals[constraint->symbols[i]];
        Wide factor = wide_abs(constraint->factors[i]);
        if ((interval->high - interval->low) * factor <= slack)
            continue;
        k->narrowings[k->mark.narrowings++] = (Narrowing){constraint->symbols[i], *interval};
        if (constraint->factors[i] > 0)
            interval->low = interval->high - floor_divide(slack, factor);
        else
            interval->high = interval->low + floor_divide(slack, factor);
    }
    return slack >= 0;
}

static bool spread(Knowledge *k, const Form *newest)
{
    uint32_t seen = k->mark.narrowings;
    bool possible = narrow_by(k, newest);
    for (int round = 0; possible && round < SPREADING_ROUNDS && seen != k->mark.narrowings; round++) {
        seen = k->mark.narrowings;
        for (uint32_t i = k->mark.constraints; possible && i-- > 0;)
            possible = narrow_by(k, &k->constraints[i]);
    }
    return possible;
}

bool assume(Knowledge *k, const Form *greater, const Form *lesser, int64_t gap)
{
    Form surplus;
    if (!form_combine(&surplus, 1, greater, -1, lesser, -gap))
        return true;
    Interval rough = rough_bounds(k, &surplus);
    if (rough.low >= 0)
        return true;
    if (rough.high < 0 || highest(k, &surplus) < 0)
        return false;
    if (surplus.count > 1 && k->mark.constraints < MAX_CONSTRAINTS)
        k->constraints[k->mark.constraints++] = surplus;
    return spread(k, &surplus);
}

bool assume_within(Knowledge *k, const Form *form, Interval interval)
{
    if (interval.low > INT64_MIN && !assume(k, form, &ZERO, (int64_t)interval.low))
        return false;
    Form high = form_constant((int64_t)interval.high);
    return assume(k, &high, form, 0);
}
