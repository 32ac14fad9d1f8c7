/* In a kernel with a barrier, PoCL adds barriers of its own to inner loops whose test is the same for all
 * items. It does so even if not all of them get there equally often, and the group then follows its first
 * item. So there, a loop's test seems to depend on the item, unless the group provably enters together.
 * That takes an exclusive or, since an optimiser would split a plain one into a loop that never ends. */
#include "compiler/emit/emit.h"

void put_own_zero(const Emitter *e)
{
    if (has_group_start(e))
        put(e, "#ifdef POCL_DEVICE_ADDRESS_BITS\n#define OWN_ZERO (int)(get_local_id(0) >> 30)\n"
               "#else\n#define OWN_ZERO 0\n#endif\n");
}

static bool is_entered_together(const GroupControl *control, const Loop *loop)
{
    const Block *before = loop->header->dominator;
    return control && before && control->is_stop[before->index] && before->succs.count == 1;
}

bool needs_own_zero(Emitter *e, const Block *block)
{
    const GroupControl *control = e->body.control;
    if (!has_group_start(e) || !block->in_loop || (control && control->steers[block->index]))
        return false;
    Loop *const *loops = e->body.natural_loops;
    if (!loops)
        return true;
    const Loop *loop = loops[block->index];
    for (uint32_t i = 0; loop && i < block->succs.count; i++)
        if (!loop_contains(loop, loops[block->succs.items[i]->index]))
            return !is_entered_together(control, loop);
    return false;
}
