/* Builds the Plan, in an arena of its own that outlives the compiler's. */
#include "compiler/emit/emit.h"

#include <string.h>

void *plan_alloc(Compiler *c, size_t count, size_t size)
{
    if (count == 0)
        return NULL;
    void *memory = arena_alloc(&c->plan->arena, count, size);
    if (!memory)
        compiler_abandon(c, STATUS_NO_MEMORY);
    return memory;
}

const char *plan_string(Compiler *c, const char *string)
{
    if (!string)
        return NULL;
    size_t size = strlen(string) + 1;
    return memcpy(PLAN_ARRAY(c, char, size), string, size);
}

PlanField plan_field(Compiler *c, PlanField field)
{
    field.name = plan_string(c, field.name);
    field.descriptor = plan_string(c, field.descriptor);
    return field;
}

static void begin_plan(Compiler *c)
{
    Arena arena = {0};
    c->plan = ARENA_ARRAY(&arena, Plan, 1);
    if (!c->plan)
        compiler_abandon(c, STATUS_NO_MEMORY);
    c->plan->arena = arena;
    c->plan->fast_math = c->request->fast_math;
    PlanNode *nodes = PLAN_ARRAY(c, PlanNode, c->nodes.count);
    for (uint32_t i = 0; i < c->nodes.count; i++) {
        nodes[i] = c->nodes.items[i];
        nodes[i].field = plan_field(c, nodes[i].field);
    }
    c->plan->nodes = nodes;
    c->plan->node_count = c->nodes.count;
}

void emit_refusal(Compiler *c)
{
    begin_plan(c);
}

static PlanArg argument_for(const Emitter *e, const Input *input)
{
    static const ArgKind kinds[] = {
        [INPUT_SCALAR] = ARG_SCALAR, [INPUT_LENGTH] = ARG_LENGTH, [INPUT_HANDLE] = ARG_HANDLE,
        [INPUT_BUFFER] = ARG_BUFFER, [INPUT_LOCAL] = ARG_LOCAL,   [INPUT_QUERY] = ARG_GLOBAL_SIZE};
    PlanArg arg = {.kind = kinds[input->kind],
                   .name = plan_string(e->c, input_description(e, input)),
                   .type = input->type,
                   .node = input->node ? input->node->node : NODE_NONE,
                   .read = input->read,
                   .written = input->written,
                   .is_constant = input->is_constant,
                   .dimension = input->dimension};
    if (input->kind == INPUT_QUERY && input->query == QUERY_PASS)
        arg.kind = ARG_PASS;
    if (input->field)
        arg.field = plan_field(e->c, field_for_plan(input->field));
    if (input->kind == INPUT_HANDLE && input->node)
        arg.written = input->node->root_written;
    return arg;
}

static const char *heap_name(const Emitter *e)
{
    const char *name = NULL;
    for (uint32_t i = 0; i < e->inputs.count; i++) {
        const Input *root = e->inputs.items[i];
        if (root->kind == INPUT_HANDLE)
            name = compiler_format(e->c, "%s %s", name ? compiler_format(e->c, "%s,", name) : "the data in",
                                   input_label(e, root));
    }
    return name ? plan_string(e->c, name) : "the kernel's fields";
}

/* put_kernel_parameters follows the same order. */
static void plan_arguments(const Emitter *e)
{
    PlanArg *args = PLAN_ARRAY(e->c, PlanArg, 3 * (size_t)e->inputs.count + 3);
    uint32_t count = 0;
    for (uint32_t i = 0; i < e->inputs.count; i++) {
        Input *input = e->inputs.items[i];
        if (!is_kernel_argument(input))
            continue;
        input->argument = count;
        args[count++] = argument_for(e, input);
        if (input->kind == INPUT_BUFFER)
            args[count++] = (PlanArg){.kind = ARG_SHIFT, .name = "shift", .node = NODE_NONE};
        if (input->may_be_in_heap) {
            args[count] = args[input->argument];
            args[count++].kind = ARG_HANDLE_IF_SHARED;
        }
    }
    for (uint32_t i = 0; i < e->inputs.count; i++)
        if (e->inputs.items[i]->kind == INPUT_LOCAL && is_kernel_argument(e->inputs.items[i]))
            plan_local_terms(e, e->inputs.items[i], &args[e->inputs.items[i]->argument]);
    args[count++] = (PlanArg){.kind = ARG_SLICE, .name = "slice", .node = NODE_NONE};
    if (e->uses_heap)
        args[count++] = (PlanArg){.kind = ARG_HEAP, .name = heap_name(e), .node = NODE_NONE};
    if (e->kernel->entry->can_fail)
        args[count++] = (PlanArg){.kind = ARG_FAULT, .name = "fault", .node = NODE_NONE};
    e->plan->args = args;
    e->plan->arg_count = count;
}

bool is_kernel_argument(const Input *input)
{
    if (input->kind == INPUT_QUERY)
        return input->query == QUERY_GLOBAL_SIZE || input->query == QUERY_PASS;
    return input->kind != INPUT_PRIVATE && input->length == 0;
}

static const char *kernel_name(const Emitter *e)
{
    const char *name = e->a->nodes.items[NODE_ROOT]->klass->name_in_file;
    const char *last_slash = strrchr(name, '/');
    return compiler_format(e->c, "run_%s", mangle(e->c, last_slash ? last_slash + 1 : name));
}

static void plan_second_form(Emitter *e)
{
    const Function *entry = e->kernel->entry;
    if (entry->barrier_count > 0)
        e->control = find_group_control(e->c, entry->func);
    else if (!e->plan->uses_groups)
        e->merging = find_merging(e->c, entry->func);
    e->plan->has_plain_barriers = e->control != NULL;
    if (e->merging)
        e->plan->merging = e->merging->costs;
}

void emit(Kernel *kernel)
{
    Compiler *c = kernel->analysis->c;
    begin_plan(c);
    Emitter e = {.c = c, .a = kernel->analysis, .kernel = kernel, .plan = c->plan};
    survey(&e);
    check_local_arrays(&e);
    fix_small_local_arrays(&e);
    plan_arguments(&e);
    plan_heap(&e);
    plan_sites(&e);
    plan_second_form(&e);
    plan_outline(&e);
    e.plan->kernel_name = plan_string(c, kernel_name(&e));
    put_program(&e);
    e.plan->source = plan_string(c, compiler_take_text(c, &c->source));
}
