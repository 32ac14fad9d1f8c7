/* Finds what the live instructions use, names it, and works out what the kernel needs of a device. */
#include "compiler/emit/emit.h"

#include "compiler/directives.h"

enum {
    MAX_EXPANDED_SIZE = 15000
};

/* The number in front keeps it clear of every keyword, built-in and macro. */
static const char *unique_name(Emitter *e, char prefix, const char *label, const char *suffix)
{
    return compiler_format(e->c, "%c%u_%s%s", prefix, ++e->name_count, mangle(e->c, label), suffix);
}

static void count_private_bytes(const Emitter *e, uint32_t bytes, const Trace *origin)
{
    e->plan->private_bytes += bytes;
    if (e->plan->private_bytes > MAX_PRIVATE_BYTES) {
        e->c->trace = origin;
        refuse_now(e->c, REFUSE_PRIVATE_MEMORY,
                   "with this one, a work item's arrays take %u bytes; it has %d", e->plan->private_bytes,
                   MAX_PRIVATE_BYTES);
    }
}

static void name_input(Emitter *e, Input *input)
{
    if (input->name)
        return;
    const char *label = input_label(e, input);
    if (input->kind == INPUT_QUERY)
        input->name = compiler_format(e->c, "%s%u", label, input->dimension);
    else
        input->name = unique_name(e, 'a', label, input->kind == INPUT_LENGTH ? "_length" : "");
    VEC_PUSH(e->c, e->inputs, input);
    e->uses_handles |= input->kind == INPUT_HANDLE;
    e->plan->needs.doubles |= input->type == TYPE_DOUBLE;
    e->plan->uses_groups |=
        input->kind == INPUT_LOCAL || (input->kind == INPUT_QUERY && input->query != QUERY_GLOBAL_ID &&
                                       input->query != QUERY_GLOBAL_SIZE && input->query != QUERY_PASS);
    count_private_bytes(e, input->length * java_type_size(input->type), NULL);
}

static void use_input(Emitter *e, Function *function, Input *input)
{
    name_input(e, input);
    if (input->last_user != function)
        VEC_PUSH(e->c, function->inputs, input);
    input->last_user = function;
}

static void use_private_array(Emitter *e, Function *function, Memory *array)
{
    if (array->last_user == function)
        return;
    array->last_user = function;
    array->name = array->name ? array->name : unique_name(e, 'p', "array", "");
    VEC_PUSH(e->c, function->private_arrays, array);
    count_private_bytes(e, array->length * array->copies * java_type_size(array->type), array->origin);
}

static void use_memory(Emitter *e, Function *function, const Insn *insn)
{
    Memory *memory = insn->memory;
    bool reads = insn->op == OP_LOAD || insn->op == OP_FETCH || insn->op == OP_ATOMIC;
    bool writes = insn->op == OP_STORE || insn->op == OP_ATOMIC;
    memory->written |= writes;
    e->plan->needs.doubles |= memory->type == TYPE_DOUBLE;
    e->plan->needs.long_atomics |= insn->op == OP_ATOMIC && java_type_size(insn->type) == 8;
    if (memory->kind == MEMORY_ARGUMENT) {
        use_input(e, function, memory->input);
        memory->input->read |= reads;
        memory->input->written |= writes;
    } else if (memory->kind == MEMORY_PRIVATE) {
        use_private_array(e, function, memory);
    } else {
        function->uses_heap = true;
        e->writes_heap |= writes;
        if (memory->kind == MEMORY_FIELD)
            memory->use->read_in_heap |= reads;
        if (memory->kind == MEMORY_CELL && !memory->last_user)
            VEC_PUSH(e->c, e->cells, memory);
        memory->last_user = function;
    }
}

static void use_site(Emitter *e, Function *function, Insn *insn)
{
    VEC_PUSH(e->c, e->sites, insn);
    insn->site->number = e->sites.count;
    function->can_fail = true;
}

static bool computes_with_floats(const Insn *insn)
{
    bool computes = ((op_info[insn->op].flags & PURE) && insn->op != OP_SELECT) || insn->op == OP_ATOMIC;
    if (!computes || (insn->op == OP_BUILTIN && insn->variant == BUILTIN_REINTERPRET))
        return false;
    return insn->type == TYPE_FLOAT || insn->args[0]->type == TYPE_FLOAT;
}

static bool approximates(const Emitter *e, const Insn *insn)
{
    if (insn->op == OP_BUILTIN && insn->variant >= BUILTIN_SIN && insn->variant <= BUILTIN_HYPOT)
        return true;
    return e->plan->fast_math && (is_real(insn->type) || computes_with_floats(insn));
}

static void note_needs(const Emitter *e, const Insn *insn)
{
    PlanNeeds *needs = &e->plan->needs;
    needs->doubles |= insn->type == TYPE_DOUBLE;
    for (uint32_t i = 0; i < insn->arg_count; i++)
        needs->doubles |= insn->args[i]->type == TYPE_DOUBLE;
    if (e->plan->fast_math)
        return;
    needs->float_denormals |= computes_with_floats(insn);
    needs->exact_float_divide |=
        insn->type == TYPE_FLOAT &&
        (insn->op == OP_DIV || (insn->op == OP_BUILTIN && insn->variant == BUILTIN_SQRT));
}

/* Drivers inline every call unless told not to. That can take exponential time, or overflow their stack. */
static void count_call(Function *caller, Function *callee)
{
    callee->stays_apart |= caller->expanded_size + callee->expanded_size > MAX_EXPANDED_SIZE;
    caller->expanded_size += callee->stays_apart ? 0 : callee->expanded_size;
}

static void survey_insn(Emitter *e, Function *function, Insn *insn)
{
    function->expanded_size++;
    note_needs(e, insn);
    e->plan->approximates |= approximates(e, insn);
    for (uint32_t i = 0; i < insn->arg_count; i++)
        if (insn->args[i]->op == OP_INPUT)
            use_input(e, function, insn->args[i]->input);
    switch (insn->op) {
    case OP_DECLARE_LOCAL:
        insn->memory->input->declaration = insn;
        VEC_PUSH(e->c, e->local_declarations, insn);
        use_memory(e, function, insn);
        break;
    case OP_LOAD:
    case OP_FETCH:
    case OP_STORE:
    case OP_ATOMIC:
    case OP_CLEAR:
        use_memory(e, function, insn);
        break;
    case OP_ALLOCATE:
        function->uses_heap = e->writes_heap = e->plan->allocates = true;
        break;
    case OP_BARRIER:
        function->barrier_count++;
        e->plan->uses_groups = true;
        break;
    case OP_CALL:
        count_call(function, insn->site->callee);
        if (insn->site->callee->can_fail)
            use_site(e, function, insn);
        break;
    case OP_CHECK:
    case OP_FAULT:
        use_site(e, function, insn);
        break;
    default:
        break;
    }
}

static void survey_function(Emitter *e, Function *function)
{
    compiler_check_stack(e->c);
    function->name = unique_name(e, 'm', function->context->method->name, "");
    EACH_BLOCK (block, function->func)
        EACH_INSN (insn, block)
            if (insn->op == OP_CALL && !insn->site->callee->name)
                survey_function(e, insn->site->callee);
    EACH_BLOCK (block, function->func)
        EACH_INSN (insn, block)
            survey_insn(e, function, insn);
    e->uses_heap |= function->uses_heap;
    VEC_PUSH(e->c, e->functions, function);
}

/* A field's array may also be a row in the heap. Two copies do no harm unless one of them changes. */
static void find_arrays_shared_with_heap(Emitter *e)
{
    for (uint32_t i = 0; e->uses_handles && i < e->inputs.count; i++) {
        Input *input = e->inputs.items[i];
        const HeapClass *rows =
            input->kind == INPUT_BUFFER ? heap_class_find(e->a, input->node->klass) : NULL;
        input->may_be_in_heap = rows && (input->written || rows->elements_written);
        e->writes_heap |= input->may_be_in_heap && input->written;
    }
}

static void find_constant_arrays(const Emitter *e)
{
    for (uint32_t i = 0; i < e->inputs.count; i++) {
        Input *input = e->inputs.items[i];
        if (!is_unchanged_buffer(input))
            continue;
        const PlanNode *node = &e->c->nodes.items[input->node->node];
        input->is_constant =
            node->parent <= NODE_ROOT &&
            field_directive(e->c, "constant", class_by_id(e->c, node->field.owner), node->field.name);
    }
}

void survey(Emitter *e)
{
    survey_function(e, e->kernel->entry);
    for (uint32_t dimension = 0; dimension < 3; dimension++)
        name_input(e, kernel_query(e->kernel, QUERY_GLOBAL_SIZE, dimension));
    /* The code may be right only for the classes that the host finds there, even where no handle is used. */
    for (uint32_t i = 0; i < e->kernel->inputs.count; i++)
        if (e->kernel->inputs.items[i]->kind == INPUT_HANDLE)
            name_input(e, e->kernel->inputs.items[i]);
    e->uses_heap |= e->uses_handles;
    find_arrays_shared_with_heap(e);
    find_constant_arrays(e);
}
