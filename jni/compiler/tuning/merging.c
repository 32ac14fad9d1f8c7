#include "compiler/tuning/merging.h"

#include "compiler/ir/loops.h"

enum {
    MAX_SIZE = 300,        /* instructions, each of which may be repeated 32 times */
    MOST_WORK_PER_LOAD = 2 /* with more arithmetic than this, loads are not what a loop waits for */
};

uint8_t dependence_of(const Merging *merging, const Insn *value)
{
    if (value->op != OP_INPUT)
        return value->block ? merging->dependence[value->id] : 0;
    const Input *input = value->input;
    bool is_id = input->kind == INPUT_QUERY && input->query == QUERY_GLOBAL_ID && input->dimension < 2;
    return (uint8_t)(is_id ? 1U << input->dimension : 0);
}

bool is_way_out(const Block *block)
{
    while (block->first->op == OP_JUMP && block->succs.items[0]->index > block->index)
        block = block->succs.items[0];
    return block->first->op == OP_RETURN || (block->succs.count == 0 && block->last->op != OP_RETURN);
}

/* Of its last instruction. */
static bool is_in_step(const Merging *merging, const Block *block)
{
    return !is_way_out(block) && (!merging->tail || block->index < merging->tail->index);
}

static bool is_guard(const Block *block)
{
    return block->last->op == OP_BRANCH &&
           is_way_out(block->succs.items[0]) != is_way_out(block->succs.items[1]);
}

bool is_guard_edge(const Merging *merging, const Block *from, const Block *to)
{
    return is_in_step(merging, from) && is_guard(from) && is_way_out(to) &&
           (dependence_of(merging, from->last->args[0]) & merging->dimensions);
}

/* A guard that no item takes once the range has been trimmed. */
static bool is_idle_guard(const Block *block)
{
    const Insn *test = is_guard(block) ? block->last->args[0] : NULL;
    if (!test || test->op < OP_LT || test->op > OP_LE)
        return false;
    bool leaves_if_true = is_way_out(block->succs.items[0]);
    const Insn *greater = test->args[(test->op == OP_GT || test->op == OP_GE) == leaves_if_true ? 0 : 1];
    return greater->op == OP_INPUT && greater->input->kind == INPUT_QUERY;
}

/* An item beyond the range repeats another's work, which only plain loads and stores can bear. */
static bool can_be_repeated(const Insn *insn)
{
    if (insn->op == OP_LOAD || insn->op == OP_FETCH || insn->op == OP_STORE)
        return insn->memory->kind != MEMORY_PRIVATE &&
               (!insn->memory->input || insn->memory->input->kind == INPUT_BUFFER);
    return (op_info[insn->op].flags & (PURE | ENDS)) || insn->op == OP_PHI || insn->op == OP_CHECK;
}

static bool leads_to_the_rest(const Func *func, const Block *block)
{
    bool leads = !is_way_out(block);
    for (uint32_t i = block->index + 1; leads && i < func->blocks.count; i++)
        leads = is_way_out(func->blocks.items[i]) || dominates(block, func->blocks.items[i]);
    return leads;
}

/* After all loops, and as late as the branches that part the items allow. */
static const Block *find_tail(const Merging *merging, const Func *func)
{
    const Block *tail = NULL;
    bool needs_earlier = false;
    for (uint32_t i = func->blocks.count; i-- > 0 && !func->blocks.items[i]->in_loop;) {
        const Block *block = func->blocks.items[i];
        needs_earlier |=
            block->succs.count > 1 && dependence_of(merging, block->last->args[0]) && !is_idle_guard(block);
        if (needs_earlier && leads_to_the_rest(func, block)) {
            tail = block;
            needs_earlier = false;
        }
    }
    return tail;
}

static void find_dependence(Merging *merging, const Func *func)
{
    for (bool changed = true; changed;) {
        changed = false;
        EACH_BLOCK (block, func) {
            EACH_INSN (insn, block) {
                uint8_t along = 0;
                for (uint32_t i = 0; i < insn->arg_count; i++)
                    along |= dependence_of(merging, insn->args[i]);
                changed |= along != merging->dependence[insn->id];
                merging->dependence[insn->id] = along;
                merging->dimensions |= along;
            }
        }
    }
}

static bool is_bound_by_loads(Merging *merging, const Func *func, Loop *const *loops)
{
    uint32_t loads = 0, work = 0;
    EACH_BLOCK (block, func) {
        if (!loops[block->index] || loops[block->index]->has_inner_loop)
            continue;
        EACH_INSN (insn, block) {
            uint8_t along = merging->dependence[insn->id];
            bool is_load = insn->op == OP_LOAD || insn->op == OP_FETCH;
            merging->costs.loads[along] += is_load;
            loads += is_load;
            if (insn->op == OP_PHI)
                merging->costs.carried[along] += java_type_size(insn->type) / 4;
            else if (!is_load && is_real(insn->type))
                work++;
        }
    }
    return work <= MOST_WORK_PER_LOAD * loads;
}

static bool has_loops(const Func *func)
{
    EACH_BLOCK (block, func)
        if (block->in_loop)
            return true;
    return false;
}

/* Such as exp, which takes many registers and far longer than a load. */
static bool calls_double_functions(const Func *func)
{
    EACH_BLOCK (block, func)
        EACH_INSN (insn, block)
            if (insn->op == OP_BUILTIN && insn->type == TYPE_DOUBLE)
                return true;
    return false;
}

static bool shares_loads(const Merging *merging)
{
    const uint32_t *loads = merging->costs.loads;
    return loads[0] > 0 || ((merging->dimensions & ALONG_X) && loads[ALONG_Y] > 0) ||
           ((merging->dimensions & ALONG_Y) && loads[ALONG_X] > 0);
}

Merging *find_merging(Compiler *c, const Func *func)
{
    Loop **loops = func->insn_count <= MAX_SIZE ? find_natural_loops(c, func) : NULL;
    if (!loops)
        return NULL;
    EACH_BLOCK (block, func)
        EACH_INSN (insn, block)
            if (!can_be_repeated(insn))
                return NULL;
    Merging *merging = NEW(c, Merging);
    merging->dependence = NEW_ARRAY(c, uint8_t, func->insn_count);
    find_dependence(merging, func);
    merging->tail = find_tail(merging, func);
    for (uint32_t id = merging->tail ? merging->tail->last->id : UINT32_MAX; id < func->insn_count; id++)
        merging->dependence[id] = 0;
    EACH_BLOCK (block, func)
        if (is_in_step(merging, block) && block->succs.count > 1 && !is_guard(block))
            merging->dimensions &= (uint8_t)~dependence_of(merging, block->last->args[0]);
    merging->costs.is_possible[0] = merging->dimensions & ALONG_X;
    merging->costs.is_possible[1] = merging->dimensions & ALONG_Y;
    bool pays = is_bound_by_loads(merging, func, loops) &&
                (has_loops(func) ? shares_loads(merging) : !calls_double_functions(func));
    return pays && merging->dimensions != 0 && !is_way_out(func->blocks.items[0]) ? merging : NULL;
}
