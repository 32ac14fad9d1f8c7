#include "compiler/ir/loops.h"

static bool is_reducible(const Func *func)
{
    EACH_BLOCK (block, func)
        for (uint32_t i = 0; i < block->preds.count; i++)
            if (block->preds.items[i]->index >= block->index && !dominates(block, block->preds.items[i]))
                return false;
    return true;
}

static void push_preds(Compiler *c, BlockList *work, const Block *block, const Block *header)
{
    for (uint32_t i = 0; i < block->preds.count; i++)
        if (dominates(header, block->preds.items[i]))
            VEC_PUSH(c, *work, block->preds.items[i]);
}

/* Walks back from the edges that return to the header. Inner loops are known, and are stepped over. */
static void gather(Compiler *c, Loop *loop, Loop **loops, BlockList *work)
{
    loops[loop->header->index] = loop;
    push_preds(c, work, loop->header, loop->header);
    while (work->count > 0) {
        const Block *block = work->items[--work->count];
        Loop *found = loops[block->index];
        while (found && found->parent)
            found = found->parent;
        if (found == loop)
            continue;
        if (found) {
            found->parent = loop;
            loop->has_inner_loop = true;
        } else {
            loops[block->index] = loop;
        }
        push_preds(c, work, found ? found->header : block, loop->header);
    }
}

Loop **find_natural_loops(Compiler *c, const Func *func)
{
    if (!is_reducible(func))
        return NULL;
    Loop **loops = NEW_ARRAY(c, Loop *, func->blocks.count);
    BlockList work = {0};
    for (uint32_t i = func->blocks.count; i-- > 0;) {
        if (!func->blocks.items[i]->starts_loop)
            continue;
        Loop *loop = NEW(c, Loop);
        loop->header = func->blocks.items[i];
        gather(c, loop, loops, &work);
    }
    return loops;
}

bool loop_contains(const Loop *outer, const Loop *inner)
{
    while (inner && inner != outer)
        inner = inner->parent;
    return inner != NULL;
}

Insn *stride_between(const Insn *phi, const Insn *next)
{
    if ((next->op == OP_ADD || next->op == OP_SUB) && next->args[0] == phi)
        return next->args[1];
    return next->op == OP_ADD && next->args[1] == phi ? next->args[0] : NULL;
}
