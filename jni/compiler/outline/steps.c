/* The step for each integer value. What the evaluation cannot follow is anything of its type. */
#include "compiler/outline/outliner.h"

#include "base/footprint.h"

#include <string.h>

enum {
    MAX_UNIFORM_DEPTH = 6
};

StepId add_step(Outliner *o, Step step)
{
    VEC_PUSH(o->c, o->steps, step);
    return o->steps.count - 1;
}

StepId number_step(Outliner *o, int64_t number)
{
    StepId *known = map_slot(o->c, &o->number_index, (uint64_t)number, 0);
    if (*known == 0)
        *known =
            add_step(o, (Step){.kind = STEP_NUMBER, .is_long = true, .is_uniform = true, .number = number});
    return *known;
}

static StepId given_step(Outliner *o, GivenKind kind, uint32_t index, uint32_t depth)
{
    StepId *known = map_slot(o->c, &o->given_index, index, (uint64_t)kind << 32 | depth);
    if (*known == 0) {
        VEC_PUSH(o->c, o->givens, ((Given){kind, index, depth}));
        *known = add_step(
            o,
            (Step){.kind = STEP_GIVEN, .is_long = true, .is_uniform = true, .number = o->givens.count - 1});
    }
    return *known;
}

static bool has_uniform_operands(const Outliner *o, const Step *step)
{
    const Step *steps = o->steps.items;
    return steps[step->operands[0]].is_uniform && steps[step->operands[1]].is_uniform &&
           steps[step->operands[2]].is_uniform;
}

static StepId add_operation(Outliner *o, Step step)
{
    step.is_uniform = step.fact == 0 && has_uniform_operands(o, &step);
    return add_step(o, step);
}

StepId operation_step(Outliner *o, StepKind kind, StepId left, StepId right)
{
    return add_operation(o, (Step){.kind = kind, .operands = {left, right}});
}

static StepId between_step(Outliner *o, bool is_long, StepId low, StepId high)
{
    return add_step(o, (Step){.kind = STEP_BETWEEN, .is_long = is_long, .operands = {low, high}});
}

static StepId lowest_of(Outliner *o, JavaType type)
{
    uint32_t bits = 8 * java_type_size(type);
    return number_step(o, type == TYPE_CHAR ? 0 : -(INT64_MAX >> (64 - bits)) - 1);
}

static StepId highest_of(Outliner *o, JavaType type)
{
    return number_step(o, type == TYPE_CHAR ? UINT16_MAX : INT64_MAX >> (64 - 8 * java_type_size(type)));
}

StepId unknown_step(Outliner *o, JavaType type)
{
    StepId low = lowest_of(o, type);
    return between_step(o, type == TYPE_LONG, low, highest_of(o, type));
}

static void add_id_steps(Outliner *o, uint32_t d)
{
    StepId size = given_step(o, GIVEN_GLOBAL_SIZE, d, 0);
    StepId group = o->e->plan->uses_groups ? given_step(o, GIVEN_GROUP_SIZE, d, 0) : 0;
    StepId position = add_step(o, (Step){.kind = STEP_POSITION, .operands = {group}, .number = d});
    o->queries[QUERY_GLOBAL_SIZE][d] = size;
    o->queries[QUERY_GLOBAL_ID][d] = position;
    if (!o->e->plan->uses_groups)
        return;
    StepId local = add_step(o, (Step){.kind = STEP_LOCAL_ID, .operands = {group}});
    o->queries[QUERY_LOCAL_ID][d] = local;
    o->queries[QUERY_GROUP_ID][d] = position;
    o->queries[QUERY_LOCAL_SIZE][d] = group;
    o->queries[QUERY_GROUP_COUNT][d] = operation_step(o, STEP_DIVIDE, size, group);
    o->queries[QUERY_GLOBAL_ID][d] =
        operation_step(o, STEP_ADD, operation_step(o, STEP_MULTIPLY, position, group), local);
}

void add_query_steps(Outliner *o)
{
    for (uint32_t d = 0; d < 3; d++)
        add_id_steps(o, d);
    StepId last_pass = given_step(o, GIVEN_LAST_PASS, 0, 0);
    StepId pass = between_step(o, false, number_step(o, 0), last_pass);
    for (uint32_t d = 0; d < 3; d++)
        o->queries[QUERY_PASS][d] = pass;
}

void add_access_steps(Outliner *o, const Insn *access, StepId index)
{
    uint32_t argument = accessed_buffer(access)->argument;
    Step step = {.operands = {index, given_step(o, GIVEN_LENGTH, argument, 0)}, .number = argument};
    step.kind = STEP_READ;
    if (access->op != OP_STORE)
        add_step(o, step);
    step.kind = STEP_WRITE;
    if (access->op == OP_STORE || access->op == OP_ATOMIC)
        add_step(o, step);
}

uint32_t fact_for(Outliner *o, Insn *insn)
{
    if (insn->fact == 0)
        insn->fact = ++o->fact_count;
    return insn->fact;
}

/* The field's array of references from which a handle was loaded, and how many loads down; else NULL. */
static const Input *root_of_row(const Insn *handle, uint32_t *depth)
{
    for (*depth = 0; *depth < MAX_ROW_DEPTH; ++*depth) {
        if ((handle->op != OP_LOAD && handle->op != OP_FETCH) || handle->memory->kind != MEMORY_ELEMENTS)
            break;
        handle = handle->args[0];
    }
    if (handle->op != OP_INPUT || handle->input->kind != INPUT_HANDLE || !handle->input->node)
        return NULL;
    const char *name = handle->input->node->klass->name;
    size_t dimensions = strspn(name, "[");
    return *depth < dimensions + (dimensions > 0 && name[dimensions] == 'L') ? handle->input : NULL;
}

static StepId loaded_step(Outliner *o, const Insn *load)
{
    bool is_length = load->memory->kind == MEMORY_LENGTH;
    uint32_t depth = 0;
    const Input *root = o->rows_are_fixed ? root_of_row(is_length ? load->args[0] : load, &depth) : NULL;
    if (!root)
        return unknown_step(o, load->memory->type);
    StepId low = given_step(o, is_length ? GIVEN_SHORTEST_ROW : GIVEN_LOWEST_HANDLE, root->argument, depth);
    StepId high =
        is_length ? given_step(o, GIVEN_LONGEST_ROW, root->argument, depth) : highest_of(o, TYPE_INT);
    return between_step(o, false, low, high);
}

/* STEP_NUMBER if there is none. */
static StepKind kind_of_operation(const Insn *insn)
{
    static const StepKind kinds[OP_SELECT + 1] = {
        [OP_ADD] = STEP_ADD,        [OP_SUB] = STEP_SUBTRACT,    [OP_MUL] = STEP_MULTIPLY,
        [OP_DIV] = STEP_DIVIDE,     [OP_REM] = STEP_REMAINDER,   [OP_NEG] = STEP_SUBTRACT,
        [OP_AND] = STEP_AND,        [OP_OR] = STEP_OR,           [OP_XOR] = STEP_XOR,
        [OP_SHL] = STEP_SHIFT_LEFT, [OP_SHR] = STEP_SHIFT_RIGHT, [OP_USHR] = STEP_SHIFT_RIGHT_UNSIGNED,
        [OP_CONVERT] = STEP_WRAP,   [OP_NARROW] = STEP_WRAP,     [OP_EQ] = STEP_EQUAL,
        [OP_NE] = STEP_EQUAL,       [OP_LT] = STEP_LESS,         [OP_GE] = STEP_LESS,
        [OP_GT] = STEP_LESS,        [OP_LE] = STEP_LESS,         [OP_BELOW] = STEP_BELOW,
        [OP_SELECT] = STEP_SELECT};
    if (insn->arg_count == 0 || !is_integral(insn) || !is_integral(insn->args[0]))
        return STEP_NUMBER;
    if (insn->op != OP_BUILTIN)
        return insn->op < COUNT_OF(kinds) ? kinds[insn->op] : STEP_NUMBER;
    if (insn->variant == BUILTIN_MIN || insn->variant == BUILTIN_MAX)
        return insn->variant == BUILTIN_MIN ? STEP_MIN : STEP_MAX;
    return insn->variant == BUILTIN_ABS ? STEP_ABS : STEP_NUMBER;
}

static bool can_use_fact(const Expansion *x, const Insn *insn)
{
    if (insn->op == OP_DIV || insn->op == OP_REM)
        return true;
    bool may_wrap = insn->op == OP_ADD || insn->op == OP_SUB || insn->op == OP_MUL;
    return may_wrap && insn->type == TYPE_INT && x->summary->is_addressing[insn->id];
}

static StepId computed_step(Outliner *o, const Expansion *x, Insn *insn)
{
    Op op = insn->op;
    Step step = {.kind = kind_of_operation(insn), .is_long = insn->type == TYPE_LONG};
    bool swaps = op == OP_GT || op == OP_LE || op == OP_NEG;
    for (uint32_t i = 0; i < insn->arg_count; i++)
        step.operands[swaps ? 1 - i : i] = value_step(o, x, insn->args[i]);
    if (step.kind == STEP_WRAP) {
        JavaType type = op == OP_NARROW ? (JavaType)insn->variant : insn->type;
        step.operands[1] = lowest_of(o, type);
        step.operands[2] = highest_of(o, type);
    }
    /* What is uniform in one call of a function need not be in the next. */
    if (can_use_fact(x, insn) && (x->continuation || !has_uniform_operands(o, &step)))
        step.fact = fact_for(o, insn);
    StepId result = add_operation(o, step);
    bool negates = op == OP_NE || op == OP_GE || op == OP_LE;
    return negates ? operation_step(o, STEP_EQUAL, result, number_step(o, 0)) : result;
}

static StepId new_value_step(Outliner *o, const Expansion *x, Insn *insn)
{
    if (kind_of_operation(insn) != STEP_NUMBER)
        return computed_step(o, x, insn);
    if (insn->op == OP_LOAD || insn->op == OP_FETCH)
        return loaded_step(o, insn);
    bool counts_bits = insn->op == OP_BUILTIN &&
                       (insn->variant == BUILTIN_BIT_COUNT || insn->variant == BUILTIN_LEADING_ZEROS);
    if (!counts_bits)
        return unknown_step(o, insn->type);
    StepId none = number_step(o, 0);
    return between_step(o, false, none, number_step(o, 8 * java_type_size(insn->args[0]->type)));
}

StepId value_step(Outliner *o, const Expansion *x, Insn *value)
{
    if (value->op == OP_CONST)
        return number_step(o, (int64_t)value->bits);
    if (value->op == OP_INPUT && value->input->kind == INPUT_QUERY)
        return o->queries[value->input->query][value->input->dimension];
    if (value->op == OP_INPUT)
        return given_step(o, GIVEN_ARGUMENT, value->input->argument, 0);
    if (x->values[value->id] == 0)
        x->values[value->id] = new_value_step(o, x, value);
    return x->values[value->id];
}

static bool is_uniform_within(const Outliner *o, const Expansion *x, const Insn *value, uint32_t depth)
{
    if (value->op == OP_CONST)
        return true;
    if (value->op == OP_INPUT)
        return value->input->kind != INPUT_QUERY ||
               o->steps.items[o->queries[value->input->query][value->input->dimension]].is_uniform;
    if (x->values[value->id] != 0)
        return o->steps.items[x->values[value->id]].is_uniform;
    bool uniform = depth < MAX_UNIFORM_DEPTH && kind_of_operation(value) != STEP_NUMBER &&
                   !(x->continuation && can_use_fact(x, value));
    for (uint32_t i = 0; uniform && i < value->arg_count; i++)
        uniform = is_uniform_within(o, x, value->args[i], depth + 1);
    return uniform;
}

bool is_uniform_value(const Outliner *o, const Expansion *x, const Insn *value)
{
    return is_uniform_within(o, x, value, 0);
}
