/* Java's arithmetic on numbers that are known. */
#include "base/proof/prover.h"

static int64_t wrap_between(int64_t value, int64_t low, int64_t high)
{
    uint64_t mask = (uint64_t)high - (uint64_t)low;
    return (int64_t)((((uint64_t)value - (uint64_t)low) & mask) + (uint64_t)low);
}

/* A divisor of 0 gives what the kernel's helper does. */
static uint64_t compute_bits(const Step *step, int64_t a, int64_t b, int64_t c)
{
    uint64_t left = (uint64_t)a;
    uint64_t right = (uint64_t)b;
    uint64_t shift = right & (step->is_long ? 63 : 31);
    switch (step->kind) {
    case STEP_ADD:
        return left + right;
    case STEP_SUBTRACT:
        return left - right;
    case STEP_MULTIPLY:
        return left * right;
    case STEP_DIVIDE:
        return b == 0 || b == -1 ? (0 - left) & right : (uint64_t)(a / b);
    case STEP_REMAINDER:
        return b == 0 || b == -1 ? 0 : (uint64_t)(a % b);
    case STEP_AND:
        return left & right;
    case STEP_OR:
        return left | right;
    case STEP_XOR:
        return left ^ right;
    case STEP_SHIFT_LEFT:
        return left << shift;
    case STEP_SHIFT_RIGHT:
        return (uint64_t)(a >> shift);
    case STEP_SHIFT_RIGHT_UNSIGNED:
        return (step->is_long ? left : (uint32_t)left) >> shift;
    case STEP_MIN:
        return a < b ? left : right;
    case STEP_MAX:
        return a > b ? left : right;
    case STEP_ABS:
        return a < 0 ? 0 - left : left;
    case STEP_WRAP:
        return (uint64_t)wrap_between(a, b, c);
    case STEP_EQUAL:
        return a == b;
    case STEP_LESS:
        return a < b;
    case STEP_BELOW:
        return left < right;
    default:
        return a ? right : (uint64_t)c;
    }
}

int64_t compute_constant(const Step *step, const int64_t operands[3])
{
    int64_t bits = (int64_t)compute_bits(step, operands[0], operands[1], operands[2]);
    return step->is_long ? bits : wrap_between(bits, INT32_MIN, INT32_MAX);
}
