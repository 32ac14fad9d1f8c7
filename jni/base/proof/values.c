/* The value of each kind of step. */
#include "base/proof/prover.h"

static const Form ZERO = {0};
static const int64_t LARGEST_DIVISOR = (int64_t)1 << 32;

Interval range_of_type(const Step *step)
{
    return step->is_long ? (Interval){INT64_MIN, INT64_MAX} : (Interval){INT32_MIN, INT32_MAX};
}

static bool is_inside(Interval inner, Interval outer)
{
    return inner.low >= outer.low && inner.high <= outer.high;
}

const Form *form_of(const Prover *p, StepId value)
{
    return &p->values[value].form;
}

void define(Prover *p, StepId id, Form form)
{
    p->values[id].form = form;
    p->values[id].is_defined = true;
}

/* An interval that leaves the type means that the value may have wrapped round. */
bool define_between(Prover *p, StepId id, Interval interval)
{
    if (interval.low > interval.high)
        return false;
    Interval type = range_of_type(&p->outline->steps[id]);
    p->known->intervals[id] = is_inside(interval, type) ? interval : type;
    bool is_one_number = p->known->intervals[id].low == p->known->intervals[id].high;
    define(p, id, is_one_number ? form_constant((int64_t)interval.low) : form_symbol(id));
    return true;
}

void judge(const Prover *p, const Step *step, bool holds)
{
    uint8_t verdict = holds ? VERDICT_PROVED : VERDICT_OPEN;
    if (step->fact != 0 && p->proof->verdicts && p->proof->verdicts[step->fact] < verdict)
        p->proof->verdicts[step->fact] = verdict;
}

static Interval bounds_of(const Prover *p, StepId value)
{
    return bounds_within(p->known, form_of(p, value), range_of_type(&p->outline->steps[value]));
}

static bool fits(const Prover *p, const Form *form, Interval range)
{
    return is_inside(rough_bounds(p->known, form), range) || is_inside(bounds(p->known, form), range);
}

static bool define_inexact(Prover *p, StepId id, Interval unwrapped)
{
    const Step *step = &p->outline->steps[id];
    judge(p, step, is_inside(unwrapped, range_of_type(step)));
    return define_between(p, id, unwrapped);
}

static bool define_exact_if_it_fits(Prover *p, StepId id, const Form *form)
{
    const Step *step = &p->outline->steps[id];
    if (!fits(p, form, range_of_type(step)))
        return false;
    judge(p, step, true);
    define(p, id, *form);
    return true;
}

static Interval product_of(Interval a, Interval b)
{
    Wide first = a.low * b.low, second = a.low * b.high, third = a.high * b.low, fourth = a.high * b.high;
    return (Interval){wide_min(wide_min(first, second), wide_min(third, fourth)),
                      wide_max(wide_max(first, second), wide_max(third, fourth))};
}

static bool add(Prover *p, StepId id, StepId left, int64_t sign, StepId right)
{
    Form sum;
    if (form_combine(&sum, 1, form_of(p, left), sign, form_of(p, right), 0) &&
        define_exact_if_it_fits(p, id, &sum))
        return true;
    Interval a = bounds_of(p, left);
    Interval b = product_of(bounds_of(p, right), (Interval){sign, sign});
    return define_inexact(p, id, (Interval){a.low + b.low, a.high + b.high});
}

static bool scale(Prover *p, StepId id, StepId value, Interval factor)
{
    Form product;
    if (factor.low == factor.high && factor.high <= INT64_MAX &&
        form_combine(&product, (int64_t)factor.low, form_of(p, value), 0, &ZERO, 0) &&
        define_exact_if_it_fits(p, id, &product))
        return true;
    return define_inexact(p, id, product_of(bounds_of(p, value), factor));
}

static Interval shift_counts(const Prover *p, const Step *step)
{
    Wide most = step->is_long ? 63 : 31;
    Interval counts = bounds_of(p, step->operands[1]);
    if (counts.low == counts.high)
        return (Interval){counts.low & most, counts.low & most};
    return counts.low < counts.high && is_inside(counts, (Interval){0, most}) ? counts : (Interval){0, most};
}

/* Terms that the divisor divides need no symbol, if the others stay between two of its multiples. */
static bool divide_terms(const Prover *p, const Form *dividend, int64_t divisor, Form *quotient)
{
    Form rest = form_constant(dividend->constant);
    *quotient = ZERO;
    for (uint32_t i = 0; i < dividend->count; i++) {
        bool divides = dividend->factors[i] % divisor == 0;
        Form *part = divides ? quotient : &rest;
        part->symbols[part->count] = dividend->symbols[i];
        part->factors[part->count++] = dividend->factors[i] / (divides ? divisor : 1);
    }
    Interval range = bounds(p->known, &rest);
    Wide lowest = floor_divide(range.low, divisor);
    quotient->constant = (int64_t)lowest;
    return lowest == floor_divide(range.high, divisor) && lowest == quotient->constant;
}

/* Rounds down. The step's own symbol stands for the quotient, unless an earlier one does already. */
static bool find_quotient(Prover *p, StepId id, StepId value, int64_t divisor, Form *quotient)
{
    Knowledge *k = p->known;
    const Form *dividend = form_of(p, value);
    for (uint32_t i = 0; i < k->mark.quotients; i++) {
        if (k->quotients[i].divisor == divisor && form_equals(&k->quotients[i].dividend, dividend)) {
            *quotient = form_symbol(k->quotients[i].symbol);
            return true;
        }
    }
    if (divide_terms(p, dividend, divisor, quotient))
        return true;
    Interval range = bounds_of(p, value);
    if (range.low > range.high)
        return false;
    k->intervals[id] = (Interval){floor_divide(range.low, divisor), floor_divide(range.high, divisor)};
    *quotient = form_symbol(id);
    if (k->mark.quotients < MAX_QUOTIENTS)
        k->quotients[k->mark.quotients++] = (Quotient){*dividend, divisor, id};
    Form remainder;
    return !form_combine(&remainder, 1, dividend, -divisor, quotient, 0) ||
           assume_within(k, &remainder, (Interval){0, divisor - 1});
}

/* Defines of_dividend * value + of_quotient * floor(value / divisor). */
static bool define_by_quotient(Prover *p, StepId id, StepId value, int64_t divisor, int64_t of_dividend,
                               int64_t of_quotient)
{
    Mark before = p->known->mark;
    Form quotient, result;
    if (!find_quotient(p, id, value, divisor, &quotient))
        return false;
    if (form_combine(&result, of_dividend, form_of(p, value), of_quotient, &quotient, 0)) {
        define(p, id, result);
        return true;
    }
    knowledge_return_to(p->known, before); /* the symbol is about to mean something else */
    return define_between(p, id,
                          of_dividend ? (Interval){0, divisor - 1} : range_of_type(&p->outline->steps[id]));
}

static bool divide(Prover *p, StepId id, const Step *step)
{
    Interval a = bounds_of(p, step->operands[0]);
    Interval b = bounds_of(p, step->operands[1]);
    bool is_plain = a.low >= 0 && b.low > 0 && b.low <= b.high;
    bool divides = step->kind == STEP_DIVIDE;
    judge(p, step, is_plain);
    if (is_plain && b.low == b.high && b.low <= LARGEST_DIVISOR)
        return define_by_quotient(p, id, step->operands[0], (int64_t)b.low, !divides,
                                  divides ? 1 : -(int64_t)b.low);
    if (!divides) {
        Wide most = wide_max(wide_max(wide_abs(b.low), wide_abs(b.high)) - 1, 0);
        return define_between(
            p, id, (Interval){wide_max(wide_min(a.low, 0), -most), wide_min(wide_max(a.high, 0), most)});
    }
    if (b.low > 0 && b.low <= b.high)
        return define_between(
            p, id, (Interval){a.low / (a.low < 0 ? b.low : b.high), a.high / (a.high < 0 ? b.high : b.low)});
    Wide most = wide_max(wide_abs(a.low), wide_abs(a.high));
    return define_between(p, id, (Interval){a.low >= 0 && b.low >= 0 ? 0 : -most, most});
}

static bool shift_right(Prover *p, StepId id, const Step *step)
{
    Interval a = bounds_of(p, step->operands[0]);
    Interval counts = shift_counts(p, step);
    Wide least = (Wide)1 << counts.low, most = (Wide)1 << counts.high;
    if (step->kind == STEP_SHIFT_RIGHT_UNSIGNED && a.low < 0)
        return define_between(p, id, (Interval){0, (2 * range_of_type(step).high + 1) / least});
    if (least == most && least <= LARGEST_DIVISOR)
        return define_by_quotient(p, id, step->operands[0], (int64_t)least, 0, 1);
    return define_between(p, id,
                          (Interval){floor_divide(a.low, a.low < 0 ? least : most),
                                     floor_divide(a.high, a.high < 0 ? most : least)});
}

static bool is_power_of_two(Wide number)
{
    return number > 0 && number <= LARGEST_DIVISOR && (number & (number - 1)) == 0;
}

static bool mask(Prover *p, StepId id, StepId value, StepId bits)
{
    Interval a = bounds_of(p, value);
    Interval b = bounds_of(p, bits);
    Interval type = range_of_type(&p->outline->steps[id]);
    bool is_shapeless = a.low == type.low && a.high == type.high;
    if (b.low == b.high && is_power_of_two(b.low + 1) && !is_shapeless)
        return define_by_quotient(p, id, value, (int64_t)b.low + 1, 1, -(int64_t)b.low - 1);
    if (b.low == b.high && is_power_of_two(-b.low))
        return define_by_quotient(p, id, value, (int64_t)-b.low, 0, (int64_t)-b.low);
    if (a.low < 0 && b.low < 0)
        return define_between(p, id, type);
    Wide most = wide_min(a.low < 0 ? type.high : a.high, b.low < 0 ? type.high : b.high);
    return define_between(p, id, (Interval){0, most}) &&
           (a.low < 0 || assume(p->known, form_of(p, value), form_of(p, id), 0)) &&
           (b.low < 0 || assume(p->known, form_of(p, bits), form_of(p, id), 0));
}

static Wide power_of_two_above(Wide number)
{
    Wide power = 1;
    while (power <= number)
        power *= 2;
    return power;
}

static bool is_multiple(const Form *form, Wide divisor)
{
    bool divides = form->constant % divisor == 0;
    for (uint32_t i = 0; divides && i < form->count; i++)
        divides = form->factors[i] % divisor == 0;
    return divides;
}

/* OR and XOR. Where the operands have no bit in common, either is their sum. */
static bool join_bits(Prover *p, StepId id, StepId left, StepId right)
{
    Interval a = bounds_of(p, left);
    Interval b = bounds_of(p, right);
    if ((a.low >= 0 && is_multiple(form_of(p, right), power_of_two_above(a.high))) ||
        (b.low >= 0 && is_multiple(form_of(p, left), power_of_two_above(b.high))))
        return add(p, id, left, 1, right);
    if (a.low < 0 || b.low < 0)
        return define_between(p, id, range_of_type(&p->outline->steps[id]));
    Wide all_bits = power_of_two_above(wide_max(a.high, b.high)) - 1;
    return define_between(p, id, (Interval){0, wide_min(all_bits, a.high + b.high)});
}

static bool choose_extreme(Prover *p, StepId id, const Step *step)
{
    Knowledge *k = p->known;
    bool lowest = step->kind == STEP_MIN;
    const Form *left = form_of(p, step->operands[0]), *right = form_of(p, step->operands[1]);
    bool left_is_greater = is_known(k, left, right, 0);
    if (left_is_greater || is_known(k, right, left, 0)) {
        define(p, id, left_is_greater == lowest ? *right : *left);
        return true;
    }
    Interval a = bounds_of(p, step->operands[0]);
    Interval b = bounds_of(p, step->operands[1]);
    const Form *result = form_of(p, id);
    if (lowest)
        return define_between(p, id, (Interval){wide_min(a.low, b.low), wide_min(a.high, b.high)}) &&
               assume(k, left, result, 0) && assume(k, right, result, 0);
    return define_between(p, id, (Interval){wide_max(a.low, b.low), wide_max(a.high, b.high)}) &&
           assume(k, result, left, 0) && assume(k, result, right, 0);
}

static bool take_absolute(Prover *p, StepId id, StepId value)
{
    Interval a = bounds_of(p, value);
    if (a.low >= 0 || a.high <= 0)
        return scale(p, id, value, a.low >= 0 ? (Interval){1, 1} : (Interval){-1, -1});
    return define_between(p, id, (Interval){0, wide_max(-a.low, a.high)});
}

static bool wrap(Prover *p, StepId id, const Step *step)
{
    Interval range = {form_of(p, step->operands[1])->constant, form_of(p, step->operands[2])->constant};
    if (!fits(p, form_of(p, step->operands[0]), range))
        return define_between(p, id, range);
    define(p, id, *form_of(p, step->operands[0]));
    return true;
}

static bool select_value(Prover *p, StepId id, const Step *step)
{
    for (int truth = 0; truth < 2; truth++) {
        Mark before = p->known->mark;
        if (assume_condition(p, (Condition){step->operands[0], truth}))
            flow_into(p, id, step->operands[2 - truth]);
        knowledge_return_to(p->known, before);
    }
    return define_phi(p, id, NULL);
}

static bool define_position(Prover *p, StepId id, const Step *step)
{
    int64_t unit = p->outline->has_groups ? form_of(p, step->operands[0])->constant : 1;
    return define_between(
        p, id, (Interval){p->box->start[step->number] / unit, (p->box->end[step->number] - 1) / unit});
}

static bool evaluate_operation(Prover *p, StepId id, const Step *step)
{
    StepId left = step->operands[0], right = step->operands[1];
    bool left_is_constant = form_of(p, left)->count == 0;
    switch (step->kind) {
    case STEP_ADD:
    case STEP_SUBTRACT:
        return add(p, id, left, step->kind == STEP_ADD ? 1 : -1, right);
    case STEP_MULTIPLY:
        return scale(p, id, left_is_constant ? right : left, bounds_of(p, left_is_constant ? left : right));
    case STEP_SHIFT_LEFT: {
        Interval counts = shift_counts(p, step);
        return scale(p, id, left, (Interval){(Wide)1 << counts.low, (Wide)1 << counts.high});
    }
    case STEP_DIVIDE:
    case STEP_REMAINDER:
        return divide(p, id, step);
    case STEP_SHIFT_RIGHT:
    case STEP_SHIFT_RIGHT_UNSIGNED:
        return shift_right(p, id, step);
    case STEP_AND:
        return mask(p, id, left_is_constant ? right : left, left_is_constant ? left : right);
    case STEP_OR:
    case STEP_XOR:
        return join_bits(p, id, left, right);
    case STEP_MIN:
    case STEP_MAX:
        return choose_extreme(p, id, step);
    case STEP_ABS:
        return take_absolute(p, id, left);
    case STEP_WRAP:
        return wrap(p, id, step);
    case STEP_SELECT:
        return select_value(p, id, step);
    default: /* a comparison, which is looked into when it is assumed */
        return define_between(p, id, (Interval){0, 1});
    }
}

bool evaluate(Prover *p, StepId id)
{
    const Step *step = &p->outline->steps[id];
    int64_t constants[3];
    for (int i = 0; i < 3; i++)
        constants[i] = form_of(p, step->operands[i])->constant;
    switch (step->kind) {
    case STEP_NUMBER:
    case STEP_GIVEN:
        define(p, id, form_constant(step->kind == STEP_GIVEN ? p->givens[step->number] : step->number));
        return true;
    case STEP_BETWEEN:
        return define_between(p, id, (Interval){constants[0], constants[1]});
    case STEP_POSITION:
        return define_position(p, id, step);
    case STEP_LOCAL_ID:
        return define_between(p, id, (Interval){0, constants[0] - 1});
    case STEP_TRIP: /* no kernel goes round 2 to the 63rd times */
        return define_between(p, id, (Interval){0, INT64_MAX});
    default:
        if (!step->is_uniform)
            return evaluate_operation(p, id, step);
        define(p, id, form_constant(compute_constant(step, constants)));
        return true;
    }
}
