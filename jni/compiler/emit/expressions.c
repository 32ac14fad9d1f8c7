/* Each value as an OpenCL C expression that has Java's result. Signed overflow is undefined there, so
 * integers wrap as unsigned. */
#include "compiler/emit/emit.h"

#include "compiler/directives.h"

void put_operand(Emitter *e, const Insn *value)
{
    if (value->op == OP_CONST) {
        put_constant(e, value);
    } else if (value->op == OP_INPUT) {
        put(e, "%s%s", value->input->name, item_subscript(e, value));
    } else if (!e->is_inline || e->is_inline[value->id]) {
        put(e, "(");
        put_expression(e, value);
        put(e, ")");
    } else {
        put(e, "v%u%s", value->id, item_subscript(e, value));
    }
}

static void put_operands(Emitter *e, const Insn *insn)
{
    for (uint32_t i = 0; i < insn->arg_count; i++) {
        put(e, "%s", i > 0 ? ", " : "");
        put_operand(e, insn->args[i]);
    }
}

static void put_call(Emitter *e, const char *function, const Insn *insn)
{
    put(e, "%s(", function);
    put_operands(e, insn);
    put(e, ")");
}

static void put_helper_call(Emitter *e, const char *helper, const Insn *insn)
{
    put_call(e, use_helper(e, helper, insn->type, NULL), insn);
}

const char *heap_qualifier(const Emitter *e)
{
    return e->writes_heap ? "__global" : "__global const";
}

void put_place(Emitter *e, const Insn *access)
{
    const Memory *memory = access->memory;
    if (memory->kind == MEMORY_ARGUMENT || memory->kind == MEMORY_PRIVATE) {
        put(e, "%s", memory->input ? memory->input->name : memory->name);
        if (memory->copies > 1) {
            put(e, "[%u * ", memory->length);
            put_form(e, "$0 + $1]", access);
        } else {
            put_form(e, "[$1]", access);
        }
        return;
    }
    put(e, "((%s %s *)", heap_qualifier(e), opencl_type(memory->type));
    if (memory->kind == MEMORY_ELEMENTS) {
        put_form(e, "(heap + (uint)$0 + 1))[$1]", access);
        return;
    }
    uint32_t offset = memory->kind == MEMORY_LENGTH ? HEAP_ARRAY_LENGTH : memory->offset;
    if (memory->kind == MEMORY_FIELD)
        offset = memory->use->heap_offset;
    put_form(e, memory->kind == MEMORY_CELL ? "heap)" : "(heap + (uint)$0))", access);
    put(e, "[%u]", offset / java_type_size(memory->type));
}

static bool is_in_written_buffer(const Emitter *e, const Memory *memory)
{
    if (memory->kind == MEMORY_ARGUMENT)
        return memory->input->kind == INPUT_BUFFER && !is_unchanged_buffer(memory->input);
    return memory->kind != MEMORY_PRIVATE && e->writes_heap;
}

/* NVIDIA's optimiser makes one load of `c ? a[i] : b[i]`, and takes it for read-only if either array is. It
 * then misses what the item has just stored. A hidden value keeps its own load. */
void put_load(Emitter *e, const Insn *load)
{
    bool is_hidden = is_in_written_buffer(e, load->memory);
    if (is_hidden)
        put(e, "%s(", use_helper(e, "hide", load->type, NULL));
    put_place(e, load);
    put(e, "%s", is_hidden ? ")" : "");
}

static void put_atomic(Emitter *e, const Insn *insn)
{
    static const char *const names[ATOMIC_KINDS] = {"add", "min", "max",  "and",
                                                    "or",  "xor", "xchg", "cmpxchg"};
    Atomic kind = (Atomic)insn->variant;
    bool is_basic = kind == ATOMIC_ADD || kind >= ATOMIC_EXCHANGE;
    const Input *input = insn->memory->input;
    if (insn->type == TYPE_INT || (insn->type == TYPE_LONG && is_basic)) {
        put(e, "%s_%s(&", insn->type == TYPE_INT ? "atomic" : "atom", names[kind]);
    } else {
        const char *space = input && input->kind == INPUT_LOCAL ? "local" : "global";
        put(e, "%s(&", use_helper(e, compiler_format(e->c, "atomic_%s", names[kind]), insn->type, space));
    }
    put_place(e, insn);
    put_form(e, kind == ATOMIC_COMPARE_EXCHANGE ? ", $3, $2)" : ", $2)", insn);
}

static void put_division(Emitter *e, const Insn *insn)
{
    const Insn *divisor = insn->args[1];
    bool divides = insn->op == OP_DIV;
    bool is_harmless = divisor->op == OP_CONST && divisor->bits + 1 > 1;
    if (!is_real(insn->type) && !is_harmless)
        put_helper_call(e, divides ? "quotient" : "remainder", insn);
    else if (insn->type == TYPE_FLOAT && divides && !e->plan->fast_math)
        put_helper_call(e, "divide", insn);
    else
        put_form(e, divides ? "$0 / $1" : is_real(insn->type) ? "fmod($0, $1)" : "$0 % $1", insn);
}

static void put_conversion(Emitter *e, const Insn *insn)
{
    JavaType from = insn->args[0]->type;
    if (is_real(from) && !is_real(insn->type)) /* some drivers saturate a NaN to the minimum */
        put_form(e, "isnan($0) ? 0 : convert_$T_sat($0)", insn);
    else if (from == TYPE_LONG && insn->type == TYPE_FLOAT)
        put_helper_call(e, "long_to", insn);
    else if (from == TYPE_INT && insn->type == TYPE_LONG)
        put_helper_call(e, "widen", insn);
    else
        put_form(e, "($T)$0", insn);
}

/* NULL if OpenCL's own function has Java's result. */
static const char *builtin_helper(const Emitter *e, const Insn *insn)
{
    bool chooses = insn->variant == BUILTIN_MIN || insn->variant == BUILTIN_MAX;
    if (!is_real(insn->type) || (e->plan->fast_math && !(chooses && has_directive(e->c, "special-values"))))
        return NULL;
    switch ((Builtin)insn->variant) {
    case BUILTIN_SQRT:
        return insn->type == TYPE_FLOAT ? "sqrt" : NULL;
    case BUILTIN_MIN:
    case BUILTIN_MAX:
    case BUILTIN_POW:
    case BUILTIN_LOG10:
        return builtin_info[insn->variant].function;
    default:
        return NULL;
    }
}

static void put_builtin(Emitter *e, const Insn *insn)
{
    const char *function = builtin_info[insn->variant].function;
    const char *helper = builtin_helper(e, insn);
    if (helper) {
        put_helper_call(e, helper, insn);
    } else if (insn->variant == BUILTIN_REINTERPRET) {
        put_form(e, "as_$T($0)", insn);
    } else if (insn->variant == BUILTIN_ABS && !is_real(insn->type)) {
        put_form(e, "$0 < 0 ? ", insn);
        put_helper_call(e, "negate", insn);
        put_form(e, " : $0", insn);
    } else {
        bool chooses = insn->variant == BUILTIN_MIN || insn->variant == BUILTIN_MAX;
        put(e, "%s", chooses && is_real(insn->type) ? "f" : "");
        put_call(e, function, insn);
    }
}

static const char *plain_form(const Insn *insn)
{
    static const char *const forms[] = {[OP_ADD] = "($T)(($U)$0 + ($U)$1)",
                                        [OP_SUB] = "($T)(($U)$0 - ($U)$1)",
                                        [OP_MUL] = "($T)(($U)$0 * ($U)$1)",
                                        [OP_AND] = "$0 & $1",
                                        [OP_OR] = "$0 | $1",
                                        [OP_XOR] = "$0 ^ $1",
                                        [OP_SHL] = "($T)(($U)$0 << $1)", /* OpenCL masks the count too */
                                        [OP_SHR] = "$0 >> $1",
                                        [OP_USHR] = "($T)(($U)$0 >> $1)",
                                        [OP_EQ] = "$0 == $1",
                                        [OP_NE] = "$0 != $1",
                                        [OP_LT] = "$0 < $1",
                                        [OP_GE] = "$0 >= $1",
                                        [OP_GT] = "$0 > $1",
                                        [OP_LE] = "$0 <= $1",
                                        [OP_BELOW] = "(uint)$0 < (uint)$1",
                                        [OP_SELECT] = "$0 ? $1 : $2"};
    static const char *const real_forms[] = {
        [OP_ADD] = "$0 + $1", [OP_SUB] = "$0 - $1", [OP_MUL] = "$0 * $1", [OP_NEG] = "-$0"};
    if (insn->op == OP_ORDER)
        return insn->variant ? "$0 < $1 ? -1 : $0 == $1 ? 0 : 1" : "$0 > $1 ? 1 : $0 == $1 ? 0 : -1";
    return is_real(insn->type) && insn->op <= OP_NEG ? real_forms[insn->op] : forms[insn->op];
}

/* Where it is proved that C's operator has Java's result, the driver can do more with it. */
static void put_proved_form(Emitter *e, const Insn *insn)
{
    static const char *const forms[] = {[OP_ADD] = "$0 + $1",
                                        [OP_SUB] = "$0 - $1",
                                        [OP_MUL] = "$0 * $1",
                                        [OP_DIV] = "($T)(($U)$0 / ($U)$1)",
                                        [OP_REM] = "($T)(($U)$0 % ($U)$1)"};
    put(e, "PROVED_%u ? ", insn->fact);
    put_form(e, forms[insn->op], insn);
    put(e, " : ");
}

/* The integer that insn negates, or NULL. */
static const Insn *negated_by(const Insn *insn)
{
    if (is_real(insn->type) || (insn->op != OP_NEG && insn->op != OP_SUB && insn->op != OP_MUL))
        return NULL;
    if (insn->op == OP_NEG || (insn->op == OP_MUL && is_constant(insn->args[1], -1)))
        return insn->args[0];
    return is_constant(insn->args[0], insn->op == OP_SUB ? 0 : -1) ? insn->args[1] : NULL;
}

static void put_through(Emitter *e, const char *helper, const Insn *value)
{
    put(e, "%s(", use_helper(e, helper, value->type, NULL));
    put_operand(e, value);
    put(e, ")");
}

static void put_ordering(Emitter *e, const Insn *insn)
{
    static const char *const rest[] = {[OP_LT] = " < $1",
                                       [OP_GE] = " >= $1",
                                       [OP_GT] = " > $1",
                                       [OP_LE] = " <= $1",
                                       [OP_BELOW] = " < (uint)$1"};
    if (!compares_counter_with_its_start(insn)) {
        put_form(e, plain_form(insn), insn);
        return;
    }
    put(e, "%s", insn->op == OP_BELOW ? "(uint)" : "");
    put_through(e, "hide", insn->args[0]);
    put_form(e, rest[insn->op], insn);
}

void put_expression(Emitter *e, const Insn *insn)
{
    if (insn->fact != 0 && !e->body.ignores_facts)
        put_proved_form(e, insn);
    if (negated_by(insn)) {
        put_through(e, "negate", negated_by(insn));
        return;
    }
    switch (insn->op) {
    case OP_LT:
    case OP_GE:
    case OP_GT:
    case OP_LE:
    case OP_BELOW:
        put_ordering(e, insn);
        break;
    case OP_ADD:
    case OP_SUB:
        if (is_real(insn->type) && !e->plan->fast_math)
            put_helper_call(e, insn->op == OP_ADD ? "add" : "subtract", insn);
        else
            put_form(e, plain_form(insn), insn);
        break;
    case OP_DIV:
    case OP_REM:
        put_division(e, insn);
        break;
    case OP_CONVERT:
        put_conversion(e, insn);
        break;
    case OP_NARROW:
        put_helper_call(e, compiler_format(e->c, "%s_to", java_type_name((JavaType)insn->variant)), insn);
        break;
    case OP_BUILTIN:
        put_builtin(e, insn);
        break;
    case OP_LOAD:
    case OP_FETCH:
        put_load(e, insn);
        break;
    case OP_ATOMIC:
        put_atomic(e, insn);
        break;
    case OP_ALLOCATE:
        put(e, "%s(heap, %u, %u)", use_helper(e, "allocate", TYPE_VOID, NULL),
            insn->heap_class->size / HEAP_UNIT, insn->heap_class->tag);
        break;
    case OP_CALL:
        put(e, "%s(shared%s", insn->site->callee->name, insn->arg_count > 0 ? ", " : "");
        put_operands(e, insn);
        put(e, ")");
        break;
    default:
        put_form(e, plain_form(insn), insn);
    }
}
