/* Calls: their targets, and the context that each target runs in. */
#include "compiler/analysis/analysis.h"
#include "compiler/front/front.h"

enum {
    /* Up to here a call costs as much text as its callee, and inlining shows constants to the optimiser. */
    INLINED_SIZE = 40,
    /* A composed function calls one method on different objects, which is no recursion if it ends. */
    MAX_REENTRIES = 8
};

bool is_inlined(const Context *callee)
{
    return !callee->shared || callee->uses_group || callee->size <= INLINED_SIZE;
}

static void record_operands(Analysis *a, Object *deferred, const Insn *insn, uint32_t first)
{
    if (!deferred->slots)
        deferred->slots = NEW_ARRAY(a->c, Fact, deferred->recipe->operand_count);
    for (uint32_t i = first; i < insn->arg_count; i++)
        fact_join(a, &deferred->slots[i - first], fact_of(a, a->active->context, insn->args[i]));
}

bool visit_defer(Analysis *a, const Insn *insn)
{
    Object *string = made_object(a, insn, OBJECT_DEFERRED, NULL);
    string->class_name = insn->recipe->appends ? "java/lang/StringBuilder" : "java/lang/String";
    string->recipe = insn->recipe;
    record_operands(a, string, insn, 0);
    return yield_fact(a, insn, fact_objects(set_of(string)));
}

/* The constructor of an exception runs on the host, if the exception is thrown. */
static bool defer_constructor(Analysis *a, const Insn *insn, Object *object)
{
    Compiler *c = a->c;
    const Class *caller = a->active->context->method->owner;
    if (!object->recipe) {
        Signature signature = signature_parse(c, caller, insn->symbol->descriptor);
        Recipe *recipe = NEW(c, Recipe);
        *recipe = (Recipe){.kind = EXPR_CONSTRUCT, .method = insn->symbol, .operand_count = signature.count};
        recipe->operand_types = NEW_ARRAY(c, JavaType, signature.count);
        for (uint32_t i = 0; i < signature.count; i++)
            recipe->operand_types[i] = descriptor_type(signature.params[i]);
        object->recipe = recipe;
    }
    if (object->recipe->kind != EXPR_CONSTRUCT || object->recipe->method != insn->symbol ||
        insn->type != TYPE_VOID)
        class_malformed(c, caller, "an object that is constructed twice");
    record_operands(a, object, insn, 1);
    return true;
}

Field *host_called_field(Analysis *a, const Insn *invoke)
{
    if (invoke->variant != DISPATCH_STATIC)
        return NULL;
    Method *method = symbol_method(a->c, invoke->symbol);
    bool is_values = (method->owner->access & ACCESS_ENUM) && string_equals(method->name, "values");
    bool is_ecj_table = string_starts(method->name, "$SWITCH_TABLE$");
    bool is_view =
        string_equals(method->owner->name, BUFFER_CLASSES "Survey") && string_equals(method->name, "view");
    if (!method->as_field &&
        (is_view || ((is_values || is_ecj_table) && string_starts(method->descriptor, "()[")))) {
        method->as_field = NEW(a->c, Field);
        *method->as_field = (Field){.owner = method->owner,
                                    .name = method->name,
                                    .descriptor = method->descriptor,
                                    .type = TYPE_REF,
                                    .kind = FIELD_STATIC_CALL};
    }
    return method->as_field;
}

static MethodUse *method_use(Analysis *a, Method *method)
{
    uint32_t index = *map_slot(a->c, &a->method_index, (uintptr_t)method, 0);
    if (index)
        return a->methods.items[index - 1];
    MethodUse *use = NEW(a->c, MethodUse);
    const Func *func = method_ir(a->c, method);
    EACH_BLOCK (block, func)
        EACH_INSN (insn, block)
            use->sizes_arrays |= insn->op == OP_NEW_ARRAY && insn->args[0]->op != OP_CONST;
    VEC_PUSH(a->c, a->methods, use);
    *map_slot(a->c, &a->method_index, (uintptr_t)method, 0) = a->methods.count;
    return use;
}

static Fact argument_fact(const Analysis *a, const Insn *insn, const Target *target, uint32_t index)
{
    if (index == 0 && insn->variant != DISPATCH_STATIC)
        return fact_objects(target->receivers);
    return fact_of(a, a->active->context, insn->args[index]);
}

static bool passes_same_objects(const Analysis *a, const Insn *insn, const Target *target,
                                const Context *context)
{
    for (uint32_t i = 0; i < insn->arg_count; i++)
        if (!set_equals(context->insns[i].fact.objects, argument_fact(a, insn, target, i).objects))
            return false;
    return true;
}

static bool recurses(Analysis *a, const Insn *insn, const Target *target)
{
    MethodUse *use = method_use(a, target->method);
    uint32_t entries = 0;
    for (const Activation *outer = a->active; outer; outer = outer->caller)
        if (outer->context->method == target->method)
            use->recursive |=
                ++entries == MAX_REENTRIES || passes_same_objects(a, insn, target, outer->context);
    return entries > 0 && use->recursive;
}

static bool can_share(Analysis *a, const Insn *insn, const Target *target)
{
    for (uint32_t i = 0; i < insn->arg_count; i++)
        if (set_has_made(argument_fact(a, insn, target, i).objects))
            return false;
    return insn->type != TYPE_REF && !method_use(a, target->method)->sizes_arrays &&
           !string_starts(target->method->owner->name, BUFFER_CLASSES);
}

static Context *shared_context(Analysis *a, const Insn *insn, const Target *target)
{
    MethodUse *use = method_use(a, target->method);
    for (uint32_t i = 0; i < use->shared.count; i++)
        if (passes_same_objects(a, insn, target, use->shared.items[i]))
            return use->shared.items[i];
    Context *context = context_new(a, target->method);
    context->shared = true;
    for (uint32_t i = 0; i < insn->arg_count; i++)
        context->insns[i].fact = fact_objects(argument_fact(a, insn, target, i).objects);
    VEC_PUSH(a->c, use->shared, context);
    return context;
}

static Context *own_context(Analysis *a, const Insn *insn, Target *target)
{
    if (!target->own) {
        target->own = context_new(a, target->method);
        target->own->in_loop = a->active->context->in_loop || insn->block->in_loop;
    }
    for (uint32_t i = 0; i < insn->arg_count; i++)
        fact_join(a, &target->own->insns[i].fact, argument_fact(a, insn, target, i));
    return target->own;
}

static bool is_callable(Analysis *a, const Insn *insn, const Target *target)
{
    const Method *method = target->method;
    Refusal refusal;
    const char *problem;
    if (!method->code && !method->func) {
        refusal = method->access & ACCESS_NATIVE ? REFUSE_NATIVE : REFUSE_LINKAGE;
        problem = "has no bytecode";
    } else if (recurses(a, insn, target)) {
        refusal = REFUSE_RECURSION;
        problem = "can call itself";
    } else if (a->active->depth == MAX_CALL_DEPTH) {
        refuse_now(a->c, REFUSE_CALL_DEPTH, "the limit is %d calls", MAX_CALL_DEPTH);
    } else {
        return true;
    }
    refuse(a->c, refusal, "%s.%s %s", class_java_name(a->c, method->owner->name), method->name, problem);
    return false;
}

static void count_constructor(const Target *target, int step)
{
    if (string_equals(target->method->name, "<init>"))
        EACH_OBJECT (object, target->receivers)
            object->constructors_running += (uint32_t)step;
}

static bool visit_target(Analysis *a, const Insn *insn, Target *target)
{
    if (!is_callable(a, insn, target))
        return yield_unknown(a, insn);
    Context *callee =
        can_share(a, insn, target) ? shared_context(a, insn, target) : own_context(a, insn, target);
    target->callee = callee;
    if (!callee->shared || callee->round != a->round) {
        count_constructor(target, 1);
        interpret(a, callee);
        count_constructor(target, -1);
    }
    if (callee->may_throw)
        note_throw(a);
    a->active->context->uses_group |= callee->uses_group;
    return callee->returns && yield_fact(a, insn, callee->result);
}

static Target *target_for(Compiler *c, TargetList *targets, Method *method)
{
    for (uint32_t i = 0; i < targets->count; i++)
        if (targets->items[i].method == method)
            return &targets->items[i];
    VEC_PUSH(c, *targets, (Target){.method = method});
    return &targets->items[targets->count - 1];
}

/* False if some receiver was refused. */
static bool find_targets(Analysis *a, const Insn *insn, TargetList *targets)
{
    Compiler *c = a->c;
    Method *named = symbol_method(c, insn->symbol);
    if (((named->access & ACCESS_STATIC) != 0) != (insn->variant == DISPATCH_STATIC))
        refuse_now(c, REFUSE_LINKAGE, "%s is called in the wrong way", named->name);
    if (insn->variant == DISPATCH_STATIC) {
        class_initialize(c, named->owner);
        target_for(c, targets, named);
        return true;
    }
    ObjectSet receivers = set_instances(a, operand_objects(a, insn, 0), symbol_class(c, insn->symbol));
    bool accepted = true;
    EACH_OBJECT (receiver, receivers) {
        if (receiver->kind == OBJECT_DEFERRED || receiver->kind == OBJECT_OPAQUE) {
            refuse_stateless(a, receiver);
            accepted = false;
            continue;
        }
        Method *selected =
            insn->variant == DISPATCH_SPECIAL ? named : method_select(c, receiver->klass, named);
        if (!selected && (receiver->klass->access & ACCESS_ABSTRACT)) /* only merapic's guess can be */
            refuse_now(c, REFUSE_LINKAGE, "which %s this is cannot be known without the kernel's object",
                       class_java_name(c, receiver->klass->name));
        if (!selected)
            refuse_now(c, REFUSE_LINKAGE, "%s does not implement %s",
                       class_java_name(c, receiver->klass->name), named->name);
        Target *target = target_for(c, targets, selected);
        target->receivers = set_union(c, target->receivers, set_of(receiver));
    }
    return accepted;
}

bool visit_invoke(Analysis *a, const Insn *insn)
{
    Field *result = host_called_field(a, insn);
    if (result)
        return insn->arg_count > 0 ? visit_buffer_view(a, insn, result) : visit_static(a, insn, result);
    if (insn->variant != DISPATCH_STATIC) {
        ObjectSet receivers = operand_objects(a, insn, 0);
        if (!dereference(a, receivers))
            return yield_unknown(a, insn);
        if (receivers.count == 1 && receivers.items[0]->kind == OBJECT_DEFERRED &&
            string_equals(insn->symbol->name, "<init>"))
            return defer_constructor(a, insn, receivers.items[0]);
    }
    InsnFacts *facts = &a->active->context->insns[insn->id];
    if (!facts->targets)
        facts->targets = NEW(a->c, TargetList);
    bool completes = !find_targets(a, insn, facts->targets) && yield_unknown(a, insn);
    for (uint32_t i = 0; i < facts->targets->count; i++)
        completes |= visit_target(a, insn, &facts->targets->items[i]);
    return completes;
}
