/* The interpreter's loop: blocks, branches, arithmetic and exceptions. */
#include "compiler/analysis/analysis.h"

#include "compiler/front/front.h"

enum {
    MAX_STEPS = 8 * MAX_INSTRUCTIONS
};

Fact fact_of(const Analysis *a, const Context *context, const Insn *value)
{
    if (value->op != OP_CONST)
        return context->insns[value->id].fact;
    return value->type == TYPE_REF ? fact_objects(set_of(a->null)) : fact_constant(value->bits);
}

ObjectSet operand_objects(const Analysis *a, const Insn *insn, uint32_t index)
{
    return fact_of(a, a->active->context, insn->args[index]).objects;
}

bool yield_fact(Analysis *a, const Insn *insn, Fact fact)
{
    fact_join(a, &a->active->context->insns[insn->id].fact, fact);
    return true;
}

bool yield_unknown(Analysis *a, const Insn *insn)
{
    return yield_fact(a, insn, insn->type == TYPE_REF ? fact_objects(set_of(a->unknown)) : fact_varying());
}

static Protection protection_here(const Analysis *a)
{
    return bytecode_protection(a->c, a->active->trace.method, a->active->trace.pc);
}

void note_throw(Analysis *a)
{
    a->active->context->may_throw = true;
    if (protection_here(a) != PROTECTION_NONE)
        refuse(a->c, REFUSE_CATCH, "this can throw inside a try block");
}

bool dereference(Analysis *a, ObjectSet objects)
{
    /* A record pattern has tested its target, though the set does not show it. */
    if (set_has(objects, a->null) && protection_here(a) != PROTECTION_PATTERN)
        note_throw(a);
    return !set_has(objects, a->unknown);
}

Context *context_new(Analysis *a, Method *method)
{
    Context *context = NEW(a->c, Context);
    context->method = method;
    context->func = method_ir(a->c, method);
    a->context_insns += context->func->insn_count;
    if (a->context_insns > MAX_INSTRUCTIONS)
        refuse_now(a->c, REFUSE_CODE_SIZE, "it has over %d instructions once calls are inlined",
                   MAX_INSTRUCTIONS);
    context->insns = NEW_ARRAY(a->c, InsnFacts, context->func->insn_count);
    context->reached = NEW_ARRAY(a->c, bool, context->func->blocks.count);
    context->reached[0] = true;
    return context;
}

static bool visit_arithmetic(Analysis *a, const Insn *insn)
{
    const Context *context = a->active->context;
    if (insn->arg_count == 0)
        return yield_fact(a, insn, fact_varying());
    Fact first = fact_of(a, context, insn->args[0]);
    Fact last = fact_of(a, context, insn->args[insn->arg_count - 1]);
    if (insn->op == OP_SELECT && first.certainty == FACT_CONSTANT)
        return yield_fact(a, insn, first.bits ? fact_of(a, context, insn->args[1]) : last);
    uint64_t bits;
    bool known = insn->op != OP_SELECT && first.certainty == FACT_CONSTANT &&
                 last.certainty == FACT_CONSTANT && fold_integers(insn, first.bits, last.bits, &bits);
    return yield_fact(a, insn, known ? fact_constant(bits) : fact_varying());
}

static bool visit_require(Analysis *a, const Insn *insn)
{
    Fact condition = fact_of(a, a->active->context, insn->args[0]);
    if (condition.certainty != FACT_CONSTANT || !condition.bits)
        note_throw(a);
    return condition.certainty != FACT_CONSTANT || condition.bits;
}

static bool visit_null_check(Analysis *a, const Insn *insn)
{
    ObjectSet objects = operand_objects(a, insn, 0);
    dereference(a, objects);
    return !set_equals(objects, set_of(a->null));
}

static bool visit_return(Analysis *a, const Insn *insn)
{
    Context *context = a->active->context;
    a->changed |= !context->returns;
    context->returns = true;
    if (insn->arg_count > 0)
        fact_join(a, &context->result, fact_of(a, context, insn->args[0]));
    return true;
}

static bool visit(Analysis *a, const Insn *insn)
{
    switch (insn->op) {
    case OP_PHI:
    case OP_JUMP:
    case OP_BRANCH:
    case OP_SWITCH:
        return true;
    case OP_RETURN:
        return visit_return(a, insn);
    case OP_THROW:
        note_thrown(a, operand_objects(a, insn, 0));
        note_throw(a);
        return false;
    case OP_REQUIRE:
        return visit_require(a, insn);
    case OP_NULL_CHECK:
        return visit_null_check(a, insn);
    case OP_REFUSE:
        refuse(a->c, (Refusal)insn->variant, "%s", insn->text);
        return yield_unknown(a, insn);
    case OP_BARRIER:
        a->active->context->uses_group = true;
        return true;
    case OP_WORK_ITEM:
        return yield_fact(a, insn, fact_objects(set_of(a->work_item)));
    case OP_CLASS_OBJECT:
        return visit_class_object(a, insn);
    case OP_NEW:
        return visit_new(a, insn);
    case OP_NEW_ARRAY:
    case OP_NEW_LOCAL:
        return visit_new_array(a, insn);
    case OP_DEFER:
        return visit_defer(a, insn);
    case OP_GET_FIELD:
    case OP_PUT_FIELD:
    case OP_ATOMIC_FIELD:
        return visit_field(a, insn);
    case OP_GET_STATIC:
    case OP_PUT_STATIC:
        return visit_static(a, insn, symbol_field(a->c, insn->symbol));
    case OP_LENGTH:
        return visit_length(a, insn);
    case OP_GET_ELEMENT:
    case OP_PUT_ELEMENT:
    case OP_ATOMIC_ELEMENT:
        return visit_element(a, insn);
    case OP_INSTANCE_OF:
    case OP_CAST:
        return visit_type_test(a, insn);
    case OP_SAME:
        return visit_same(a, insn);
    case OP_INVOKE:
        return visit_invoke(a, insn);
    default:
        return visit_arithmetic(a, insn);
    }
}

static bool visit_block(Analysis *a, const Block *block)
{
    EACH_INSN (insn, block) {
        a->active->trace.pc = insn->pc;
        if (++a->steps > MAX_STEPS)
            refuse_now(a->c, REFUSE_CODE_SIZE, "following its objects takes over %d steps", MAX_STEPS);
        if (!visit(a, insn))
            return false;
        a->active->context->insns[insn->id].completes = true;
    }
    return true;
}

/* Whether the target has learnt something. Loop counters are never constant, which saves a pass a loop. */
static bool follow_edge(Analysis *a, const Block *from, const Block *to)
{
    Context *context = a->active->context;
    bool news = !context->reached[to->index];
    context->reached[to->index] = true;
    for (const Insn *phi = to->first; phi->op == OP_PHI; phi = phi->next) {
        Fact fact = fact_of(a, context, phi->args[pred_index(to, from)]);
        if (to->starts_loop)
            fact.certainty = FACT_VARYING;
        news |= fact_join(a, &context->insns[phi->id].fact, fact);
    }
    return news;
}

/* Returns the index of the block to visit next, which is earlier if a loop has to be looked at again. */
static uint32_t leave_block(Analysis *a, const Block *block)
{
    Fact condition =
        block->succs.count > 1 ? fact_of(a, a->active->context, block->last->args[0]) : fact_varying();
    uint32_t taken =
        condition.certainty == FACT_CONSTANT ? successor_for(block->last, condition.bits) : UINT32_MAX;
    uint32_t next = block->index + 1;
    for (uint32_t i = 0; i < block->succs.count; i++) {
        const Block *succ = block->succs.items[i];
        if ((taken == UINT32_MAX || taken == i) && follow_edge(a, block, succ) && succ->index < next)
            next = succ->index;
    }
    return next;
}

static uint32_t capped(uint64_t size)
{
    return size < MAX_INSTRUCTIONS ? (uint32_t)size : MAX_INSTRUCTIONS;
}

static void measure(Context *context)
{
    uint64_t own = 0, inlined = 0, called = 0;
    EACH_BLOCK (block, context->func) {
        for (const Insn *insn = block->first; insn && context->reached[block->index]; insn = insn->next) {
            const TargetList *targets = insn->op == OP_INVOKE ? context->insns[insn->id].targets : NULL;
            own++;
            for (uint32_t i = 0; targets && i < targets->count; i++) {
                const Context *callee = targets->items[i].callee;
                inlined += callee && is_inlined(callee) ? callee->size : 0;
                called += callee ? callee->full_size : 0;
            }
        }
    }
    context->size = capped(own + inlined);
    context->full_size = capped(own + called);
}

void interpret(Analysis *a, Context *context)
{
    Activation *caller = a->active;
    Activation activation = {.context = context,
                             .trace = {.method = context->method, .caller = a->c->trace},
                             .caller = caller,
                             .depth = caller ? caller->depth + 1 : 0};
    compiler_check_stack(a->c);
    a->active = &activation;
    a->c->trace = &activation.trace;
    context->round = a->round;
    for (uint32_t i = 0; i < context->func->blocks.count;) {
        const Block *block = context->func->blocks.items[i];
        i = context->reached[i] && visit_block(a, block) ? leave_block(a, block) : i + 1;
    }
    measure(context);
    a->c->trace = activation.trace.caller;
    a->active = caller;
}

static void find_fixed_point(Analysis *a, Method *entry)
{
    a->method_index = (Map){0};
    a->context_insns = 0;
    a->entry = context_new(a, entry);
    a->entry->insns[0].fact = fact_objects(set_of(shape_value(a, a->nodes.items[NODE_ROOT])));
    do {
        a->changed = false;
        a->round++;
        interpret(a, a->entry);
    } while (a->changed);
}

Analysis *analyse(Compiler *c, Class *root, Method *entry)
{
    Analysis *a = NEW(c, Analysis);
    a->c = c;
    a->null = object_new(a, OBJECT_NULL, NULL);
    a->unknown = object_new(a, OBJECT_UNKNOWN, NULL);
    a->work_item = object_new(a, OBJECT_OPAQUE, NULL);
    a->work_item->class_name = "io/merapi/WorkItem";
    shape_begin(a, root);
    for (uint32_t i = 0; i < c->request->heap_class_count; i++)
        heap_class_add(a, class_by_id(c, c->request->heap_classes[i]));
    do {
        a->restart = false;
        find_fixed_point(a, entry);
        heap_take_changing_nodes(a);
    } while (a->restart);
    check_item_fields(a);
    return a;
}
