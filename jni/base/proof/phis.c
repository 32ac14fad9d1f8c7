/* Values that come along several edges. At the start of a loop a trend is assumed, and each edge back must
 * bear it out; that makes a proof by induction. */
#include "base/proof/prover.h"

static Trend trend_of(const Prover *p, StepId phi)
{
    static const Trend tried[][4] = {[TREND_STRIDES] = {TREND_STRIDES, TREND_RISES, TREND_FALLS, TREND_NONE},
                                     [TREND_RISES] = {TREND_RISES, TREND_FALLS, TREND_NONE, TREND_NONE},
                                     [TREND_FALLS] = {TREND_FALLS, TREND_RISES, TREND_NONE, TREND_NONE},
                                     [TREND_NONE] = {TREND_NONE, TREND_NONE, TREND_NONE, TREND_NONE}};
    return tried[p->outline->steps[phi].number][p->doubts[phi] < 3 ? p->doubts[phi] : 3];
}

static int64_t stride_of(const Prover *p, StepId phi)
{
    return form_of(p, p->outline->steps[phi].operands[0])->constant;
}

void flow_into(Prover *p, StepId phi, StepId value)
{
    Value *target = &p->values[phi];
    Interval range = bounds_within(p->known, form_of(p, value), range_of_type(&p->outline->steps[phi]));
    if (target->has_inflow) {
        target->forms_differ |= !form_equals(&target->form, form_of(p, value));
        range =
            (Interval){wide_min(range.low, target->inflow.low), wide_max(range.high, target->inflow.high)};
    } else {
        target->form = *form_of(p, value);
    }
    target->has_inflow = true;
    target->inflow = range;
}

static bool define_counter(Prover *p, StepId phi, Form start, StepId trip)
{
    Interval type = range_of_type(&p->outline->steps[phi]);
    Interval first = p->values[phi].inflow;
    bool has_start = !p->values[phi].forms_differ;
    const Form *counter = form_of(p, phi);
    Form moved;
    switch (trend_of(p, phi)) {
    case TREND_STRIDES:
        if (!form_combine(&moved, 1, &start, stride_of(p, phi), form_of(p, trip), 0))
            return define_between(p, phi, type);
        define(p, phi, moved);
        return assume_within(p->known, counter, type);
    case TREND_RISES:
        return define_between(p, phi, (Interval){first.low, type.high}) &&
               (!has_start || assume(p->known, counter, &start, 0));
    case TREND_FALLS:
        return define_between(p, phi, (Interval){type.low, first.high}) &&
               (!has_start || assume(p->known, &start, counter, 0));
    default:
        return define_between(p, phi, type);
    }
}

bool define_phi(Prover *p, StepId phi, const StepId *trip)
{
    Value *value = &p->values[phi];
    if (!value->has_inflow || value->inflow.low > value->inflow.high)
        return false;
    /* What was known on the edges is forgotten by now, so the range is said again. */
    bool possible = value->forms_differ ? define_between(p, phi, value->inflow)
                                        : assume_within(p->known, &value->form, value->inflow);
    value->is_defined = true;
    return possible && (!trip || define_counter(p, phi, value->form, *trip));
}

bool follows_trend(Prover *p, StepId phi, StepId next)
{
    const Form *before = form_of(p, phi), *after = form_of(p, next);
    Form moved;
    switch (trend_of(p, phi)) {
    case TREND_STRIDES:
        return form_combine(&moved, 1, after, -1, before, 0) && moved.count == 0 &&
               moved.constant == stride_of(p, phi);
    case TREND_RISES:
        return is_known(p->known, after, before, 0);
    case TREND_FALLS:
        return is_known(p->known, before, after, 0);
    default:
        return true;
    }
}
