/* Local memory is reserved before a launch, so the host must know how many arrays there are and how long. */
#include "compiler/emit/emit.h"

enum {
    MOST_FIXED_BYTES = 30 * 1024 /* every device has this much, so no build fails for it */
};

typedef struct Terms {
    Kernel *kernel;
    PlanTerm items[PLAN_MAX_TERMS];
    uint32_t count;
} Terms;

static bool add_term(Terms *terms, TermKind kind, uint64_t value)
{
    if (terms->count == PLAN_MAX_TERMS)
        return false;
    terms->items[terms->count++] = (PlanTerm){kind, (int32_t)value};
    return true;
}

static bool add_input(Terms *terms, const Input *input)
{
    if (input->kind != INPUT_QUERY || input->query == QUERY_GLOBAL_SIZE)
        return input->kind != INPUT_HANDLE && add_term(terms, TERM_ARGUMENT, input->argument);
    if (input->query == QUERY_LOCAL_SIZE)
        return add_term(terms, TERM_GROUP_SIZE, input->dimension);
    return input->query == QUERY_GROUP_COUNT &&
           add_input(terms, kernel_query(terms->kernel, QUERY_GLOBAL_SIZE, input->dimension)) &&
           add_term(terms, TERM_GROUP_SIZE, input->dimension) && add_term(terms, TERM_DIVIDE, 0);
}

/* TERM_CONSTANT if the host cannot do it. */
static TermKind operation_of(const Insn *insn)
{
    static const TermKind kinds[OP_BUILTIN + 1] = {[OP_ADD] = TERM_ADD,
                                                   [OP_SUB] = TERM_SUBTRACT,
                                                   [OP_MUL] = TERM_MULTIPLY,
                                                   [OP_DIV] = TERM_DIVIDE,
                                                   [OP_SHL] = TERM_SHIFT_LEFT,
                                                   [OP_SHR] = TERM_SHIFT_RIGHT,
                                                   [OP_USHR] = TERM_SHIFT_RIGHT_UNSIGNED,
                                                   [OP_REM] = TERM_REMAINDER,
                                                   [OP_AND] = TERM_AND,
                                                   [OP_OR] = TERM_OR};
    if (insn->op == OP_BUILTIN && (insn->variant == BUILTIN_MIN || insn->variant == BUILTIN_MAX))
        return insn->variant == BUILTIN_MIN ? TERM_MIN : TERM_MAX;
    return insn->op < COUNT_OF(kinds) ? kinds[insn->op] : TERM_CONSTANT;
}

static bool add_value(Terms *terms, const Insn *value, uint32_t depth)
{
    if (value->op == OP_CONST)
        return add_term(terms, TERM_CONSTANT, value->bits);
    if (value->op == OP_INPUT)
        return add_input(terms, value->input);
    TermKind operation = operation_of(value);
    return operation != TERM_CONSTANT && depth < PLAN_MAX_TERMS &&
           add_value(terms, value->args[0], depth + 1) && add_value(terms, value->args[1], depth + 1) &&
           add_term(terms, operation, 0);
}

void check_local_arrays(const Emitter *e)
{
    for (uint32_t i = 0; i < e->local_declarations.count; i++) {
        const Insn *insn = e->local_declarations.items[i];
        Terms terms = {.kernel = e->kernel};
        e->c->trace = insn->memory->origin;
        if (insn->block->in_loop)
            refuse(e->c, REFUSE_LOCAL_MEMORY, "a local array is asked for in a loop");
        else if (i > 0 && !dominates(e->local_declarations.items[i - 1]->block, insn->block))
            refuse(e->c, REFUSE_LOCAL_MEMORY, "which local array this is depends on a branch");
        else if (!add_value(&terms, insn->args[0], 0))
            refuse(e->c, REFUSE_LOCAL_MEMORY, "a local array's length is not known before the launch");
    }
    e->c->trace = NULL;
    abandon_if_refused(e->c);
}

/* Declared in the kernel, an array has an address and an alignment that the driver knows. */
void fix_small_local_arrays(const Emitter *e)
{
    uint64_t total = 0;
    for (uint32_t i = 0; i < e->local_declarations.count; i++) {
        const Insn *length = e->local_declarations.items[i]->args[0];
        Input *array = e->local_declarations.items[i]->memory->input;
        uint64_t bytes = (uint32_t)length->bits * (uint64_t)java_type_size(array->type);
        if (length->op != OP_CONST || total + bytes > MOST_FIXED_BYTES)
            continue;
        array->length = (uint32_t)length->bits;
        total += bytes;
    }
}

void plan_local_terms(const Emitter *e, const Input *array, PlanArg *arg)
{
    Terms terms = {.kernel = e->kernel};
    if (!array->declaration || !add_value(&terms, array->declaration->args[0], 0))
        add_term(&terms, TERM_CONSTANT, 0); /* only dead code asks for it */
    PlanTerm *kept = PLAN_ARRAY(e->c, PlanTerm, terms.count);
    for (uint32_t i = 0; i < terms.count; i++)
        kept[i] = terms.items[i];
    arg->terms = kept;
    arg->term_count = terms.count;
}
