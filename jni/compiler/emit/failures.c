/* Checks, throws and failed calls: each records the fault, and leaves or goes on to the next barrier. */
#include "compiler/emit/emit.h"

void put_unless_proved(const Emitter *e, const Insn *check)
{
    if (check->fact != 0)
        put(e, "!PROVED_%u && ", check->fact);
}

void put_check(Emitter *e, const Insn *insn)
{
    static const char *const operands[] = {"", "first = $1; ", "first = $1; second = $2; "};
    put(e, "    if (");
    put_unless_proved(e, insn);
    put_form(e, "!$0) { ", insn);
    put(e, "site = %u; ", insn->site->number);
    put_form(e, operands[insn->arg_count - 1], insn);
    if (failed_items_go_on(e)) {
        put(e, "failed = merapi_fail_check(fault, site, first, second); ");
        put_way_on(e, insn);
    } else {
        e->body.has_checks = true;
        put(e, "goto fail;");
    }
    put(e, " }\n");
}

void put_fault(Emitter *e, const Insn *insn)
{
    put(e, "    if ((failed = merapi_fail(fault, %u)) == FAILED_FIRST) {\n", insn->site->number);
    for (uint32_t i = 0; i < insn->arg_count; i++) {
        put(e, "        fault->operands[%u] = as_%s(", i,
            java_type_size(insn->args[i]->type) == 8 ? "ulong" : "uint");
        put_operand(e, insn->args[i]);
        put(e, ");\n");
    }
    put(e, "    }\n    ");
    if (failed_items_go_on(e))
        put_way_on(e, insn);
    else
        put(e, "goto give_up;");
    put(e, "\n");
}

void put_unwinding(Emitter *e, const Insn *call)
{
    if (failed_items_go_on(e)) {
        put(e, "    if (shared->failed) { failed = merapi_unwind(fault, shared->failed, %u); ",
            call->site->number);
        put_way_on(e, call);
        put(e, " }\n");
    } else {
        e->body.has_failing_calls = true;
        put(e, "    if (shared->failed) { site = %u; goto unwind; }\n", call->site->number);
    }
}

void put_failure_exits(const Emitter *e)
{
    if (e->body.has_checks)
        put(e, "fail:\n    failed = merapi_fail_check(fault, site, first, second);\n    goto give_up;\n");
    if (e->body.has_failing_calls)
        put(e, "unwind:\n    failed = merapi_unwind(fault, shared->failed, site);\n");
    put(e, "give_up:\n");
    if (e->function != e->kernel->entry)
        put(e, "    shared->failed = failed;\n");
    put(e, "    %s\n", plain_exit(e));
}
