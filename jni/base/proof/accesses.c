/* Footprints: the hull of what may be touched, and the longest run of elements that is certainly written. */
#include "base/proof/prover.h"

static DeedSet add_deed(Prover *p, Deed deed)
{
    for (uint32_t i = 0; deed.is_write && i < p->deed_count; i++) {
        const Deed *known = &p->deeds[i];
        if (known->is_write && known->argument == deed.argument && known->loop == deed.loop &&
            form_equals(&known->index, &deed.index))
            return (DeedSet)1 << i;
    }
    if (p->deed_count == MAX_DEEDS)
        return 0;
    p->deeds[p->deed_count] = deed;
    return (DeedSet)1 << p->deed_count++;
}

/* The loop, among this one and those around it, whose trips the symbol counts; or 0. */
static uint32_t loop_counted_by(const Prover *p, StepId symbol, uint32_t loop)
{
    while (loop != 0 && p->outline->loops[loop].trip != symbol)
        loop = p->outline->loops[loop].parent;
    return loop;
}

/* Ids and trips take every value of their ranges in every combination, as other symbols need not. */
static bool is_regular(const Prover *p, const Form *index, uint32_t loop)
{
    for (uint32_t i = 0; i < index->count; i++) {
        StepKind kind = p->outline->steps[index->symbols[i]].kind;
        if (kind != STEP_POSITION && kind != STEP_LOCAL_ID && !loop_counted_by(p, index->symbols[i], loop))
            return false;
    }
    return true;
}

void note_access(Prover *p, const Step *step, uint32_t loop, DeedSet *done)
{
    const Form *index = form_of(p, step->operands[0]);
    Interval range = bounds(p->known, index);
    Wide start = wide_max(range.low, 0);
    Wide end = wide_min(range.high + 1, form_of(p, step->operands[1])->constant);
    if (start >= end)
        return;
    Footprint *footprint = &p->proof->footprints[step->number];
    Span *span = step->kind == STEP_READ ? &footprint->read : &footprint->written;
    *span = (Span){(uint32_t)(span->end == 0 ? start : wide_min(start, span->start)),
                   (uint32_t)wide_max(end, span->end)};
    if (step->kind == STEP_WRITE && is_regular(p, index, loop))
        *done |= add_deed(p, (Deed){true, (uint32_t)step->number, loop, *index});
}

DeedSet note_loop_entry(Prover *p, uint32_t loop)
{
    return add_deed(p, (Deed){.loop = loop});
}

static bool is_certain(const Prover *p, uint32_t deed)
{
    DeedSet needed = (DeedSet)1 << deed;
    for (uint32_t loop = p->deeds[deed].loop; loop != 0; loop = p->outline->loops[loop].parent) {
        const LoopState *state = &p->loops[loop];
        if (!(state->done_by_each_trip & needed) || state->fewest_trips < 1 ||
            state->fewest_trips > INT64_MAX)
            return false;
        needed = state->entry;
    }
    return p->done_by_each_item & needed;
}

/* How many certain writes differ from this one only in going to the elements that follow. */
static Wide run_length(const Prover *p, const Deed *first, DeedSet certain)
{
    Wide length = 1;
    for (uint32_t i = 0; i < p->deed_count; i++) {
        const Deed *other = &p->deeds[i];
        if ((certain >> i & 1) && other->argument == first->argument && other->loop == first->loop &&
            form_has_same_terms(&other->index, &first->index) &&
            other->index.constant == first->index.constant + length) {
            length++;
            i = UINT32_MAX; /* the next may be an earlier one */
        }
    }
    return length;
}

/* A term extends a run without a gap if its factor is no more than the run's length. */
static Interval covered_by(const Prover *p, const Deed *write, DeedSet certain)
{
    Form left = write->index;
    Wide start = left.constant, length = run_length(p, write, certain);
    while (left.count > 0) {
        uint32_t finest = 0;
        for (uint32_t i = 1; i < left.count; i++)
            finest = wide_abs(left.factors[i]) < wide_abs(left.factors[finest]) ? i : finest;
        Wide factor = left.factors[finest];
        uint32_t loop = loop_counted_by(p, left.symbols[finest], write->loop);
        Interval values =
            loop ? (Interval){0, p->loops[loop].fewest_trips - 1} : p->known->intervals[left.symbols[finest]];
        if (wide_abs(factor) > length)
            values.high = values.low;
        start += factor * (factor > 0 ? values.low : values.high);
        length += wide_abs(factor) * (values.high - values.low);
        left.count--;
        left.symbols[finest] = left.symbols[left.count];
        left.factors[finest] = left.factors[left.count];
    }
    return (Interval){start, start + length};
}

/* All that was assumed must have been forgotten, so that the ids have their whole ranges. */
void find_overwritten(const Prover *p)
{
    if (p->proof->can_fail || !p->some_item_returns)
        return;
    DeedSet certain = 0;
    for (uint32_t i = 0; i < p->deed_count; i++)
        certain |= (DeedSet)(p->deeds[i].is_write && is_certain(p, i)) << i;
    for (uint32_t i = 0; i < p->deed_count; i++) {
        Footprint *footprint = &p->proof->footprints[p->deeds[i].argument];
        if (!(certain >> i & 1) || footprint->read.end != 0)
            continue;
        Interval covered = covered_by(p, &p->deeds[i], certain);
        Span *best = &footprint->overwritten;
        if (covered.low >= footprint->written.start && covered.high <= footprint->written.end &&
            covered.high - covered.low > best->end - best->start)
            *best = (Span){(uint32_t)covered.low, (uint32_t)covered.high};
    }
}
