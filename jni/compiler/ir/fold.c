/* Local rewrites that keep Java's result. Floats are never computed here, so the host's rounding mode and
 * NaNs play no part. */
#include "compiler/ir/ir.h"

#include <string.h>

static bool is_integer(JavaType type)
{
    return type == TYPE_INT || type == TYPE_LONG;
}

bool is_real(JavaType type)
{
    return type == TYPE_FLOAT || type == TYPE_DOUBLE;
}

bool is_constant(const Insn *insn, int64_t value)
{
    return insn->op == OP_CONST && is_integer(insn->type) && (int64_t)insn->bits == value;
}

static bool compare_integers(Op op, int64_t left, int64_t right)
{
    switch (op) {
    case OP_EQ:
        return left == right;
    case OP_NE:
        return left != right;
    case OP_LT:
        return left < right;
    case OP_GE:
        return left >= right;
    case OP_GT:
        return left > right;
    case OP_LE:
        return left <= right;
    default:
        return (uint64_t)left < (uint64_t)right;
    }
}

static uint64_t narrow(JavaType type, uint64_t bits)
{
    if (type == TYPE_CHAR)
        return (uint16_t)bits;
    uint64_t sign = type == TYPE_BYTE ? 0x80 : 0x8000;
    return ((bits & (2 * sign - 1)) ^ sign) - sign;
}

static bool compute(const Insn *insn, uint64_t left, uint64_t right, uint64_t *result)
{
    int64_t a = (int64_t)left;
    int64_t b = (int64_t)right;
    uint64_t shift = right & (insn->type == TYPE_LONG ? 63 : 31);
    switch (insn->op) {
    case OP_ADD:
        *result = left + right;
        return true;
    case OP_SUB:
        *result = left - right;
        return true;
    case OP_MUL:
        *result = left * right;
        return true;
    case OP_DIV:
        *result = b == 0 || b == -1 ? 0 - left : (uint64_t)(a / b);
        return b != 0;
    case OP_REM:
        *result = b == 0 || b == -1 ? 0 : (uint64_t)(a % b);
        return b != 0;
    case OP_NEG:
        *result = 0 - left;
        return true;
    case OP_AND:
        *result = left & right;
        return true;
    case OP_OR:
        *result = left | right;
        return true;
    case OP_XOR:
        *result = left ^ right;
        return true;
    case OP_SHL:
        *result = left << shift;
        return true;
    case OP_SHR:
        *result = (uint64_t)(a >> shift);
        return true;
    case OP_USHR:
        *result = (insn->type == TYPE_LONG ? left : (uint32_t)left) >> shift;
        return true;
    case OP_CONVERT:
        *result = left;
        return true;
    case OP_NARROW:
        *result = narrow((JavaType)insn->variant, left);
        return true;
    case OP_ORDER:
        *result = (uint64_t)(int64_t)((a > b) - (a < b));
        return true;
    case OP_BUILTIN:
        *result = (a < b) == (insn->variant == BUILTIN_MIN) ? left : right;
        return insn->variant == BUILTIN_MIN || insn->variant == BUILTIN_MAX;
    default:
        *result = compare_integers(insn->op, a, b);
        return op_info[insn->op].flags & COMPARES;
    }
}

bool fold_integers(const Insn *insn, uint64_t left, uint64_t right, uint64_t *result)
{
    if (!is_integer(insn->type) || !is_integer(insn->args[0]->type) || !compute(insn, left, right, result))
        return false;
    if (insn->type == TYPE_INT)
        *result = (uint64_t)(int64_t)(int32_t)*result;
    return true;
}

uint32_t successor_for(const Insn *terminator, uint64_t bits)
{
    if (terminator->op == OP_BRANCH)
        return bits == 0;
    for (uint32_t i = 1; i < terminator->block->succs.count; i++)
        if (terminator->keys[i - 1] == (int32_t)bits)
            return i;
    return 0;
}

static Op opposite(Op op)
{
    static const Op opposites[] = {
        [OP_EQ] = OP_NE, [OP_NE] = OP_EQ, [OP_LT] = OP_GE, [OP_GE] = OP_LT, [OP_GT] = OP_LE, [OP_LE] = OP_GT};
    return opposites[op];
}

/* Bytecode compares longs and floats in two steps: an order, then a test of that against 0. */
static Insn *fold_order_test(Builder *b, Op op, const Insn *order)
{
    Insn *left = ir_resolve(order->args[0]);
    Insn *right = ir_resolve(order->args[1]);
    bool holds_for_nan = compare_integers(op, order->variant ? 1 : -1, 0);
    if (left->type == TYPE_LONG || op == OP_NE || !holds_for_nan)
        return ir_binary(b, op, left, right);
    return ir_not(b, ir_binary(b, opposite(op), left, right));
}

static Insn *fold_test_of_zero(Builder *b, Op op, Insn *tested)
{
    if (tested->op == OP_ORDER && op != OP_BELOW)
        return fold_order_test(b, op, tested);
    if (!(op_info[tested->op].flags & COMPARES))
        return NULL;
    if (op == OP_NE)
        return tested;
    if (op == OP_EQ && tested->op != OP_BELOW && is_integer(tested->args[0]->type))
        return ir_binary(b, opposite(tested->op), ir_resolve(tested->args[0]), ir_resolve(tested->args[1]));
    return NULL;
}

static Insn *fold_comparison(Builder *b, const Insn *insn)
{
    Insn *left = insn->args[0];
    Insn *right = insn->args[1];
    if (!is_integer(left->type))
        return NULL;
    if (left == right)
        return ir_int(b, compare_integers(insn->op, 0, 0));
    return is_constant(right, 0) ? fold_test_of_zero(b, insn->op, left) : NULL;
}

/* The float that widens to value, or NULL. */
static Insn *as_float(Builder *b, const Insn *value, bool may_round)
{
    if (value->op == OP_CONVERT && value->args[0]->type == TYPE_FLOAT)
        return ir_resolve(value->args[0]);
    if (value->op != OP_CONST)
        return NULL;
    double wide;
    memcpy(&wide, &value->bits, sizeof wide);
    if (!(wide >= -0x1p127 && wide <= 0x1p127))
        return NULL;
    float narrowed = (float)wide;
    uint32_t bits;
    memcpy(&bits, &narrowed, sizeof bits);
    return may_round || (double)narrowed == wide ? ir_constant(b, TYPE_FLOAT, bits) : NULL;
}

/* Java has (float) Math.sqrt(x) for a float's root; a GPU should not compute it in double. */
static Insn *fold_narrowing(Builder *b, const Insn *wide)
{
    bool fast = b->c->request->fast_math;
    if (wide->op != OP_BUILTIN)
        return as_float(b, wide, false);
    if (wide->variant == BUILTIN_REINTERPRET || !(fast || builtin_info[wide->variant].narrows_exactly))
        return NULL;
    Insn *args[3];
    for (uint32_t i = 0; i < wide->arg_count; i++) {
        args[i] = as_float(b, ir_resolve(wide->args[i]), fast);
        if (!args[i])
            return NULL;
    }
    return ir_builtin(b, (Builtin)wide->variant, TYPE_FLOAT, wide->arg_count, args);
}

/* Likewise (int) Math.floor(x): these give a float whenever they are given one. */
static Insn *fold_truncation(Builder *b, JavaType type, const Insn *wide)
{
    bool rounds = wide->op == OP_BUILTIN && wide->variant >= BUILTIN_FLOOR && wide->variant <= BUILTIN_RINT;
    Insn *single = rounds || wide->op == OP_CONVERT ? fold_narrowing(b, wide) : NULL;
    return single ? ir_unary(b, OP_CONVERT, type, 0, single) : NULL;
}

static Insn *fold_identity(const Insn *insn)
{
    Insn *left = insn->args[0];
    Insn *right = insn->args[insn->arg_count - 1];
    switch (insn->op) {
    case OP_ADD:
    case OP_OR:
    case OP_XOR:
        if (is_constant(left, 0))
            return right;
        return is_constant(right, 0) ? left : NULL;
    case OP_SUB:
    case OP_SHL:
    case OP_SHR:
    case OP_USHR:
        return is_constant(right, 0) ? left : NULL;
    case OP_MUL:
    case OP_DIV:
        return is_constant(right, 1) ? left : NULL;
    case OP_AND:
        if (is_constant(left, 0) || (is_constant(right, 1) && (op_info[left->op].flags & COMPARES)))
            return left;
        if (is_constant(right, 0) || (is_constant(left, 1) && (op_info[right->op].flags & COMPARES)))
            return right;
        return NULL;
    default:
        return NULL;
    }
}

Insn *fold(Builder *b, const Insn *insn)
{
    if (!(op_info[insn->op].flags & PURE) || insn->arg_count == 0)
        return NULL;
    Insn *first = insn->args[0];
    Insn *last = insn->args[insn->arg_count - 1];
    if (insn->op == OP_SELECT) {
        if (first->op == OP_CONST)
            return first->bits ? insn->args[1] : last;
        return insn->args[1] == last ? last : NULL;
    }
    uint64_t bits;
    if (first->op == OP_CONST && last->op == OP_CONST && fold_integers(insn, first->bits, last->bits, &bits))
        return ir_constant(b, insn->type, bits);
    if (op_info[insn->op].flags & COMPARES)
        return fold_comparison(b, insn);
    if (insn->op == OP_CONVERT && first->type == TYPE_DOUBLE)
        return insn->type == TYPE_FLOAT ? fold_narrowing(b, first) : fold_truncation(b, insn->type, first);
    return fold_identity(insn);
}
