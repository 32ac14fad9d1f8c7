/* OpenCL wants all of a group at the same barrier, which Java code does not promise and an exception breaks.
 *
 * In general a kernel has one barrier, in a loop: an item goes there with the number of the place to resume
 * at, and goes on coming back after it has ended, until none of its group runs or one has failed.
 * Resuming enters a loop in its middle, and drivers miscompile such loops. So a loop with a barrier goes
 * round by way of the same switch, and the switch's own loop is the only one that it is in.
 *
 * Where the group provably stays together (group_control.h) they are plain barriers. A failed item goes on to
 * the next, where the others learn of it and all take the shortest way out. */
#include "compiler/emit/emit.h"

#define BARRIER "    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);\n"

/* By block: whether it starts a loop that may have a barrier. */
static const bool *find_broken_loops(Compiler *c, const Func *func, Loop *const *loops)
{
    bool *is_broken = NEW_ARRAY(c, bool, func->blocks.count);
    EACH_BLOCK (block, func) {
        is_broken[block->index] |= !loops && block->starts_loop;
        EACH_INSN (insn, block)
            for (Loop *loop = loops && insn->op == OP_BARRIER ? loops[block->index] : NULL; loop;
                 loop = loop->parent)
                is_broken[loop->header->index] = true;
    }
    return is_broken;
}

static uint32_t place_of_header(const Emitter *e, const Block *header)
{
    return e->function->barrier_count + 1 + header->index;
}

bool goes_round_by_switch(const Emitter *e, const Block *from, const Block *to)
{
    return e->body.is_broken_loop && e->body.is_broken_loop[to->index] && to->index <= from->index;
}

void put_way_round(const Emitter *e, const Block *header)
{
    put(e, "step = %u; goto next_step;", place_of_header(e, header));
}

/* The volatile keeps an optimiser from joining the jumps up again. */
static void put_resumption(Emitter *e)
{
    const Func *func = e->function->func;
    e->body.is_broken_loop = find_broken_loops(e->c, func, e->body.natural_loops);
    put(e, "    int resume = 0;\n    volatile int step;\nnext_round:\n    step = resume;\n"
           "next_step:\n    switch (step) {\n    case -1: goto wait;\n");
    for (uint32_t i = 1; i <= e->function->barrier_count; i++)
        put(e, "    case %u: goto B%u;\n", i, i);
    EACH_BLOCK (block, func)
        if (e->body.is_broken_loop[block->index])
            put(e, "    case %u: goto L%u;\n", place_of_header(e, block), block->index);
    put(e, "    }\n");
}

/* A failed item may skip the blocks that these stand in, or reach them before their checks have passed. */
static void put_steering_values(Emitter *e, const Block *block, bool constants)
{
    const GroupControl *control = e->body.control;
    e->body.ignores_facts = true;
    EACH_INSN (insn, block)
        if (control->is_needed[insn->id] && control->is_constant[insn->id] == constants &&
            insn->op != OP_PHI && !e->is_inline[insn->id])
            put_assignment(e, insn);
    e->body.ignores_facts = false;
}

void put_barrier_start(Emitter *e)
{
    put(e, "    uint rounds = 0;\n");
    if (!e->body.control) {
        put_resumption(e);
        return;
    }
    put(e, "    int given_up = 0;\n");
    EACH_BLOCK (block, e->function->func)
        put_steering_values(e, block, true);
}

/* A flag holds the last round in which it was raised. Rounds take turns between two, so none needs clearing.
 */
void put_barrier_end(const Emitter *e)
{
    if (e->body.control)
        return;
    bool can_fail = e->function->can_fail;
    put(e, "wait:\n    rounds++;\n    if (resume > 0) running[rounds & 1] = rounds;\n");
    if (can_fail)
        put(e, "    if (failed) broken[rounds & 1] = rounds;\n");
    put(e, BARRIER "    if (running[rounds & 1] == rounds%s) goto next_round;\n",
        can_fail ? " && broken[rounds & 1] != rounds" : "");
}

bool failed_items_go_on(const Emitter *e)
{
    return e->body.control && e->function->can_fail;
}

static void put_onward(Emitter *e, Onward onward)
{
    if (!onward.to) {
        put(e, "return;");
        return;
    }
    put(e, "{ ");
    put_phi_copies(e, onward.from, onward.to, e->body.control->is_needed);
    put(e, "goto L%u; }", onward.to->index);
}

static void put_steering(Emitter *e, const Block *block)
{
    const GroupControl *control = e->body.control;
    put_form(e, control->way_out[block->index] == 0 ? "if (given_up || $0) " : "if (!given_up && $0) ",
             block->last);
    put_onward(e, onward_along(control, block, block->succs.items[0]));
    put(e, " else ");
    put_onward(e, onward_along(control, block, block->succs.items[1]));
}

void put_way_on(Emitter *e, const Insn *after)
{
    const Block *block = after->block;
    const Insn *barrier = after->next;
    while (barrier && barrier->op != OP_BARRIER)
        barrier = barrier->next;
    if (barrier)
        put(e, "goto B%u;", barrier->id);
    else if (e->body.control->steers[block->index])
        put_steering(e, block);
    else
        put_onward(e, e->body.control->onward[block->index]);
}

static void put_skip(Emitter *e, const Insn *after)
{
    put(e, "    if (CAN_FAIL && failed) { ");
    put_way_on(e, after);
    put(e, " }\n");
}

void put_stop(Emitter *e, const Block *block)
{
    if (!e->body.control->is_stop[block->index])
        return;
    put_steering_values(e, block, false);
    if (e->function->can_fail)
        put_skip(e, &(Insn){.block = block->first->block, .next = block->first});
}

void put_barrier(Emitter *e, const Insn *barrier)
{
    if (!e->body.control) {
        e->body.barriers_written++;
        put(e, "    resume = %u; goto wait;\nB%u:\n", e->body.barriers_written, e->body.barriers_written);
    } else if (!e->function->can_fail) {
        put(e, BARRIER);
    } else {
        put(e,
            "B%u:\n    if (CAN_FAIL && failed) broken[rounds & 1] = 1;\n" BARRIER
            "    if (CAN_FAIL && broken[rounds++ & 1]) failed = given_up = FAILED;\n",
            barrier->id);
        put_skip(e, barrier);
    }
}
