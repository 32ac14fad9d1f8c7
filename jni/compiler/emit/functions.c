/* The program around the bodies: signatures, the kernel's prologue, and the struct in which the kernel hands
 * its inputs to other functions. */
#include "compiler/emit/emit.h"

static bool has_barriers(const Emitter *e)
{
    return e->kernel->entry->barrier_count > 0;
}

bool has_group_start(const Emitter *e)
{
    return has_barriers(e) || e->local_declarations.count > 0;
}

static bool is_pointer(const Input *input)
{
    return input->kind == INPUT_BUFFER || input->kind == INPUT_LOCAL || input->kind == INPUT_PRIVATE;
}

static const char *space_of(const Input *input)
{
    if (input->kind != INPUT_BUFFER)
        return input->kind == INPUT_LOCAL ? "__local" : "__private";
    return input->is_constant ? "__constant" : input->written ? "__global" : "__global const";
}

static void put_declarator(const Emitter *e, const Input *input, const char *pointer_qualifier)
{
    if (!is_pointer(input)) {
        put(e, "%s %s", opencl_type(stack_type(input->type)), input->name);
        return;
    }
    put(e, "%s %s *%s%s", space_of(input), opencl_type(input->type), pointer_qualifier, input->name);
}

/* A restricted pointer would let the driver keep a value in a register across a barrier. */
static const char *restriction(const Emitter *e, bool written, bool aliased)
{
    return aliased || (written && has_barriers(e)) ? "" : "restrict ";
}

static void put_kernel_parameters(const Emitter *e)
{
    bool heap_is_aliased = false;
    for (uint32_t i = 0; i < e->inputs.count; i++) {
        const Input *input = e->inputs.items[i];
        if (!is_kernel_argument(input))
            continue;
        put(e, "\n    ");
        put_declarator(e, input, restriction(e, input->written, input->may_be_in_heap));
        if (input->kind == INPUT_BUFFER)
            put(e, ", long %s_shift", input->name);
        if (input->may_be_in_heap)
            put(e, ", uint %s_handle", input->name);
        put(e, ",");
        heap_is_aliased |= input->may_be_in_heap;
    }
    put(e, "\n    int8 slice");
    if (e->uses_heap)
        put(e, ",\n    %s ulong *%sheap", heap_qualifier(e), restriction(e, e->writes_heap, heap_is_aliased));
    if (e->kernel->entry->can_fail)
        put(e, ",\n    __global Fault *restrict fault");
}

/* Sizes and ids are those of the whole range, whichever slice of it this is. */
static void put_query(const Emitter *e, const Input *input)
{
    uint32_t d = input->dimension;
    if (e->body.merging && input->query == QUERY_GLOBAL_ID && d < 2)
        return;
    put(e, "    int %s = ", input->name);
    if (input->query == QUERY_GLOBAL_ID)
        put(e, "id%u;\n", d);
    else if (input->query == QUERY_GROUP_ID)
        put(e, "slice.s%u + (int)get_group_id(%u);\n", d, d);
    else if (input->query == QUERY_GROUP_COUNT)
        put(e, "global_size%u / (int)get_local_size(%u);\n", d, d);
    else
        put(e, "get_%s(%u);\n", input_label(e, input), d);
}

static void put_ids(const Emitter *e)
{
    if (e->body.merging)
        put_merged_ids(e);
    for (uint32_t d = 0; !e->body.merging && d < 3; d++)
        put(e, "    int id%u = slice.s%u * (int)get_local_size(%u) + (int)get_global_id(%u);\n", d, d, d, d);
    if (!e->plan->uses_groups)
        put(e, "    if (!WHOLE_TILES && (id0 >= slice.s4 || id1 >= slice.s5 || id2 >= slice.s6)) return;\n");
}

/* In bytes, since optimisers would add a shift in elements to every index instead. */
static void put_shift(const Emitter *e, const Input *buffer)
{
    const char *qualifier = space_of(buffer);
    put(e, "    %s = (%s %s *)((%s char *)%s + %s_shift);\n", buffer->name, qualifier,
        opencl_type(buffer->type), qualifier, buffer->name, buffer->name);
}

static void put_input_values(const Emitter *e)
{
    for (uint32_t i = 0; i < e->inputs.count; i++) {
        const Input *input = e->inputs.items[i];
        if (input->kind == INPUT_PRIVATE)
            put(e, "    %s %s[%u];\n", opencl_type(input->type), input->name,
                input->length > 0 ? input->length : 1);
        else if (input->kind == INPUT_LOCAL && !is_kernel_argument(input))
            put(e, "    __local %s %s[%u] __attribute__((aligned(16)));\n", opencl_type(input->type),
                input->name, input->length);
        else if (!is_kernel_argument(input))
            put_query(e, input);
        else if (input->kind == INPUT_BUFFER)
            put_shift(e, input);
        if (input->may_be_in_heap)
            put(e, "    if (%s_handle) %s = (%s %s *)(heap + %s_handle + 1);\n", input->name, input->name,
                heap_qualifier(e), opencl_type(input->type), input->name);
    }
}

static void put_group_start(Emitter *e)
{
    if (has_barriers(e))
        put(e, "    __local uint running[2], broken[2];\n");
    put(e, "    int place = (get_local_id(2) * get_local_size(1) + get_local_id(1)) * get_local_size(0) + "
           "get_local_id(0);\n"
           "    int items = get_local_size(0) * get_local_size(1) * get_local_size(2);\n");
    if (e->body.control)
        put(e, "    if (CAN_FAIL && place == 0) broken[0] = broken[1] = 0;\n");
    else if (has_barriers(e))
        put(e, "    if (place == 0) running[0] = running[1] = broken[0] = broken[1] = 0;\n");
    for (uint32_t i = 0; i < e->local_declarations.count; i++) {
        const Insn *declaration = e->local_declarations.items[i];
        put(e, "    for (int k = place; k < ");
        put_operand(e, declaration->args[0]);
        put(e, "; k += items) %s[k] = 0;\n", declaration->memory->input->name);
    }
    put(e, "    barrier(CLK_LOCAL_MEM_FENCE);\n");
}

typedef VEC(const Input *) InputList;

static InputList shared_inputs(const Emitter *e)
{
    InputList shared = {0};
    Map seen = {0};
    for (uint32_t i = 0; i + 1 < e->functions.count; i++) {
        const Function *function = e->functions.items[i];
        for (uint32_t j = 0; j < function->inputs.count; j++)
            if ((*map_slot(e->c, &seen, (uintptr_t)function->inputs.items[j], 0))++ == 0)
                VEC_PUSH(e->c, shared, function->inputs.items[j]);
    }
    return shared;
}

static void put_shared_type(const Emitter *e, InputList shared)
{
    put(e, "\ntypedef struct {\n    int failed;\n");
    for (uint32_t i = 0; i < shared.count; i++) {
        put(e, "    ");
        put_declarator(e, shared.items[i], "");
        put(e, ";\n");
    }
    if (e->uses_heap)
        put(e, "    %s ulong *heap;\n", heap_qualifier(e));
    if (e->kernel->entry->can_fail)
        put(e, "    __global Fault *fault;\n");
    put(e, "} Shared;\n");
}

static void put_kernel(Emitter *e, InputList shared)
{
    put(e, "\n__kernel void %s(", e->plan->kernel_name);
    put_kernel_parameters(e);
    put(e, ")\n{\n");
    put_ids(e);
    put_input_values(e);
    if (has_group_start(e))
        put_group_start(e);
    if (e->functions.count > 1) {
        put(e, "    Shared inputs = {0");
        for (uint32_t i = 0; i < shared.count; i++)
            put(e, ", %s", shared.items[i]->name);
        put(e, "%s%s}, *shared = &inputs;\n", e->uses_heap ? ", heap" : "",
            e->function->can_fail ? ", fault" : "");
    }
    put_body(e);
    put(e, "}\n");
}

static void put_kernels(Emitter *e, InputList shared)
{
    if (!e->merging && !e->control) {
        put_kernel(e, shared);
        return;
    }
    put(e, "\n#if %s", e->merging ? "MERGED_X * MERGED_Y == 1" : "!PLAIN_BARRIERS");
    put_kernel(e, shared);
    put(e, "#else");
    e->body = (Body){.merging = e->merging, .control = e->control};
    put_kernel(e, shared);
    put(e, "#endif\n");
}

static void put_function(Emitter *e)
{
    const Function *function = e->function;
    const Func *func = function->func;
    put(e, "\n__attribute__((%s)) %s %s(Shared *shared", function->stays_apart ? "noinline" : "always_inline",
        opencl_type(func->result), function->name);
    for (uint32_t i = 0; i < func->params.count; i++)
        put(e, ", %s v%u", opencl_type(func->params.items[i]->type), func->params.items[i]->id);
    put(e, ")\n{\n");
    for (uint32_t i = 0; i < function->inputs.count; i++) {
        put(e, "    ");
        put_declarator(e, function->inputs.items[i], "");
        put(e, " = shared->%s;\n", function->inputs.items[i]->name);
    }
    if (function->uses_heap)
        put(e, "    %s ulong *heap = shared->heap;\n", heap_qualifier(e));
    if (function->can_fail)
        put(e, "    __global Fault *fault = shared->fault;\n");
    put_body(e);
    put(e, "}\n");
}

void put_program(Emitter *e)
{
    InputList shared = shared_inputs(e);
    if (e->functions.count > 1)
        put_shared_type(e, shared);
    for (uint32_t i = 0; i < e->functions.count; i++) {
        e->function = e->functions.items[i];
        if (e->function == e->kernel->entry)
            put_kernels(e, shared);
        else
            put_function(e);
    }
    const char *functions = compiler_take_text(e->c, &e->c->source);
    put_settings(e);
    put_prelude(e);
    text_puts(&e->c->source, functions);
}
