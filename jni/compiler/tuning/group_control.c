#include "compiler/tuning/group_control.h"

#include <string.h>

enum {
    MAX_BLOCKS = 1000 /* the work is quadratic */
};

static const uint32_t NEVER = UINT32_MAX;

typedef struct Finder {
    Compiler *c;
    const Func *func;
    GroupControl *control;
    uint32_t *distance; /* by block, to a return. NEVER: it can only fail, and ways to it do not count */
    BlockList by_distance;
    uint32_t *meeting; /* by block: the first that all ways from it pass, or the block count for the end */
    bool *in_region;
    InsnList needed;
} Finder;

static bool returns(const Finder *f, const Block *block)
{
    return f->distance[block->index] != NEVER;
}

static void measure_distances(Finder *f)
{
    EACH_BLOCK (block, f->func) {
        f->distance[block->index] = block->last->op == OP_RETURN ? 0 : NEVER;
        if (returns(f, block))
            VEC_PUSH(f->c, f->by_distance, block);
    }
    for (uint32_t next = 0; next < f->by_distance.count; next++) {
        const Block *block = f->by_distance.items[next];
        for (uint32_t i = 0; i < block->preds.count; i++) {
            Block *pred = block->preds.items[i];
            if (returns(f, pred))
                continue;
            f->distance[pred->index] = f->distance[block->index] + 1;
            while (pred->succs.items[f->control->way_out[pred->index]] != block)
                f->control->way_out[pred->index]++;
            VEC_PUSH(f->c, f->by_distance, pred);
        }
    }
}

/* A block's postdominators are nearer to a return than it is. */
static uint32_t common_meeting(const Finder *f, uint32_t a, uint32_t b)
{
    uint32_t end = f->func->blocks.count;
    while (a != b && a != end && b != end) {
        if (f->distance[a] > f->distance[b])
            a = f->meeting[a];
        else
            b = f->meeting[b];
    }
    return a == b ? a : end;
}

static void find_meetings(const Finder *f)
{
    EACH_BLOCK (block, f->func)
        f->meeting[block->index] = block->succs.count == 0
                                       ? f->func->blocks.count
                                       : block->succs.items[f->control->way_out[block->index]]->index;
    for (bool changed = true; changed;) {
        changed = false;
        for (uint32_t i = 0; i < f->by_distance.count; i++) {
            const Block *block = f->by_distance.items[i];
            uint32_t meeting = f->meeting[block->index];
            for (uint32_t j = 0; j < block->succs.count; j++)
                if (returns(f, block->succs.items[j]))
                    meeting = common_meeting(f, meeting, block->succs.items[j]->index);
            changed |= meeting != f->meeting[block->index];
            f->meeting[block->index] = meeting;
        }
    }
}

static bool has_barrier(const Block *block)
{
    EACH_INSN (insn, block)
        if (insn->op == OP_BARRIER)
            return true;
    return false;
}

/* Marks the blocks between a branch and its meeting, and says whether a stop is among them. */
static bool region_has_stop(const Finder *f, const Block *branch)
{
    memset(f->in_region, 0, f->func->blocks.count);
    bool found = false;
    for (bool again = true; again && !found;) {
        again = false;
        EACH_BLOCK (block, f->func) {
            for (uint32_t i = 0; (block == branch || f->in_region[block->index]) && i < block->succs.count;
                 i++) {
                const Block *next = block->succs.items[i];
                if (f->in_region[next->index] || next->index == f->meeting[branch->index] ||
                    !returns(f, next))
                    continue;
                f->in_region[next->index] = true;
                found |= f->control->is_stop[next->index];
                again |= next->index < block->index;
            }
        }
    }
    return found;
}

static bool region_chooses_needed_value(const Finder *f, const Block *branch)
{
    if (f->meeting[branch->index] == f->func->blocks.count)
        return false;
    const Block *meeting = f->func->blocks.items[f->meeting[branch->index]];
    for (const Insn *phi = meeting->first; phi->op == OP_PHI; phi = phi->next) {
        const Insn *chosen = NULL;
        for (uint32_t i = 0; f->control->is_needed[phi->id] && i < phi->arg_count; i++) {
            if (meeting->preds.items[i] != branch && !f->in_region[meeting->preds.items[i]->index])
                continue;
            if (chosen && chosen != phi->args[i])
                return true;
            chosen = phi->args[i];
        }
    }
    return false;
}

/* False if it may differ within a group, or comes from memory. */
static bool need(Finder *f, Insn *root)
{
    uint32_t next = f->needed.count;
    VEC_PUSH(f->c, f->needed, root);
    while (next < f->needed.count) {
        const Insn *value = f->needed.items[next++];
        if (value->op == OP_INPUT && value->input->kind == INPUT_QUERY &&
            (value->input->query == QUERY_GLOBAL_ID || value->input->query == QUERY_LOCAL_ID))
            return false;
        if (!value->block || f->control->is_needed[value->id])
            continue;
        if (value->op != OP_PHI && (!(op_info[value->op].flags & PURE) || value->op == OP_FETCH))
            return false;
        f->control->is_needed[value->id] = true;
        for (uint32_t i = 0; i < value->arg_count; i++)
            VEC_PUSH(f->c, f->needed, value->args[i]);
    }
    return true;
}

static void find_stops(const Finder *f)
{
    GroupControl *control = f->control;
    EACH_BLOCK (block, f->func) {
        control->is_stop[block->index] = control->steers[block->index] || has_barrier(block);
        EACH_INSN (insn, block) {
            bool is_constant = control->is_needed[insn->id] && insn->op != OP_PHI;
            for (uint32_t i = 0; is_constant && i < insn->arg_count; i++)
                is_constant = !insn->args[i]->block || control->is_constant[insn->args[i]->id];
            control->is_constant[insn->id] = is_constant;
            control->is_stop[block->index] |= control->is_needed[insn->id] && !is_constant;
        }
    }
}

static bool find_steering(Finder *f)
{
    for (bool changed = true; changed;) {
        changed = false;
        find_stops(f);
        EACH_BLOCK (block, f->func) {
            if (block->succs.count < 2 || !returns(f, block) || f->control->steers[block->index] ||
                !(region_has_stop(f, block) || region_chooses_needed_value(f, block)))
                continue;
            if (block->last->op != OP_BRANCH || !need(f, block->last->args[0]))
                return false;
            f->control->steers[block->index] = changed = true;
        }
    }
    return true;
}

Onward onward_along(const GroupControl *control, const Block *from, const Block *to)
{
    return control->is_stop[to->index] ? (Onward){from, to} : control->onward[to->index];
}

/* A block that can only fail goes on as the one that led to it would have. */
static bool find_onward_edges(const Finder *f)
{
    Onward *onward = f->control->onward;
    for (uint32_t i = 0; i < f->by_distance.count; i++) {
        const Block *block = f->by_distance.items[i];
        if (block->succs.count > 0)
            onward[block->index] =
                onward_along(f->control, block, block->succs.items[f->control->way_out[block->index]]);
    }
    EACH_BLOCK (block, f->func) {
        if (returns(f, block))
            continue;
        if (block->index == 0 || block->starts_loop || has_barrier(block))
            return false;
        onward[block->index] = onward[block->preds.items[0]->index];
        for (uint32_t i = 1; i < block->preds.count; i++)
            if (memcmp(&onward[block->index], &onward[block->preds.items[i]->index], sizeof(Onward)) != 0)
                return false;
    }
    return true;
}

GroupControl *find_group_control(Compiler *c, const Func *func)
{
    uint32_t blocks = func->blocks.count;
    if (blocks > MAX_BLOCKS)
        return NULL;
    GroupControl *control = NEW(c, GroupControl);
    *control = (GroupControl){.is_needed = NEW_ARRAY(c, bool, func->insn_count),
                              .is_constant = NEW_ARRAY(c, bool, func->insn_count),
                              .steers = NEW_ARRAY(c, bool, blocks),
                              .is_stop = NEW_ARRAY(c, bool, blocks),
                              .way_out = NEW_ARRAY(c, uint32_t, blocks),
                              .onward = NEW_ARRAY(c, Onward, blocks)};
    Finder f = {.c = c,
                .func = func,
                .control = control,
                .distance = NEW_ARRAY(c, uint32_t, blocks),
                .meeting = NEW_ARRAY(c, uint32_t, blocks),
                .in_region = NEW_ARRAY(c, bool, blocks)};
    measure_distances(&f);
    find_meetings(&f);
    return find_steering(&f) && find_onward_edges(&f) ? control : NULL;
}
