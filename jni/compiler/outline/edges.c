/* A block's edges: what holds on each, and what flows along it. */
#include "compiler/outline/outliner.h"

enum {
    MAX_CONDITIONS = 24
};

/* Java's && and || leave a phi of 0 and 1. If only one edge gives it this truth, that edge's source. */
static const Block *only_source_of(const Insn *flag, bool truth)
{
    if (flag->op != OP_PHI || flag->block->starts_loop)
        return NULL;
    const Block *source = NULL;
    for (uint32_t i = 0; i < flag->arg_count; i++) {
        const Insn *given = flag->args[i];
        if (given->op == OP_CONST && (given->bits != 0) != truth)
            continue;
        if (source)
            return NULL;
        source = flag->block->preds.items[i];
    }
    return source;
}

static void add_branch_condition(Outliner *o, const Expansion *x, PendingEdge *edge, const Block *from,
                                 const Block *to);

/* Whatever held on the one way by which a flag can have got its truth holds too. */
static void add_conditions_behind(Outliner *o, const Expansion *x, PendingEdge *edge, const Insn *value,
                                  bool truth)
{
    if ((value->op == OP_EQ || value->op == OP_NE) && value->args[0]->type == TYPE_INT &&
        value->args[1]->op == OP_CONST && value->args[1]->bits == 0) {
        truth ^= value->op == OP_EQ;
        value = value->args[0];
    }
    const Block *source = only_source_of(value, truth);
    if (!source)
        return;
    add_branch_condition(o, x, edge, source, value->block);
    for (const Block *on = source; on != value->block->dominator; on = on->dominator)
        if (on->preds.count == 1)
            add_branch_condition(o, x, edge, on->dominator, on);
}

static void add_branch_condition(Outliner *o, const Expansion *x, PendingEdge *edge, const Block *from,
                                 const Block *to)
{
    if (from->last->op != OP_BRANCH || from->succs.items[0] == from->succs.items[1] ||
        edge->conditions.count == MAX_CONDITIONS)
        return;
    Insn *tested = from->last->args[0];
    Condition condition = {value_step(o, x, tested), from->succs.items[0] == to};
    VEC_PUSH(o->c, edge->conditions, condition);
    add_conditions_behind(o, x, edge, tested, condition.truth);
}

static void add_case_condition(Outliner *o, const Expansion *x, PendingEdge *edge, const Insn *choice,
                               uint32_t successor)
{
    StepId value = value_step(o, x, choice->args[0]);
    Condition condition = {operation_step(o, STEP_EQUAL, value, number_step(o, choice->keys[successor - 1])),
                           true};
    VEC_PUSH(o->c, edge->conditions, condition);
}

static void add_edge(Outliner *o, const Expansion *x, const Block *block, uint32_t successor)
{
    const Block *target = block->succs.items[successor];
    PendingEdge edge = {.target = &x->pieces[target->index],
                        .goes_back = target->index <= block->index,
                        .parts_merged_items =
                            !x->continuation && o->e->merging && is_guard_edge(o->e->merging, block, target)};
    add_branch_condition(o, x, &edge, block, target);
    if (block->last->op == OP_SWITCH && successor > 0)
        add_case_condition(o, x, &edge, block->last, successor);
    uint32_t operand = pred_index(target, block);
    for (const Insn *phi = target->first; phi->op == OP_PHI; phi = phi->next) {
        if (!x->summary->is_needed[phi->id])
            continue;
        PendingFlow flow = {&x->values[phi->id], value_step(o, x, phi->args[operand])};
        VEC_PUSH(o->c, edge.flows, flow);
    }
    VEC_PUSH(o->c, o->piece->edges, edge);
}

static void add_return(Outliner *o, const Expansion *x, const Insn *last)
{
    PendingEdge edge = {.target = x->continuation};
    if (x->result) {
        PendingFlow flow = {x->result, value_step(o, x, last->args[0])};
        VEC_PUSH(o->c, edge.flows, flow);
    }
    VEC_PUSH(o->c, o->piece->edges, edge);
}

void add_edges(Outliner *o, const Expansion *x, const Block *block)
{
    for (uint32_t i = 0; i < block->succs.count; i++)
        add_edge(o, x, block, i);
    if (block->last->op == OP_RETURN && x->continuation)
        add_return(o, x, block->last);
    else if (block->last->op == OP_RETURN)
        o->piece->block.returns = true;
    else
        o->piece->block.fails = block->succs.count == 0;
}
