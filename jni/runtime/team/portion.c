#include "runtime/team/portion.h"

#include <math.h>

enum {
    /* A peer of unknown speed is timed on this fraction of its even share. */
    PEER_PROBES = 8,
    /* A stranger may be thousands of times slower than the lead, and on some items more than on others. So it
     * starts with one grain, and its parts grow no faster than this. */
    STRANGER_GROWTH = 8,
    /* A longer share is taken in steps, since items differ. Each step moves again what all items read. */
    LONGEST_LAST_PART_NS = 20 * 1000 * 1000,
    SHORTEST_PART_NS = 1000 * 1000
};

static const double STEP = 2.0 / 3;

static bool is_first_present(const Field *field, size_t runner)
{
    for (size_t i = 0; i < runner; i++)
        if (field->runners[i].is_present)
            return false;
    return true;
}

static double probe(const Field *field, const Runner *me)
{
    double present = 0;
    for (size_t i = 0; i < field->count; i++)
        present += field->runners[i].is_present;
    double even = field->all / present;
    return me->is_peer ? fmax(even / PEER_PROBES, me->filling) : 1;
}

/* Until all would end, if each went on at its speed. */
static double time_left_ns(const Field *field, const Runner *me)
{
    double grains = field->left;
    double speed = 0;
    for (const Runner *other = field->runners; other < field->runners + field->count; other++) {
        if (!other->is_present)
            continue;
        speed += other->speed == 0 && other->is_peer && me->is_peer ? me->speed : other->speed;
        if (other->free_at_ns > field->now_ns)
            grains += other->speed * (double)(other->free_at_ns - field->now_ns);
    }
    return speed > 0 ? grains / speed : INFINITY;
}

static double wanted(const Field *field, const Runner *me, bool must_end_it)
{
    double ns = time_left_ns(field, me);
    if (me->speed == 0)
        return must_end_it || me->is_peer || (double)me->last_ns < ns ? probe(field, me) : 0;
    double grains = me->speed * (ns > LONGEST_LAST_PART_NS ? ns * STEP : ns);
    if (!must_end_it && !me->is_peer && me->last_grains > 0)
        grains = fmin(grains, (double)me->last_grains * STRANGER_GROWTH);
    if (!must_end_it)
        return grains < me->filling / 2.0 && ns < (double)me->last_ns ? 0 : grains;
    double least = fmax(me->filling, me->speed * SHORTEST_PART_NS);
    grains = fmax(grains, least);
    return field->left - grains < least / 2 ? field->left : grains;
}

int32_t portion_for(const Field *field, size_t runner)
{
    double grains = wanted(field, &field->runners[runner], is_first_present(field, runner));
    return grains < field->left ? (int32_t)grains : field->left;
}
