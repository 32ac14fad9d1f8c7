/* The kernel for merged items. A value that differs among them is an array, and its statement a loop that the
 * driver unrolls. Items lie a group's width apart in x, so that neighbours still touch neighbouring elements.
 * One that lies beyond the range repeats the first in its row or column, and stores the same values again. */
#include "compiler/emit/emit.h"

static uint8_t along(const Emitter *e, const Insn *value)
{
    return e->body.merging ? dependence_of(e->body.merging, value) : 0;
}

const char *for_each_item(const Emitter *e, const Insn *insn)
{
    static const char *const loops[] = {"", "EACH_X ", "EACH_Y ", "EACH_Y EACH_X "};
    return loops[along(e, insn)];
}

const char *item_subscript(const Emitter *e, const Insn *value)
{
    static const char *const subscripts[] = {"", "[x]", "[y]", "[y][x]"};
    return subscripts[along(e, value)];
}

const char *item_extents(const Emitter *e, const Insn *value)
{
    static const char *const extents[] = {"", "[MERGED_X]", "[MERGED_Y]", "[MERGED_Y][MERGED_X]"};
    return extents[along(e, value)];
}

void put_merged_ids(const Emitter *e)
{
    put(e, "#define EACH_X _Pragma(\"unroll\") for (int x = 0; x < MERGED_X; x++)\n"
           "#define EACH_Y _Pragma(\"unroll\") for (int y = 0; y < MERGED_Y; y++)\n"
           "    const int x = 0, y = 0, width = get_local_size(0);\n"
           "    int id0 = (slice.s0 + (int)get_group_id(0)) * width * MERGED_X + (int)get_local_id(0);\n"
           "    int id1 = (slice.s1 * (int)get_local_size(1) + (int)get_global_id(1)) * MERGED_Y;\n"
           "    int id2 = slice.s2 * (int)get_local_size(2) + (int)get_global_id(2);\n"
           "    int global_id0[MERGED_X], global_id1[MERGED_Y];\n"
           "    EACH_X global_id0[x] = WHOLE_TILES || id0 + x * width < slice.s4 ? id0 + x * width : id0;\n"
           "    EACH_Y global_id1[y] = WHOLE_TILES || id1 + y < slice.s5 ? id1 + y : id1;\n");
}

void put_tail_start(Emitter *e)
{
    put(e, "    EACH_Y EACH_X {\n"
           "    if (!WHOLE_TILES && (id0 + x * width >= slice.s4 || id1 + y >= slice.s5)) continue;\n");
    e->body.is_in_tail = true;
}

void put_merged_blocks(Emitter *e)
{
    EACH_BLOCK (block, e->function->func)
        if (!is_way_out(block))
            put_block(e, block);
    put(e, "%s", e->body.is_in_tail ? "    }\n" : "");
}
