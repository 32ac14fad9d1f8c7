/* Lays the functions out as one graph. A call that is not expanded leaves its function opaque: its checks
 * stay, and it may touch all of each array that it names. */
#include "compiler/outline/outliner.h"

#include <string.h>

enum {
    MAX_STEPS = 8000 /* each launch with new arguments evaluates them all */
};

static void expand(Outliner *o, Expansion *x, uint32_t depth);

static void begin_piece(Outliner *o, Piece *piece, uint32_t depth, uint32_t loop)
{
    if (o->piece)
        o->piece->block.end_step = o->steps.count;
    piece->index = o->pieces.count;
    piece->block = (OutlineBlock){.depth = depth, .loop = loop, .first_step = o->steps.count};
    VEC_PUSH(o->c, o->pieces, piece);
    o->piece = piece;
}

static bool can_expand(Outliner *o, const Function *function)
{
    uint32_t size = o->steps.count + o->pieces.count + function->func->insn_count;
    return size <= MAX_STEPS && summary_of(o, function)->loops;
}

static Expansion begin_expansion(Outliner *o, const Function *function)
{
    const Func *func = function->func;
    Expansion x = {.function = function,
                   .summary = summary_of(o, function),
                   .values = NEW_ARRAY(o->c, StepId, func->insn_count),
                   .pieces = NEW_ARRAY(o->c, Piece, func->blocks.count),
                   .endings = NEW_ARRAY(o->c, Piece *, func->blocks.count),
                   .loops = NEW_ARRAY(o->c, uint32_t, func->blocks.count),
                   .outer_loop = o->piece->block.loop};
    VEC_PUSH(o->c, o->piece->edges, (PendingEdge){.target = x.pieces});
    return x;
}

static void expand_call(Outliner *o, const Expansion *caller, Insn *call)
{
    const Function *callee = call->site->callee;
    Summary *summary = summary_of(o, callee);
    bool has_result = caller->summary->is_needed[call->id];
    if (!(has_result || summary->has_consequence) || !can_expand(o, callee)) {
        summary->is_opaque = true;
        return;
    }
    OutlineBlock before = o->piece->block;
    Expansion x = begin_expansion(o, callee);
    for (uint32_t i = 0; i < call->arg_count; i++)
        if (is_integral(call->args[i]))
            x.values[callee->func->params.items[i]->id] = value_step(o, caller, call->args[i]);
    x.continuation = NEW(o->c, Piece);
    x.result = has_result ? &caller->values[call->id] : NULL;
    expand(o, &x, before.depth + 1);
    begin_piece(o, x.continuation, before.depth + 1, before.loop);
    if (has_result)
        caller->values[call->id] = add_step(o, (Step){.kind = STEP_PHI, .is_long = call->type == TYPE_LONG});
}

/* A counter that the loop keeps above something is likely to fall. */
static bool is_kept_above(const Expansion *x, const Insn *phi)
{
    const Block *header = phi->block;
    const Insn *test = header->last->op == OP_BRANCH ? header->last->args[0] : NULL;
    if (!test || test->op < OP_LT || test->op > OP_LE)
        return false;
    Loop *const *loops = x->summary->loops;
    bool stays_if_true = loop_contains(loops[header->index], loops[header->succs.items[0]->index]);
    bool first_is_greater = (test->op == OP_GT || test->op == OP_GE) == stays_if_true;
    return test->args[first_is_greater ? 0 : 1] == phi;
}

static StepId phi_step(Outliner *o, const Expansion *x, const Insn *phi)
{
    Step step = {.kind = STEP_PHI, .is_long = phi->type == TYPE_LONG};
    step.number = is_kept_above(x, phi) ? TREND_FALLS : TREND_RISES;
    for (uint32_t i = 0; i < phi->arg_count; i++) {
        Insn *stride = stride_between(phi, phi->args[i]);
        if (!stride || !is_uniform_value(o, x, stride))
            continue;
        step.number = TREND_STRIDES;
        step.operands[0] = value_step(o, x, stride);
        if (phi->args[i]->op == OP_SUB)
            step.operands[0] = operation_step(o, STEP_SUBTRACT, number_step(o, 0), step.operands[0]);
        break;
    }
    return add_step(o, step);
}

static bool has_effect(const Insn *insn)
{
    if (insn->op != OP_STORE && insn->op != OP_ATOMIC)
        return insn->op == OP_ALLOCATE;
    const Memory *memory = insn->memory;
    return memory->kind != MEMORY_PRIVATE && !(memory->input && memory->input->kind == INPUT_PRIVATE);
}

static void outline_insn(Outliner *o, const Expansion *x, Insn *insn)
{
    o->piece->block.has_effect |= has_effect(insn);
    if (accessed_buffer(insn))
        add_access_steps(o, insn, value_step(o, x, insn->args[1]));
    if (insn->op == OP_CHECK) {
        StepId condition = value_step(o, x, insn->args[0]);
        add_step(o, (Step){.kind = STEP_CHECK, .fact = fact_for(o, insn), .operands = {condition}});
    } else if (insn->op == OP_CALL) {
        expand_call(o, x, insn);
    }
    if (!x->summary->is_needed[insn->id])
        return;
    if (insn->op == OP_PHI)
        x->values[insn->id] = phi_step(o, x, insn);
    else
        value_step(o, x, insn);
}

static uint32_t number_of(const Expansion *x, const Loop *loop)
{
    return loop ? x->loops[loop->header->index] : x->outer_loop;
}

static void outline_block(Outliner *o, const Expansion *x, const Block *block, uint32_t depth)
{
    const Loop *loop = x->summary->loops[block->index];
    if (block->starts_loop)
        x->loops[block->index] = o->loops.count;
    begin_piece(o, &x->pieces[block->index], depth, number_of(x, loop));
    o->piece->block.starts_loop = block->starts_loop;
    if (block->starts_loop) {
        OutlineLoop added = {number_of(x, loop->parent),
                             add_step(o, (Step){.kind = STEP_TRIP, .is_long = true})};
        VEC_PUSH(o->c, o->loops, added);
    }
    EACH_INSN (insn, block)
        outline_insn(o, x, insn);
    add_edges(o, x, block);
    x->endings[block->index] = o->piece;
}

static void expand(Outliner *o, Expansion *x, uint32_t depth)
{
    compiler_check_stack(o->c);
    const Func *func = x->function->func;
    const Block **preorder = NEW_ARRAY(o->c, const Block *, func->blocks.count);
    EACH_BLOCK (block, func)
        preorder[block->tree_start] = block;
    for (uint32_t i = 0; i < func->blocks.count; i++) {
        const Block *dominator = preorder[i]->dominator;
        outline_block(o, x, preorder[i], dominator ? x->endings[dominator->index]->block.depth + 1 : depth);
    }
}

static void outline_opaque(Outliner *o, const Function *function, Map *touched)
{
    o->piece->block.has_effect |= summary_of(o, function)->has_consequence;
    o->piece->block.fails |= function->can_fail;
    EACH_BLOCK (block, function->func) {
        EACH_INSN (insn, block) {
            insn->fact = 0;
            if (insn->op == OP_CALL)
                summary_of(o, insn->site->callee)->is_opaque = true;
            const Input *array = accessed_buffer(insn);
            if (array && (*map_slot(o->c, touched, (uintptr_t)array, insn->op))++ == 0)
                add_access_steps(o, insn, unknown_step(o, TYPE_INT));
        }
    }
}

static const OutlineEdge *keep_edges(Compiler *c, const Piece *piece)
{
    OutlineEdge *edges = PLAN_ARRAY(c, OutlineEdge, piece->edges.count);
    for (uint32_t i = 0; i < piece->edges.count; i++) {
        const PendingEdge *edge = &piece->edges.items[i];
        Condition *conditions = PLAN_ARRAY(c, Condition, edge->conditions.count);
        for (uint32_t j = 0; j < edge->conditions.count; j++)
            conditions[j] = edge->conditions.items[j];
        Flow *flows = PLAN_ARRAY(c, Flow, edge->flows.count);
        for (uint32_t j = 0; j < edge->flows.count; j++)
            flows[j] = (Flow){*edge->flows.items[j].phi, edge->flows.items[j].value};
        edges[i] = (OutlineEdge){.target = edge->target->index,
                                 .goes_back = edge->goes_back,
                                 .parts_merged_items = edge->parts_merged_items,
                                 .condition_count = edge->conditions.count,
                                 .conditions = conditions,
                                 .flow_count = edge->flows.count,
                                 .flows = flows};
    }
    return edges;
}

#define KEEP(c, Type, vec) memcpy(PLAN_ARRAY(c, Type, (vec).count), (vec).items, (vec).count * sizeof(Type))

static Outline keep_outline(const Outliner *o)
{
    OutlineBlock *blocks = PLAN_ARRAY(o->c, OutlineBlock, o->pieces.count);
    o->piece->block.end_step = o->steps.count;
    for (uint32_t i = 0; i < o->pieces.count; i++) {
        blocks[i] = o->pieces.items[i]->block;
        blocks[i].edge_count = o->pieces.items[i]->edges.count;
        blocks[i].edges = keep_edges(o->c, o->pieces.items[i]);
    }
    return (Outline){.has_groups = o->e->plan->uses_groups,
                     .fact_count = o->fact_count,
                     .given_count = o->givens.count,
                     .givens = KEEP(o->c, Given, o->givens),
                     .step_count = o->steps.count,
                     .steps = KEEP(o->c, Step, o->steps),
                     .block_count = o->pieces.count,
                     .blocks = blocks,
                     .loop_count = o->loops.count,
                     .loops = KEEP(o->c, OutlineLoop, o->loops)};
}

static bool rows_are_fixed(const Analysis *a)
{
    for (uint32_t i = 0; i < a->heap_classes.count; i++)
        if (a->heap_classes.items[i]->klass->element == TYPE_REF &&
            a->heap_classes.items[i]->elements_written)
            return false;
    return true;
}

void plan_outline(Emitter *e)
{
    Outliner o = {.c = e->c, .e = e, .rows_are_fixed = rows_are_fixed(e->a)};
    VEC_PUSH(o.c, o.loops, (OutlineLoop){0});
    begin_piece(&o, NEW(o.c, Piece), 0, 0);
    add_step(&o, (Step){.kind = STEP_NUMBER, .is_uniform = true}); /* for operands that are not used */
    add_query_steps(&o);
    if (can_expand(&o, e->kernel->entry)) {
        Expansion x = begin_expansion(&o, e->kernel->entry);
        expand(&o, &x, 1);
    } else {
        summary_of(&o, e->kernel->entry)->is_opaque = true;
    }
    begin_piece(&o, NEW(o.c, Piece), 0, 0);
    Map touched = {0};
    for (uint32_t i = e->functions.count; i-- > 0;) /* callers first */
        if (summary_of(&o, e->functions.items[i])->is_opaque)
            outline_opaque(&o, e->functions.items[i], &touched);
    e->plan->outline = keep_outline(&o);
}
