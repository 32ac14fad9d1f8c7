/* A function's body: its variables, then its blocks as labelled statements, then its ways out. */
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
                put(e, "%s    %s", count > 1 ? ";\n" : "", opencl_type(type));
            else
                put(e, ",");
            put(e, " v%u%s", insn->id, item_extents(e, insn));
        }
    }
    put(e, "%s", count > 0 ? ";\n" : "");
}

static void put_line_comment(Emitter *e, const Insn *insn)
{
    int32_t line = method_line(insn->method, insn->pc);
    const Class *owner = insn->method->owner;
    if (line < 0 || !owner->source_file ||
        (insn->method == e->body.commented_method && line == e->body.commented_line))
        return;
    e->body.commented_method = insn->method;
    e->body.commented_line = line;
    put(e, "    // ");
    for (const char *next = owner->source_file; *next; next++)
        text_append(&e->c->source, *next >= ' ' && *next <= '~' ? next : "_", 1);
    put(e, ":%d\n", line);
}

const char *plain_exit(const Emitter *e)
{
    if (e->function->barrier_count > 0 && !e->body.control)
        return "resume = -1; goto wait;";
    if (e->body.is_in_tail)
        return "continue;";
    return e->function->func->result == TYPE_VOID ? "return;" : "return 0;";
}

void put_assignment(Emitter *e, const Insn *insn)
{
    put(e, "    %s", for_each_item(e, insn));
    if (insn->type != TYPE_VOID)
        put(e, "v%u%s = ", insn->id, item_subscript(e, insn));
    put_expression(e, insn);
    put(e, ";\n");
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
        put_barrier(e, insn);
        break;
    case OP_STORE:
        put(e, "    %s", for_each_item(e, insn));
        put_place(e, insn);
        put_form(e, " = $2;\n", insn);
        break;
    case OP_CLEAR:
        put(e, "    for (int k = 0; k < %u; k++) %s[%u * ", insn->memory->length, insn->memory->name,
            insn->memory->length);
        put_form(e, "$0 + k] = 0;\n", insn);
        break;
    default:
        put_assignment(e, insn);
        if (insn->op == OP_CALL && insn->site->callee->can_fail)
            put_unwinding(e, insn);
    }
}

static bool is_written_in_place(const Emitter *e, const Insn *insn)
{
    if (insn->op == OP_PHI || insn->op == OP_DECLARE_LOCAL || e->is_inline[insn->id])
        return false;
    return e->body.control ? !e->body.control->is_needed[insn->id] : !e->body.merging || insn->op != OP_CHECK;
}

static void put_statements(Emitter *e, const Block *block)
{
    EACH_INSN (insn, block) {
        if (!is_written_in_place(e, insn))
            continue;
        if (e->body.merging && e->body.merging->tail == block && insn == block->last)
            put_tail_start(e);
        if (insn->op != OP_JUMP)
            put_line_comment(e, insn);
        if (!is_in_quick_loop(e) || !put_quick_statement(e, insn))
            put_statement(e, insn);
    }
}

void put_block(Emitter *e, const Block *block)
{
    if (block->index > 0) {
        put_label(e, block);
        put(e, ":\n");
    }
    if (e->body.control)
        put_stop(e, block);
    put_statements(e, block);
}

static bool has_stop(const Emitter *e, const CountedLoop *loop)
{
    for (uint32_t i = loop->header->index; e->body.control && i <= loop->last->index; i++)
        if (e->body.control->is_stop[i])
            return true;
    return false;
}

static void put_blocks(Emitter *e)
{
    const Func *func = e->function->func;
    e->body.loops = find_counted_loops(e->c, func, e->body.natural_loops);
    for (uint32_t i = 0; i < func->blocks.count; i++) {
        const CountedLoop *loop = e->body.loops.by_header[i];
        if (loop && !has_stop(e, loop)) {
            put_hoisted_loop(e, loop);
            i = loop->last->index;
        } else {
            put_block(e, func->blocks.items[i]);
        }
    }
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
    if (function->can_fail && !e->body.merging)
        put(e, "    int failed = 0, site = 0, first = 0, second = 0;\n");
}

void put_body(Emitter *e)
{
    const Function *function = e->function;
    choose_inline_values(e, function->func);
    put_declarations(e);
    e->body.natural_loops = find_natural_loops(e->c, function->func);
    if (function->barrier_count > 0)
        put_barrier_start(e);
    if (e->body.merging)
        put_merged_blocks(e);
    else
        put_blocks(e);
    if (function->can_fail && !e->body.merging && !e->body.control)
        put_failure_exits(e);
    if (function->barrier_count > 0)
        put_barrier_end(e);
    e->is_inline = NULL;
    e->body = (Body){0};
}
