/* Which of a function's values the Outline needs. */
#include "compiler/outline/outliner.h"

bool is_integral(const Insn *value)
{
    return value->type == TYPE_INT || value->type == TYPE_LONG;
}

static bool is_access(const Insn *insn)
{
    return insn->op == OP_LOAD || insn->op == OP_FETCH || insn->op == OP_STORE || insn->op == OP_ATOMIC;
}

const Input *accessed_buffer(const Insn *insn)
{
    const Input *input = is_access(insn) ? insn->memory->input : NULL;
    return input && input->kind == INPUT_BUFFER ? input : NULL;
}

static void mark(Compiler *c, InsnList *work, bool *marks, Insn *value)
{
    if (!is_integral(value) || !value->block || marks[value->id])
        return;
    marks[value->id] = true;
    VEC_PUSH(c, *work, value);
}

static uint32_t operands_needed_anyway(const Insn *insn)
{
    if (insn->op == OP_CHECK || insn->op == OP_BRANCH || insn->op == OP_SWITCH)
        return 1;
    return insn->op == OP_CALL || insn->op == OP_RETURN ? insn->arg_count : 0;
}

static void find_needed(Compiler *c, const Func *func, bool *needed)
{
    InsnList work = {0};
    EACH_BLOCK (block, func) {
        EACH_INSN (insn, block) {
            for (uint32_t i = 0; i < operands_needed_anyway(insn); i++)
                mark(c, &work, needed, insn->args[i]);
            if (accessed_buffer(insn))
                mark(c, &work, needed, insn->args[1]);
        }
    }
    while (work.count > 0) {
        const Insn *insn = work.items[--work.count];
        for (uint32_t i = 0; !is_access(insn) && i < insn->arg_count; i++)
            mark(c, &work, needed, insn->args[i]);
    }
}

static void find_addressing(Compiler *c, const Func *func, bool *addressing)
{
    InsnList work = {0};
    EACH_BLOCK (block, func)
        EACH_INSN (insn, block)
            if (is_access(insn))
                mark(c, &work, addressing, insn->args[1]);
    while (work.count > 0) {
        const Insn *insn = work.items[--work.count];
        bool passes_on = insn->op == OP_ADD || insn->op == OP_SUB || insn->op == OP_MUL || insn->op == OP_PHI;
        for (uint32_t i = 0; passes_on && i < insn->arg_count; i++)
            mark(c, &work, addressing, insn->args[i]);
    }
}

static bool has_consequence(Outliner *o, const Function *function)
{
    bool found = function->can_fail || function->uses_heap;
    EACH_BLOCK (block, function->func)
        EACH_INSN (insn, block)
            found = found || (is_access(insn) && insn->memory->input) ||
                    (insn->op == OP_CALL && summary_of(o, insn->site->callee)->has_consequence);
    return found;
}

Summary *summary_of(Outliner *o, const Function *function)
{
    Compiler *c = o->c;
    uint32_t index = *map_slot(c, &o->summary_index, (uintptr_t)function, 0);
    if (index != 0)
        return o->summaries.items[index - 1];
    compiler_check_stack(c);
    const Func *func = function->func;
    Summary *summary = NEW(c, Summary);
    *summary = (Summary){.loops = find_natural_loops(c, func),
                         .is_needed = NEW_ARRAY(c, bool, func->insn_count),
                         .is_addressing = NEW_ARRAY(c, bool, func->insn_count),
                         .has_consequence = has_consequence(o, function)};
    find_needed(c, func, summary->is_needed);
    find_addressing(c, func, summary->is_addressing);
    VEC_PUSH(c, o->summaries, summary);
    *map_slot(c, &o->summary_index, (uintptr_t)function, 0) = o->summaries.count;
    return summary;
}
