/* A counted loop, written twice: a quick copy, labelled Q, and one with every check, labelled C. Tests before
 * the loop choose between them, and never throw by themselves. */
#include "compiler/emit/emit.h"

#include "compiler/ir/loops.h"

/* NOLINTBEGIN(bugprone-macro-parentheses): the argument is declared */
#define EACH_IN_LOOP(insn, e) \
    for (uint32_t at = (e)->body.loop->header->index; at <= (e)->body.loop->last->index; at++) \
        EACH_INSN (insn, (e)->function->func->blocks.items[at])
/* NOLINTEND(bugprone-macro-parentheses) */

static LoopRole role_of(const Emitter *e, const Insn *insn)
{
    return is_in_loop(e->body.loop, insn->block) ? e->body.loops.roles[insn->id] : ROLE_INVARIANT;
}

bool is_in_quick_loop(const Emitter *e)
{
    return e->body.loop && e->body.loop_label == 'Q';
}

static void put_if_it_is(Emitter *e, const Insn *insn, LoopRole role)
{
    if (role_of(e, insn) == role && insn->op != OP_PHI && !e->is_inline[insn->id])
        put_assignment(e, insn);
}

static void put_restoration(const Emitter *e)
{
    for (const Insn *phi = e->body.loop->header->first; phi->op == OP_PHI; phi = phi->next)
        put(e, "v%u = s%u; ", phi->id, phi->id);
}

void put_deferred_test(const Emitter *e)
{
    put(e, "if (doubt) { ");
    put_restoration(e);
    put(e, "goto C%u; } ", e->body.loop->header->index);
}

static bool tests_linear_index(const Emitter *e, const Insn *check)
{
    return role_of(e, check) == ROLE_HOISTED && role_of(e, check->args[0]) != ROLE_INVARIANT;
}

static void put_indices(Emitter *e, const char *name)
{
    EACH_IN_LOOP (insn, e)
        put_if_it_is(e, insn, ROLE_LINEAR);
    EACH_IN_LOOP (check, e) {
        if (tests_linear_index(e, check)) {
            put(e, "    int %s%u = ", name, check->id);
            put_form(e, "$0;\n", check->args[0]);
        }
    }
}

/* repeats is the trips after the first; negative if there is none, or if the counter might wrap round. */
static void put_repeats(Emitter *e)
{
    const CountedLoop *loop = e->body.loop;
    const Insn *next = next_value_of(loop, loop->counter);
    const char *flip = loop->counts_down ? "~" : ""; /* which turns a fall into a rise */
    put(e, "    int repeats = %s(%ss%u, %s", use_helper(e, "repeats", TYPE_VOID, NULL), flip,
        loop->counter->id, flip);
    put_operand(e, loop->limit);
    put(e, ", %d, %s(uint)", !loop->reaches_limit, (next->op == OP_SUB) != loop->counts_down ? "-" : "");
    put_operand(e, stride_between(loop->counter, next));
    put(e, ");\n");
}

static void put_entry_test(Emitter *e, const Insn *check)
{
    put(e, "    if (");
    put_unless_proved(e, check);
    if (role_of(e, check) == ROLE_DEFERRED) {
        put(e, "repeats < 0");
    } else if (tests_linear_index(e, check)) {
        use_helper(e, "widen", TYPE_LONG, NULL);
        put(e, "!%s(first%u, second%u, repeats, ", use_helper(e, "spans", TYPE_VOID, NULL), check->id,
            check->id);
        put_form(e, "$1)", check->args[0]);
    } else {
        put_form(e, "!$0", check);
    }
    put(e, ") goto C%u;\n", e->body.loop->header->index);
}

/* Each index is worked out for the first two trips. No proof covers trips that may not happen. */
static void put_entry(Emitter *e)
{
    const CountedLoop *loop = e->body.loop;
    e->body.ignores_facts = true;
    for (const Insn *phi = loop->header->first; phi->op == OP_PHI; phi = phi->next)
        put(e, "    %s s%u = v%u;\n", opencl_type(phi->type), phi->id, phi->id);
    EACH_IN_LOOP (insn, e) {
        put_if_it_is(e, insn, ROLE_INVARIANT);
        if (role_of(e, insn) == ROLE_HOISTED && !tests_linear_index(e, insn))
            put_entry_test(e, insn);
    }
    put_repeats(e);
    put_indices(e, "first");
    for (const Insn *phi = loop->header->first; phi->op == OP_PHI; phi = phi->next)
        if (role_of(e, phi) == ROLE_LINEAR)
            put(e, "    v%u = v%u;\n", phi->id, next_value_of(loop, phi)->id);
    put_indices(e, "second");
    put(e, "    ");
    put_restoration(e);
    put(e, "\n");
    EACH_IN_LOOP (check, e)
        if (role_of(e, check) == ROLE_DEFERRED || tests_linear_index(e, check))
            put_entry_test(e, check);
    if (loop->defers)
        put(e, "    int doubt = 0;\n");
    e->body.ignores_facts = false;
}

static void put_guarded_load(Emitter *e, const Insn *load)
{
    put(e, "    v%u = ", load->id);
    EACH_IN_LOOP (check, e) {
        if (role_of(e, check) == ROLE_DEFERRED && check_guards(check, load)) {
            put_unless_proved(e, check);
            put_form(e, "!$0 ? 0 : ", check);
        }
    }
    put_load(e, load);
    put(e, ";\n");
}

bool put_quick_statement(Emitter *e, const Insn *insn)
{
    if (insn->op == OP_LOAD && e->body.loop->defers) {
        put_guarded_load(e, insn);
        return true;
    }
    if (role_of(e, insn) == ROLE_DEFERRED) {
        put(e, "    doubt |= ");
        put_unless_proved(e, insn);
        put_form(e, "!$0;\n", insn);
    }
    return role_of(e, insn) >= ROLE_HOISTED;
}

static void put_copy_of_loop(Emitter *e, char label)
{
    e->body.loop_label = label;
    for (uint32_t at = e->body.loop->header->index; at <= e->body.loop->last->index; at++)
        put_block(e, e->function->func->blocks.items[at]);
}

void put_hoisted_loop(Emitter *e, const CountedLoop *loop)
{
    put(e, "L%u: {\n", loop->header->index);
    e->body.loop = loop;
    put_entry(e);
    put_copy_of_loop(e, 'Q');
    put(e, "    }\n");
    put_copy_of_loop(e, 'C');
    e->body.loop = NULL;
}
