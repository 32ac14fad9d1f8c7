/* NVIDIA's optimiser ends a loop after one turn if its test compares a counter with the counter's own start,
 * as in `start + k < start`. This finds such comparisons. */
#include "compiler/emit/emit.h"

enum {
    MAX_TERMS = 12,
    MAX_DEPTH = 5
};

/* One side less the other, in the first turn of each loop. */
typedef struct Difference {
    const Insn *terms[MAX_TERMS];
    int32_t factors[MAX_TERMS];
    uint32_t count;
    uint64_t constant;
    bool has_counter;
} Difference;

static bool look_alike(const Insn *a, const Insn *b, uint32_t depth)
{
    if (a == b)
        return true;
    if (a->op != b->op || a->op == OP_PHI || a->arg_count != b->arg_count || depth == MAX_DEPTH)
        return false;
    bool alike = a->op == OP_INPUT ? a->input == b->input : a->op != OP_CONST || a->bits == b->bits;
    for (uint32_t i = 0; alike && i < a->arg_count; i++)
        alike = look_alike(a->args[i], b->args[i], depth + 1);
    return alike;
}

static const Insn *start_of(const Insn *phi)
{
    for (uint32_t i = 0; phi->block->starts_loop && i < phi->arg_count; i++)
        if (phi->block->preds.items[i]->index < phi->block->index)
            return phi->args[i];
    return NULL;
}

static void add_term(Difference *sum, const Insn *value, int32_t sign)
{
    uint32_t i = 0;
    while (i < sum->count && !look_alike(sum->terms[i], value, 0))
        i++;
    if (i == MAX_TERMS)
        return;
    if (i == sum->count)
        sum->terms[sum->count++] = value;
    sum->factors[i] += sign;
}

static void add(Difference *sum, const Insn *value, int32_t sign, uint32_t depth)
{
    const Insn *start = value->op == OP_PHI && depth < MAX_DEPTH ? start_of(value) : NULL;
    if (value->op == OP_CONST) {
        sum->constant += sign > 0 ? value->bits : 0 - value->bits;
    } else if (start) {
        sum->has_counter = true;
        add(sum, start, sign, depth + 1);
    } else if ((value->op == OP_ADD || value->op == OP_SUB) && depth < MAX_DEPTH) {
        add(sum, value->args[0], sign, depth + 1);
        add(sum, value->args[1], value->op == OP_ADD ? sign : -sign, depth + 1);
    } else {
        add_term(sum, value, sign);
    }
}

bool compares_counter_with_its_start(const Insn *comparison)
{
    JavaType type = comparison->args[0]->type;
    if ((type != TYPE_INT && type != TYPE_LONG) || !comparison->block || !comparison->block->in_loop)
        return false;
    Difference sum = {0};
    add(&sum, comparison->args[0], 1, 0);
    add(&sum, comparison->args[1], -1, 0);
    bool cancels = sum.has_counter && sum.count > 0 && sum.constant + 1 <= 2;
    for (uint32_t i = 0; cancels && i < sum.count; i++)
        cancels = sum.factors[i] == 0;
    return cancels;
}
