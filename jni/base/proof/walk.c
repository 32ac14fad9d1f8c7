/* Visits each block once, knowing what its dominators know. A trend that fails starts the walk again. */
#include "base/proof/prover.h"

#include <string.h>

enum {
    EFFORT_FOR_ONE_WALK = 200 * 1000,
    MAX_WALKS = 24, /* after these, no trend is assumed */
    ALL_DOUBTS = 3,
    POSITIONS = 3
};

Prover *prover_new(const Outline *outline, uint32_t argument_count)
{
    Arena arena = {0};
    Prover *p = ARENA_ARRAY(&arena, Prover, 1);
    Knowledge *known = ARENA_ARRAY(&arena, Knowledge, 1);
    if (p && known) {
        p->outline = outline;
        p->argument_count = argument_count;
        p->known = known;
        known->intervals = ARENA_ARRAY(&arena, Interval, outline->step_count);
        p->values = ARENA_ARRAY(&arena, Value, outline->step_count);
        p->doubts = ARENA_ARRAY(&arena, uint8_t, outline->step_count);
        p->blocks = ARENA_ARRAY(&arena, BlockState, outline->block_count);
        p->loops = ARENA_ARRAY(&arena, LoopState, outline->loop_count);
        p->marks = ARENA_ARRAY(&arena, Mark, outline->block_count + 1);
        p->arena = arena;
        if (known->intervals && p->values && p->doubts && p->blocks && p->loops && p->marks)
            return p;
    }
    arena_free(&arena);
    return NULL;
}

void prover_free(Prover *prover)
{
    if (!prover)
        return;
    Arena arena = prover->arena; /* a copy, since the Prover lives inside it */
    arena_free(&arena);
}

static void note_activity(const Prover *p)
{
    for (StepId id = 0, found = 0; !p->outline->has_groups && found < POSITIONS; id++) {
        const Step *step = &p->outline->steps[id];
        if (step->kind != STEP_POSITION)
            continue;
        found++;
        int32_t *end = &p->proof->active_end[step->number];
        *end = (int32_t)wide_max(*end, p->known->intervals[id].high + 1);
    }
}

static void note_failure(const Prover *p)
{
    p->proof->can_fail = true;
    note_activity(p);
}

static bool take_step(Prover *p, const OutlineBlock *block, StepId id, DeedSet *done)
{
    const Step *step = &p->outline->steps[id];
    switch (step->kind) {
    case STEP_PHI:
        return define_phi(p, id, block->starts_loop ? &p->outline->loops[block->loop].trip : NULL);
    case STEP_CHECK: {
        bool may_fail = may_hold(p, (Condition){step->operands[0], false});
        judge(p, step, !may_fail);
        if (may_fail)
            note_failure(p);
        return true;
    }
    case STEP_READ:
    case STEP_WRITE:
        note_access(p, step, block->loop, done);
        return true;
    default:
        return step->is_uniform || evaluate(p, id);
    }
}

static bool assume_edge(Prover *p, const OutlineEdge *edge)
{
    for (uint32_t i = 0; i < edge->condition_count; i++)
        if (!assume_condition(p, edge->conditions[i]))
            return false;
    return true;
}

static void leave_loops(const Prover *p, uint32_t from, uint32_t to)
{
    const OutlineLoop *loops = p->outline->loops;
    while (from != to) {
        if (to > from) {
            to = loops[to].parent;
            continue;
        }
        Wide trips = p->known->intervals[loops[from].trip].low;
        p->loops[from].fewest_trips = wide_min(p->loops[from].fewest_trips, trips);
        from = loops[from].parent;
    }
}

/* False if a trend has failed. */
static bool follow_edge(Prover *p, const OutlineBlock *block, const OutlineEdge *edge, DeedSet done)
{
    uint32_t target_loop = p->outline->blocks[edge->target].loop;
    p->proof->parts_merged_items |= edge->parts_merged_items;
    leave_loops(p, block->loop, target_loop);
    for (const Flow *flow = edge->flows; flow < edge->flows + edge->flow_count; flow++) {
        if (!edge->goes_back) {
            flow_into(p, flow->phi, flow->value);
        } else if (!follows_trend(p, flow->phi, flow->value)) {
            p->doubts[flow->phi]++;
            return false;
        }
    }
    if (edge->goes_back) {
        p->loops[target_loop].done_by_each_trip &= done;
        return true;
    }
    BlockState *target = &p->blocks[edge->target];
    target->done = target->inflows++ == 0 ? done : target->done & done;
    target->last_inflow = edge;
    return true;
}

/* False if no item can run through it. */
static bool run_through(Prover *p, const OutlineBlock *block, BlockState *state)
{
    if (state->inflows == 1 && !assume_edge(p, state->last_inflow))
        return false;
    if (block->starts_loop) {
        DeedSet entry = note_loop_entry(p, block->loop);
        p->loops[block->loop] = (LoopState){entry, ~(DeedSet)0, (Wide)INT64_MAX + 1};
        state->done |= entry;
    }
    for (StepId id = block->first_step; id < block->end_step; id++)
        if (!take_step(p, block, id, &state->done))
            return false;
    if (block->has_effect)
        note_activity(p);
    if (block->fails)
        note_failure(p);
    if (block->returns) {
        p->done_by_each_item &= state->done;
        p->some_item_returns = true;
    }
    return true;
}

static bool visit(Prover *p, const OutlineBlock *block, BlockState *state)
{
    knowledge_return_to(p->known, p->marks[block->depth]);
    if ((block->depth > 0 && state->inflows == 0) || !run_through(p, block, state)) {
        p->marks[block->depth + 1] = p->marks[block->depth];
        return true;
    }
    p->marks[block->depth + 1] = p->known->mark;
    for (const OutlineEdge *edge = block->edges; edge < block->edges + block->edge_count; edge++) {
        if (assume_edge(p, edge) && !follow_edge(p, block, edge, state->done))
            return false;
        knowledge_return_to(p->known, p->marks[block->depth + 1]);
    }
    return true;
}

static void start_afresh(Prover *p)
{
    const Outline *outline = p->outline;
    Proof *proof = p->proof;
    *proof = (Proof){.verdicts = proof->verdicts, .footprints = proof->footprints};
    if (proof->verdicts)
        memset(proof->verdicts, VERDICT_UNREACHED, outline->fact_count + 1);
    memset(proof->footprints, 0, p->argument_count * sizeof(Footprint));
    memset(p->blocks, 0, outline->block_count * sizeof(BlockState));
    p->known->mark = (Mark){0};
    p->known->effort_left = EFFORT_FOR_ONE_WALK;
    p->deed_count = 0;
    p->done_by_each_item = ~(DeedSet)0;
    p->some_item_returns = false;
    for (StepId id = 0; id < outline->step_count; id++) {
        Value *value = &p->values[id];
        value->is_defined = value->has_inflow = value->forms_differ = false;
        if (outline->steps[id].is_uniform)
            evaluate(p, id);
    }
}

static bool walk(Prover *p)
{
    start_afresh(p);
    for (uint32_t i = 0; i < p->outline->block_count; i++)
        if (!visit(p, &p->outline->blocks[i], &p->blocks[i]))
            return false;
    knowledge_return_to(p->known, (Mark){0});
    find_overwritten(p);
    return true;
}

void prove(Prover *prover, const int64_t *givens, const Box *box, Proof *proof)
{
    prover->givens = givens;
    prover->box = box;
    prover->proof = proof;
    memset(prover->doubts, 0, prover->outline->step_count);
    for (int walks = 1; !walk(prover); walks++)
        if (walks == MAX_WALKS)
            memset(prover->doubts, ALL_DOUBTS, prover->outline->step_count);
}
