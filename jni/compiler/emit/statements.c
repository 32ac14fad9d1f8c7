/* A function's body: its variables, then its blocks as labelled statements, then its ways out.
 *
 * OpenCL wants all of a group at the same barrier, which Java code does not promise and an exception breaks.
 * So a kernel has one barrier, in a loop: an item goes there with the number of the place to resume at, and
 * goes on coming back after it has ended, until none of its group runs or one has failed. */
#include "compiler/emit/emit.h"

enum {
    VARIABLES_PER_LINE = 16
};

/* A comparison that only its own block's check, branch or choice uses reads better there. */
static void choose_inline_values(Emitter *e, const Func *func)
{
    uint32_t *uses = NEW_ARRAY(e->c, uint32_t, func->insn_count);
    e->is_inline = NEW_ARRAY(e->c, bool, func->insn_count);
    EACH_BLOCK (block, func) {
        EACH_INSN (insn, block) {
            bool tests = insn->op == OP_CHECK || insn->op == OP_BRANCH || insn->op == OP_SELECT;
            for (uint32_t i = 0; i < insn->arg_count; i++) {
                const Insn *value = insn->args[i];
                if (value->block)
                    e->is_inline[value->id] = uses[value->id]++ == 0 && tests && i == 0 &&
                                              value->block == block && (op_info[value->op].flags & COMPARES);
            }
        }
    }
}

static void put_variables(const Emitter *e, const Func *func, JavaType type)
{
    uint32_t count = 0;
    EACH_BLOCK (block, func) {
        EACH_INSN (insn, block) {
            if (insn->type != type || e->is_inline[insn->id])
                continue;
            if (count++ % VARIABLES_PER_LINE == 0)
                put(e, "%s    %s v%u", count > 1 ? ";\n" : "", opencl_type(type), insn->id);
            else
                put(e, ", v%u", insn->id);
        }
    }
    put(e, "%s", count > 0 ? ";\n" : "");
}

static void put_line_comment(Emitter *e, const Insn *insn)
{
    int32_t line = method_line(insn->method, insn->pc);
    const Class *owner = insn->method->owner;
    if (line < 0 || !owner->source_file || (insn->method == e->commented_method && line == e->commented_line))
        return;
    e->commented_method = insn->method;
    e->commented_line = line;
    put(e, "    // ");
    for (const char *next = owner->source_file; *next; next++)
        text_append(&e->c->source, *next >= ' ' && *next <= '~' ? next : "_", 1);
    put(e, ":%d\n", line);
}

static bool phis_depend_on_each_other(const Block *block, uint32_t edge)
{
    for (const Insn *phi = block->first; phi->op == OP_PHI; phi = phi->next)
        if (phi->args[edge] != phi && phi->args[edge]->op == OP_PHI && phi->args[edge]->block == block)
            return true;
    return false;
}

static void put_edge(Emitter *e, const Block *from, const Block *to, bool may_fall_through)
{
    uint32_t edge = pred_index(to, from);
    bool in_two_steps = phis_depend_on_each_other(to, edge);
    bool falls = may_fall_through && to->index == from->index + 1;
    bool is_compound = to->first->op == OP_PHI;
    put(e, "%s", is_compound ? "{ " : "");
    for (const Insn *phi = to->first; phi->op == OP_PHI; phi = phi->next) {
        if (in_two_steps)
            put(e, "%s t%u = ", opencl_type(phi->type), phi->id);
        else
            put(e, "v%u = ", phi->id);
        put_operand(e, phi->args[edge]);
        put(e, "; ");
    }
    for (const Insn *phi = to->first; in_two_steps && phi->op == OP_PHI; phi = phi->next)
        put(e, "v%u = t%u; ", phi->id, phi->id);
    if (!falls)
        put(e, "goto L%u;%s", to->index, is_compound ? " " : "");
    put(e, "%s\n", is_compound ? "}" : "");
}

static void put_last_edge(Emitter *e, const Block *from, const Block *to)
{
    if (to->index != from->index + 1 || to->first->op == OP_PHI) {
        put(e, "    ");
        put_edge(e, from, to, true);
    }
}

static void put_branch(Emitter *e, const Insn *insn)
{
    const Block *block = insn->block;
    bool inverts = block->succs.items[0]->index == block->index + 1;
    bool has_parentheses = insn->args[0]->block && e->is_inline[insn->args[0]->id];
    put_form(e, inverts ? "    if (!$0) " : has_parentheses ? "    if $0 " : "    if ($0) ", insn);
    put_edge(e, block, block->succs.items[inverts], false);
    put_last_edge(e, block, block->succs.items[!inverts]);
}

static void put_switch(Emitter *e, const Insn *insn)
{
    const Block *block = insn->block;
    put_form(e, "    switch ($0) {\n", insn);
    for (uint32_t i = 1; i < block->succs.count; i++) {
        put(e, "    case ");
        put_constant(e, &(Insn){.type = TYPE_INT, .bits = (uint64_t)(int64_t)insn->keys[i - 1]});
        put(e, ": ");
        put_edge(e, block, block->succs.items[i], false);
    }
    put(e, "    }\n");
    put_last_edge(e, block, block->succs.items[0]);
}

static const char *plain_exit(const Emitter *e)
{
    if (e->function->barrier_count > 0)
        return "resume = -1; goto wait;";
    return e->function->func->result == TYPE_VOID ? "return;" : "return 0;";
}

static void put_check(Emitter *e, const Insn *insn)
{
    static const char *const endings[] = {"goto fail; }\n", "first = $1; goto fail; }\n",
                                          "first = $1; second = $2; goto fail; }\n"};
    e->has_checks = true;
    put(e, "    if (");
    if (insn->fact != 0)
        put(e, "!PROVED_%u && ", insn->fact);
    put_form(e, "!$0) ", insn);
    put(e, "{ site = %u; ", insn->site->number);
    put_form(e, endings[insn->arg_count - 1], insn);
}

static void put_fault(Emitter *e, const Insn *insn)
{
    put(e, "    if ((failed = merapi_fail(fault, %u)) == FAILED_FIRST) {\n", insn->site->number);
    for (uint32_t i = 0; i < insn->arg_count; i++) {
        put(e, "        fault->operands[%u] = as_%s(", i,
            java_type_size(insn->args[i]->type) == 8 ? "ulong" : "uint");
        put_operand(e, insn->args[i]);
        put(e, ");\n");
    }
    put(e, "    }\n    goto give_up;\n");
}

static void put_computation(Emitter *e, const Insn *insn)
{
    if (insn->type == TYPE_VOID)
        put(e, "    ");
    else
        put(e, "    v%u = ", insn->id);
    put_expression(e, insn);
    put(e, ";\n");
    if (insn->op == OP_CALL && insn->site->callee->can_fail) {
        e->has_failing_calls = true;
        put(e, "    if (shared->failed) { site = %u; goto unwind; }\n", insn->site->number);
    }
}

static void put_statement(Emitter *e, const Insn *insn)
{
    switch (insn->op) {
    case OP_JUMP:
        put_last_edge(e, insn->block, insn->block->succs.items[0]);
        break;
    case OP_BRANCH:
        put_branch(e, insn);
        break;
    case OP_SWITCH:
        put_switch(e, insn);
        break;
    case OP_RETURN:
    case OP_UNREACHABLE:
        if (insn->arg_count > 0)
            put_form(e, "    return $0;\n", insn);
        else
            put(e, "    %s\n", plain_exit(e));
        break;
    case OP_CHECK:
        put_check(e, insn);
        break;
    case OP_FAULT:
        put_fault(e, insn);
        break;
    case OP_BARRIER:
        e->barriers_written++;
        put(e, "    resume = %u; goto wait;\nB%u:\n", e->barriers_written, e->barriers_written);
        break;
    case OP_STORE:
        put(e, "    ");
        put_place(e, insn);
        put_form(e, " = $2;\n", insn);
        break;
    case OP_CLEAR:
        put(e, "    for (int k = 0; k < %u; k++) %s[%u * ", insn->memory->length, insn->memory->name,
            insn->memory->length);
        put_form(e, "$0 + k] = 0;\n", insn);
        break;
    default:
        put_computation(e, insn);
    }
}

static void put_failure_exits(const Emitter *e)
{
    if (e->has_checks)
        put(e, "fail:\n"
               "    if ((failed = merapi_fail(fault, site)) == FAILED_FIRST) {\n"
               "        fault->operands[0] = (uint)first;\n"
               "        fault->operands[1] = (uint)second;\n"
               "    }\n"
               "    goto give_up;\n");
    if (e->has_failing_calls)
        put(e,
            "unwind:\n"
            "    if ((failed = shared->failed) == FAILED_FIRST && fault->caller_count < %d)\n"
            "        fault->callers[fault->caller_count++] = site;\n",
            FAULT_MAX_CALLERS);
    put(e, "give_up:\n");
    if (e->function != e->kernel->entry)
        put(e, "    shared->failed = failed;\n");
    put(e, "    %s\n", plain_exit(e));
}

static void put_resumption(const Emitter *e)
{
    put(e, "next_round:\n    switch (resume) {\n    case -1: goto wait;\n");
    for (uint32_t i = 1; i <= e->function->barrier_count; i++)
        put(e, "    case %u: goto B%u;\n", i, i);
    put(e, "    }\n");
}

/* A flag holds the last round in which it was raised. Rounds take turns between two, so none needs clearing.
 */
static void put_barrier(const Emitter *e)
{
    bool can_fail = e->function->can_fail;
    put(e, "wait:\n    rounds++;\n    if (resume > 0) running[rounds & 1] = rounds;\n");
    if (can_fail)
        put(e, "    if (failed) broken[rounds & 1] = rounds;\n");
    put(e, "    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);\n");
    put(e, "    if (running[rounds & 1] == rounds%s) goto next_round;\n",
        can_fail ? " && broken[rounds & 1] != rounds" : "");
}

static void put_declarations(const Emitter *e)
{
    const Function *function = e->function;
    for (int type = TYPE_INT; type <= TYPE_DOUBLE; type++)
        put_variables(e, function->func, (JavaType)type);
    for (uint32_t i = 0; i < function->private_arrays.count; i++) {
        const Memory *array = function->private_arrays.items[i];
        put(e, "    %s %s[%u];\n", opencl_type(array->type), array->name,
            array->length > 0 ? array->length * array->copies : 1);
    }
    if (function->can_fail)
        put(e, "    int failed = 0, site = 0, first = 0, second = 0;\n");
    if (function->barrier_count > 0)
        put(e, "    int resume = 0;\n    uint rounds = 0;\n");
}

void put_body(Emitter *e)
{
    const Function *function = e->function;
    e->commented_method = NULL;
    e->has_checks = e->has_failing_calls = false;
    choose_inline_values(e, function->func);
    put_declarations(e);
    if (function->barrier_count > 0)
        put_resumption(e);
    EACH_BLOCK (block, function->func) {
        if (block->index > 0)
            put(e, "L%u:\n", block->index);
        EACH_INSN (insn, block) {
            if (insn->op == OP_PHI || insn->op == OP_DECLARE_LOCAL || e->is_inline[insn->id])
                continue;
            if (insn->op != OP_JUMP)
                put_line_comment(e, insn);
            put_statement(e, insn);
        }
    }
    if (function->can_fail)
        put_failure_exits(e);
    if (function->barrier_count > 0)
        put_barrier(e);
    e->is_inline = NULL;
}
