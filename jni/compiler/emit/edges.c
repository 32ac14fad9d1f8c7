/* The ends of blocks: jumps, and the copies that stand for phis. */
#include "compiler/emit/emit.h"

static bool phis_depend_on_each_other(const Block *block, uint32_t edge)
{
    for (const Insn *phi = block->first; phi->op == OP_PHI; phi = phi->next)
        if (phi->args[edge] != phi && phi->args[edge]->op == OP_PHI && phi->args[edge]->block == block)
            return true;
    return false;
}

static void put_copy(Emitter *e, const Insn *phi, char name, const Insn *value)
{
    put(e, "%s%c%u%s = ", for_each_item(e, phi), name, phi->id, item_subscript(e, phi));
    if (value)
        put_operand(e, value);
    else
        put(e, "t%u%s", phi->id, item_subscript(e, phi));
    put(e, "; ");
}

void put_phi_copies(Emitter *e, const Block *from, const Block *to, const bool *chosen)
{
    uint32_t edge = pred_index(to, from);
    bool in_two_steps = phis_depend_on_each_other(to, edge);
    for (const Insn *phi = to->first; phi->op == OP_PHI; phi = phi->next) {
        if (chosen && !chosen[phi->id])
            continue;
        if (in_two_steps)
            put(e, "%s t%u%s; ", opencl_type(phi->type), phi->id, item_extents(e, phi));
        put_copy(e, phi, in_two_steps ? 't' : 'v', phi->args[edge]);
    }
    for (const Insn *phi = to->first; in_two_steps && phi->op == OP_PHI; phi = phi->next)
        if (!chosen || chosen[phi->id])
            put_copy(e, phi, 'v', NULL);
}

static bool is_copied(const Emitter *e, const Block *block)
{
    return e->body.loop && is_in_loop(e->body.loop, block);
}

void put_label(const Emitter *e, const Block *block)
{
    put(e, "%c%u", is_copied(e, block) ? e->body.loop_label : 'L', block->index);
}

static bool leaves_quick_loop(const Emitter *e, const Block *to)
{
    return is_in_quick_loop(e) && !is_copied(e, to);
}

static bool is_left_out(const Emitter *e, const Block *block)
{
    return e->body.merging && is_way_out(block);
}

static bool comes_next(const Emitter *e, const Block *from, const Block *to)
{
    return to->index == from->index + 1 && !leaves_quick_loop(e, to) && !is_left_out(e, to);
}

static void put_edge(Emitter *e, const Block *from, const Block *to, bool may_fall_through)
{
    if (is_left_out(e, to)) {
        put(e, "%s\n", plain_exit(e));
        return;
    }
    bool tests_deferred = leaves_quick_loop(e, to) && e->body.loop->defers;
    bool goes_round = goes_round_by_switch(e, from, to);
    bool is_compound = to->first->op == OP_PHI || tests_deferred || goes_round;
    put(e, "%s", is_compound ? "{ " : "");
    if (tests_deferred)
        put_deferred_test(e);
    put_phi_copies(e, from, to, NULL);
    if (goes_round) {
        put_way_round(e, to);
        put(e, " ");
    } else if (!may_fall_through || !comes_next(e, from, to)) {
        put(e, "goto ");
        put_label(e, to);
        put(e, is_compound ? "; " : ";");
    }
    put(e, "%s\n", is_compound ? "}" : "");
}

void put_last_edge(Emitter *e, const Block *from, const Block *to)
{
    if (!comes_next(e, from, to) || to->first->op == OP_PHI) {
        put(e, "    ");
        put_edge(e, from, to, true);
    }
}

void put_branch(Emitter *e, const Insn *insn)
{
    const Block *block = insn->block;
    for (uint32_t i = 0; e->body.merging && i < 2; i++) {
        if (is_guard_edge(e->body.merging, block, block->succs.items[i])) {
            put_last_edge(e, block, block->succs.items[1 - i]);
            return;
        }
    }
    bool inverts = block->succs.items[0]->index == block->index + 1;
    bool has_parentheses = insn->args[0]->block && e->is_inline[insn->args[0]->id];
    if (needs_own_zero(e, block))
        put_form(e, inverts ? "    if (!($0 ^ OWN_ZERO)) " : "    if ($0 ^ OWN_ZERO) ", insn);
    else
        put_form(e, inverts ? "    if (!$0) " : has_parentheses ? "    if $0 " : "    if ($0) ", insn);
    put_edge(e, block, block->succs.items[inverts], false);
    put_last_edge(e, block, block->succs.items[!inverts]);
}

void put_switch(Emitter *e, const Insn *insn)
{
    const Block *block = insn->block;
    put_form(e, needs_own_zero(e, block) ? "    switch ($0 ^ OWN_ZERO) {\n" : "    switch ($0) {\n", insn);
    for (uint32_t i = 1; i < block->succs.count; i++) {
        put(e, "    case ");
        put_constant(e, &(Insn){.type = TYPE_INT, .bits = (uint64_t)(int64_t)insn->keys[i - 1]});
        put(e, ": ");
        put_edge(e, block, block->succs.items[i], false);
    }
    put(e, "    }\n");
    put_last_edge(e, block, block->succs.items[0]);
}
