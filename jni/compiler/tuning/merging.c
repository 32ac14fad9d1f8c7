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

/* An item beyond the range repeats another's work, which only plain loads and stores can bear. */
static bool can_be_repeated(const Insn *insn)
{
    if (insn->op == OP_LOAD || insn->op == OP_FETCH || insn->op == OP_STORE)
        return insn->memory->kind != MEMORY_PRIVATE &&
               (!insn->memory->input || insn->memory->input->kind == INPUT_BUFFER);
    return (op_info[insn->op].flags & (PURE | ENDS)) || insn->op == OP_PHI || insn->op == OP_CHECK;
}

/* The first block after all loops that is the only way into the rest. */
static const Block *find_tail(const Func *func)
{
    const Block *tail = NULL;
    for (uint32_t i = func->blocks.count; i-- > 0 && !func->blocks.items[i]->in_loop;) {
        const Block *candidate = func->blocks.items[i];
        bool leads = !is_way_out(candidate);
        for (uint32_t j = i + 1; leads && j < func->blocks.count; j++)
            leads = is_way_out(func->blocks.items[j]) || dominates(candidate, func->blocks.items[j]);
        tail = leads ? candidate : tail;
    }
    return tail;
}

static void find_dependence(Merging *merging, const Func *func)
{
    for (bool changed = true; changed;) {
        changed = false;
        EACH_BLOCK (block, func) {
            EACH_INSN (insn, block) {
                if (!is_in_step(merging, block) && (block != merging->tail || insn->op != OP_PHI))
                    break;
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
            else if (!is_load && (insn->type == TYPE_FLOAT || insn->type == TYPE_DOUBLE))
                work++;
        }
    }
    return work <= MOST_WORK_PER_LOAD * loads;
}

/* A load that depends on no id is cheap already. */
static bool shares_loads(const Merging *merging)
{
    const uint32_t *loads = merging->costs.loads;
    return ((merging->dimensions & ALONG_X) && loads[ALONG_Y] > 0) ||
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
    *merging = (Merging){.dependence = NEW_ARRAY(c, uint8_t, func->insn_count), .tail = find_tail(func)};
    find_dependence(merging, func);
    EACH_BLOCK (block, func)
        if (is_in_step(merging, block) && block->succs.count > 1 && !is_guard(block))
            merging->dimensions &= (uint8_t)~dependence_of(merging, block->last->args[0]);
    merging->costs.is_possible[0] = merging->dimensions & ALONG_X;
    merging->costs.is_possible[1] = merging->dimensions & ALONG_Y;
    return is_bound_by_loads(merging, func, loops) && shares_loads(merging) ? merging : NULL;
}
