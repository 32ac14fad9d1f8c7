/* Calls: inlined, or kept as calls of functions that take primitives. */
#include "compiler/lower/lower.h"

enum {
    SMALL_KERNEL_SIZE = 400 /* up to here a kernel becomes one function, which lets its items be merged */
};

Function *function_for(Lowering *l, Context *context, const Trace *call)
{
    uint32_t *index = map_slot(l->c, &l->function_index, (uintptr_t)context, 0);
    if (*index == 0) {
        Function *function = NEW(l->c, Function);
        *function = (Function){.context = context, .first_call = call};
        VEC_PUSH(l->c, l->functions, function);
        *index = l->functions.count;
    }
    return l->functions.items[*index - 1];
}

/* No made object is passed to a function, so a reference is at most a tag and a word. */
static Value receive(Lowering *l, const Context *context, const Insn *param)
{
    if (param->type != TYPE_REF)
        return scalar_value(ir_param(&l->b, param->type));
    if (context == l->a->entry)
        return node_value(l, l->a->nodes.items[NODE_ROOT]);
    ObjectSet set = context->insns[param->id].fact.objects;
    Insn *tag = has_one_tag(set) ? NULL : ir_param(&l->b, TYPE_INT);
    return reference_new(l, set, tag, has_word(set) ? ir_param(&l->b, TYPE_INT) : NULL);
}

static Value call_function(Lowering *l, const Insn *insn, Context *callee, const Value *args)
{
    InsnList passed = {0};
    for (uint32_t i = 0; i < insn->arg_count; i++) {
        ObjectSet set = callee->insns[i].fact.objects;
        if (args[i].scalar)
            VEC_PUSH(l->c, passed, args[i].scalar);
        if (!has_one_tag(set))
            VEC_PUSH(l->c, passed, tag_of(l, args[i]));
        if (has_word(set))
            VEC_PUSH(l->c, passed, word_of(l, args[i]));
    }
    Insn *call = ir_emit(&l->b, OP_CALL, insn->type, passed.count, passed.items);
    call->site = site_new(l, SITE_CALL);
    call->site->callee = function_for(l, callee, call->site->trace);
    if (!callee->returns)
        end_path(l);
    return scalar_value(call);
}

void lower_function(Lowering *l, Function *function)
{
    Context *context = function->context;
    const InsnList *params = &context->func->params;
    l->function = function;
    l->b = ir_begin(l->c, context->method, context->func->result);
    l->serial = ir_variable(&l->b, TYPE_INT);
    l->input_index = (Map){0};
    if (context == l->a->entry)
        set_up_item_fields(l);
    Value *args = NEW_ARRAY(l->c, Value, params->count);
    for (uint32_t i = 0; i < params->count; i++)
        args[i] = receive(l, context, params->items[i]);
    Merge result = {.type = context->func->result};
    lower_method(l, context, args, function->first_call, &result);
    Value returned = merge_end(l, &result);
    if (l->b.block)
        ir_return(&l->b, returned.scalar);
    l->work += l->b.func->insn_count;
    function->func = ir_finish(&l->b, true);
    if (function->func->insn_count > MAX_FUNCTION_INSTRUCTIONS) {
        l->c->trace = &(Trace){.method = context->method, .caller = function->first_call};
        refuse_now(l->c, REFUSE_CODE_SIZE,
                   "with what is inlined into it, this method has over %d instructions",
                   MAX_FUNCTION_INSTRUCTIONS);
    }
}

static Value call(Lowering *l, const Insn *insn, Context *callee, const Value *receiver)
{
    Value *args = NEW_ARRAY(l->c, Value, insn->arg_count);
    for (uint32_t i = 0; i < insn->arg_count; i++)
        args[i] = i == 0 && receiver ? *receiver : operand(l, insn, i);
    if (!is_inlined(callee) && l->a->entry->full_size > SMALL_KERNEL_SIZE)
        return call_function(l, insn, callee, args);
    const Method *method = l->b.method;
    uint32_t pc = l->b.pc;
    Merge result = merge_for(l, insn);
    lower_method(l, callee, args, trace_here(l), &result);
    l->b.method = method;
    l->b.pc = pc;
    return merge_end(l, &result);
}

static const Target *target_of(const Lowering *l, const Insn *insn, const Object *receiver)
{
    const TargetList *targets = facts_of(l, insn)->targets;
    uint32_t i = 0;
    while (i + 1 < targets->count && !set_has(targets->items[i].receivers, receiver))
        i++;
    return &targets->items[i];
}

static uintptr_t by_target(const Lowering *l, const Insn *insn, const Object *receiver)
{
    return (uintptr_t)target_of(l, insn, receiver);
}

static Value call_case(Lowering *l, const Insn *insn, Value receiver)
{
    return call(l, insn, target_of(l, insn, receiver.set.items[0])->callee, &receiver);
}

static Value record_operands(Lowering *l, const Insn *insn, Value deferred, uint32_t first)
{
    for (uint32_t i = first; i < insn->arg_count; i++)
        set_slot(l, deferred, ir_int(&l->b, i - first), operand(l, insn, i));
    return deferred;
}

Value lower_defer(Lowering *l, const Insn *insn)
{
    return record_operands(l, insn, object_made(l, facts_of(l, insn)->made), 0);
}

static Value view_case(Lowering *l, const Insn *insn, Value buffer)
{
    return node_value(l, shape_follow(l->a, buffer.set.items[0], host_called_field(l->a, insn)));
}

static Value lower_buffer_view(Lowering *l, const Insn *insn)
{
    Value buffer = operand(l, insn, 0);
    buffer.set = set_of_kind(l->c, buffer.set, OBJECT_NODE); /* it has been checked for null */
    return lower_cases(l, insn, merge_for(l, insn), buffer, by_storage, view_case);
}

Value lower_invoke(Lowering *l, const Insn *insn)
{
    Field *result = host_called_field(l->a, insn);
    if (result)
        return insn->arg_count > 0 ? lower_buffer_view(l, insn) : lower_static(l, insn, result);
    const TargetList *targets = facts_of(l, insn)->targets;
    if (insn->variant == DISPATCH_STATIC)
        return call(l, insn, targets->items[0].callee, NULL);
    Value receiver = non_null_operand(l, insn);
    if (!targets) /* the constructor of an exception, which the host runs */
        return record_operands(l, insn, receiver, 1);
    receiver.set = set_instances(l->a, receiver.set, symbol_class(l->c, insn->symbol));
    return lower_cases(l, insn, merge_for(l, insn), receiver, by_target, call_case);
}
