#include "compiler/tuning/counted_loops.h"

#include "compiler/ir/loops.h"

enum {
    MAX_LOOP_SIZE = 200 /* instructions; it is written twice, and a larger one gains little */
};

bool is_in_loop(const CountedLoop *loop, const Block *block)
{
    return block && block->index >= loop->header->index && block->index <= loop->last->index;
}

const Insn *next_value_of(const CountedLoop *loop, const Insn *phi)
{
    const Insn *next = NULL;
    for (uint32_t i = 0; i < phi->arg_count; i++) {
        if (!is_in_loop(loop, phi->block->preds.items[i]))
            continue;
        if (next && next != phi->args[i])
            return NULL;
        next = phi->args[i];
    }
    return next && stride_between(phi, next) ? next : NULL;
}

bool check_guards(const Insn *check, const Insn *load)
{
    return check->op == OP_CHECK && check->args[0]->op == OP_BELOW &&
           check->args[0]->args[0] == load->args[1] && check->id < load->id &&
           dominates(check->block, load->block);
}

typedef struct Finder {
    const Func *func;
    uint8_t *roles;
    CountedLoop loop;
    InsnList insns;
} Finder;

static LoopRole role_of(const Finder *f, const Insn *value)
{
    return is_in_loop(&f->loop, value->block) ? f->roles[value->id] : ROLE_INVARIANT;
}

/* The header runs whenever the loop is entered, so its loads would happen anyway. */
static bool is_fixed_load(const Finder *f, const Insn *insn)
{
    const Input *array = insn->op == OP_LOAD && insn->block == f->loop.header ? insn->memory->input : NULL;
    return array && is_unchanged_buffer(array);
}

static bool is_invariant(const Finder *f, const Insn *insn)
{
    bool is_computed = (op_info[insn->op].flags & PURE) && insn->op != OP_FETCH;
    bool invariant = insn->type == TYPE_INT && (is_computed || is_fixed_load(f, insn));
    for (uint32_t i = 0; invariant && i < insn->arg_count; i++)
        invariant = role_of(f, insn->args[i]) == ROLE_INVARIANT;
    return invariant;
}

static bool is_linear(const Finder *f, const Insn *insn)
{
    if (insn->type != TYPE_INT)
        return false;
    if (insn->op == OP_PHI) {
        const Insn *next = insn->block == f->loop.header ? next_value_of(&f->loop, insn) : NULL;
        return next && role_of(f, stride_between(insn, next)) == ROLE_INVARIANT;
    }
    if (insn->op != OP_ADD && insn->op != OP_SUB && insn->op != OP_MUL && insn->op != OP_SHL)
        return false;
    LoopRole left = role_of(f, insn->args[0]), right = role_of(f, insn->args[1]);
    if (left == ROLE_LINEAR && right == ROLE_LINEAR)
        return insn->op == OP_ADD || insn->op == OP_SUB;
    return (left == ROLE_LINEAR && right == ROLE_INVARIANT) ||
           (left == ROLE_INVARIANT && right == ROLE_LINEAR && insn->op != OP_SHL);
}

/* The header runs once more than the other blocks. */
static bool can_be_hoisted(const Finder *f, const Insn *check)
{
    const Insn *condition = check->args[0];
    return role_of(f, condition) == ROLE_INVARIANT ||
           (check->block != f->loop.header && condition->op == OP_BELOW &&
            role_of(f, condition->args[0]) == ROLE_LINEAR &&
            role_of(f, condition->args[1]) == ROLE_INVARIANT);
}

static bool find_counter(Finder *f)
{
    CountedLoop *loop = &f->loop;
    const Insn *branch = loop->header->last;
    const Insn *test = branch->op == OP_BRANCH ? branch->args[0] : NULL;
    if (!test || test->op < OP_LT || test->op > OP_LE || test->args[0]->type != TYPE_INT)
        return false;
    bool stays_if_true = is_in_loop(loop, loop->header->succs.items[0]);
    bool counter_is_first = role_of(f, test->args[1]) == ROLE_INVARIANT;
    loop->counter = test->args[!counter_is_first];
    loop->limit = test->args[counter_is_first];
    loop->counts_down = ((test->op == OP_GT || test->op == OP_GE) == stays_if_true) == counter_is_first;
    loop->reaches_limit = (test->op == OP_GE || test->op == OP_LE) == stays_if_true;
    return stays_if_true != is_in_loop(loop, loop->header->succs.items[1]) && loop->counter->op == OP_PHI &&
           role_of(f, loop->counter) == ROLE_LINEAR && role_of(f, loop->limit) == ROLE_INVARIANT;
}

static bool is_safe_to_load(const Finder *f, const Insn *load)
{
    const Input *array = load->memory->input;
    if (!array || array->kind != INPUT_BUFFER)
        return false;
    bool is_safe = role_of(f, load->args[1]) == ROLE_INVARIANT;
    for (uint32_t i = 0; !is_safe && i < f->insns.count; i++)
        is_safe = check_guards(f->insns.items[i], load);
    return is_safe;
}

/* Going on after a failed check must do no harm, and must come to an end. */
static bool can_run_on(const Finder *f)
{
    for (uint32_t i = 0; i < f->insns.count; i++) {
        const Insn *insn = f->insns.items[i];
        const Block *block = insn->block;
        if (insn->op == OP_LOAD || insn->op == OP_FETCH) {
            if (!is_safe_to_load(f, insn))
                return false;
        } else if (!(op_info[insn->op].flags & (PURE | ENDS)) && insn->op != OP_PHI && insn->op != OP_CHECK) {
            return false;
        }
        for (uint32_t j = 0; insn == block->last && block != f->loop.header && j < block->succs.count; j++)
            if (!is_in_loop(&f->loop, block->succs.items[j]))
                return false;
    }
    return true;
}

/* False if no check can leave the loop. */
static bool assign_roles(Finder *f)
{
    for (uint32_t i = 0; i < f->insns.count; i++)
        if (is_invariant(f, f->insns.items[i]))
            f->roles[f->insns.items[i]->id] = ROLE_INVARIANT;
    for (uint32_t i = 0; i < f->insns.count; i++)
        if (is_linear(f, f->insns.items[i]))
            f->roles[f->insns.items[i]->id] = ROLE_LINEAR;
    if (!find_counter(f))
        return false;
    bool may_defer = can_run_on(f);
    bool gains = false;
    for (uint32_t i = 0; i < f->insns.count; i++) {
        const Insn *check = f->insns.items[i];
        if (check->op != OP_CHECK)
            continue;
        f->roles[check->id] = can_be_hoisted(f, check) ? ROLE_HOISTED : may_defer ? ROLE_DEFERRED : ROLE_NONE;
        f->loop.defers |= f->roles[check->id] == ROLE_DEFERRED;
        gains |= f->roles[check->id] != ROLE_NONE;
    }
    return gains;
}

static bool gather_insns(Compiler *c, Finder *f, Loop *const *loops, const Block *header)
{
    const Loop *loop = loops[header->index];
    f->loop = (CountedLoop){.header = header, .last = header};
    f->insns.count = 0;
    for (uint32_t i = header->index; i < f->func->blocks.count && loops[i] == loop; i++) {
        f->loop.last = f->func->blocks.items[i];
        EACH_INSN (insn, f->loop.last) {
            if (insn->op == OP_BARRIER || f->insns.count == MAX_LOOP_SIZE)
                return false;
            VEC_PUSH(c, f->insns, insn);
        }
    }
    for (uint32_t i = 0; i < header->preds.count; i++)
        if (header->preds.items[i]->index > f->loop.last->index)
            return false;
    return !loop->has_inner_loop;
}

CountedLoops find_counted_loops(Compiler *c, const Func *func, Loop *const *loops)
{
    CountedLoops found = {NEW_ARRAY(c, const CountedLoop *, func->blocks.count),
                          NEW_ARRAY(c, uint8_t, func->insn_count)};
    Finder f = {.func = func, .roles = found.roles};
    EACH_BLOCK (block, func) {
        if (!loops || !block->starts_loop || !gather_insns(c, &f, loops, block) || !assign_roles(&f))
            continue;
        CountedLoop *kept = NEW(c, CountedLoop);
        *kept = f.loop;
        found.by_header[block->index] = kept;
    }
    return found;
}
