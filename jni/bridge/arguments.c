#include "bridge/arguments.h"

#include "bridge/java_arrays.h"
#include "bridge/kept_arrays.h"

#include <stdlib.h>

static void set_word(LaunchArg *out, uint32_t word)
{
    out->kind = LAUNCH_SCALAR;
    out->bytes = sizeof word;
    out->scalar.bits32 = word;
}

static jsize length_of(const Binding *binding, NodeId node)
{
    return kept_arrays_length(binding->env, binding->nodes[node]);
}

static Status read_scalar(const Binding *binding, uint32_t index, LaunchArg *out, Error *err)
{
    const Member *member = &binding->variant->args[index];
    jobject holder = binding_node(binding, binding->variant->plan->args[index].node);
    uint64_t bits = 0;
    TRY(member_read_bits(binding->env, member, holder, &bits, err));
    set_word(out, (uint32_t)bits);
    out->bytes = value_device_size(member->type);
    if (out->bytes == sizeof bits)
        out->scalar.bits64 = bits;
    return STATUS_OK;
}

static void read_buffer(const Heap *heap, const PlanArg *arg, LaunchArg *out)
{
    const Binding *binding = heap->binding;
    bool in_heap =
        binding->variant->nodes[arg->node].may_be_shared && heap_handle_of_node(heap, arg->node) != 0;
    out->kind = LAUNCH_ARRAY;
    out->array = java_array(binding->nodes[arg->node]);
    out->bytes = in_heap ? 0 : (size_t)length_of(binding, arg->node) * java_type_size(arg->type);
    out->element_bytes = java_type_size(arg->type);
    out->is_constant = arg->is_constant;
    out->read = arg->read;
    out->written = arg->written;
}

static Status read_argument(const Heap *heap, const Range *range, uint32_t index, LaunchArg *out, Error *err)
{
    const PlanArg *arg = &heap->binding->variant->plan->args[index];
    *out = (LaunchArg){.name = arg->name};
    switch (arg->kind) {
    case ARG_SCALAR:
        return read_scalar(heap->binding, index, out, err);
    case ARG_BUFFER:
        read_buffer(heap, arg, out);
        break;
    case ARG_SHIFT:
        out->kind = LAUNCH_SHIFT;
        break;
    case ARG_SLICE:
        out->kind = LAUNCH_SLICE;
        break;
    case ARG_LENGTH:
        set_word(out, (uint32_t)length_of(heap->binding, arg->node));
        break;
    case ARG_HANDLE:
    case ARG_HANDLE_IF_SHARED:
        set_word(out, heap_handle_of_node(heap, arg->node));
        break;
    case ARG_GLOBAL_SIZE:
        set_word(out, arg->dimension < range->dimensions ? (uint32_t)range->size[arg->dimension] : 1);
        break;
    case ARG_PASS:
        out->kind = LAUNCH_PASS;
        break;
    case ARG_LOCAL:
        out->kind = LAUNCH_LOCAL;
        break;
    case ARG_HEAP:
        out->kind = LAUNCH_BLOCK;
        break;
    case ARG_FAULT:
        out->kind = LAUNCH_FAULT;
        out->bytes = sizeof(FaultRecord);
        break;
    }
    return STATUS_OK;
}

Status arguments_size_local_arrays(const Plan *plan, const Range *range, LaunchArg *args, Error *err)
{
    if (!plan->uses_groups)
        return STATUS_OK;
    int32_t *int_args = calloc(plan->arg_count, sizeof *int_args);
    if (!int_args)
        return no_memory_for("the kernel's arguments", err);
    for (uint32_t i = 0; i < plan->arg_count; i++)
        int_args[i] = (int32_t)args[i].scalar.bits32;
    for (uint32_t i = 0; i < plan->arg_count; i++) {
        if (plan->args[i].kind != ARG_LOCAL)
            continue;
        int32_t length = plan_local_length(&plan->args[i], int_args, range->group);
        args[i].bytes = (size_t)(length > 1 ? length : 1) * java_type_size(plan->args[i].type);
    }
    free(int_args);
    return STATUS_OK;
}

Status arguments_read(const Heap *heap, const Range *range, LaunchArg *args, Error *err)
{
    const Plan *plan = heap->binding->variant->plan;
    for (uint32_t i = 0; i < plan->arg_count; i++)
        TRY(read_argument(heap, range, i, &args[i], err));
    return STATUS_OK;
}
