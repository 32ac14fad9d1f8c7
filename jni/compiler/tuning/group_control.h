/* Whether a whole group takes the same way from barrier to barrier, so that they can be OpenCL's own.
 *
 * A branch steers if a barrier depends on it. It must then follow from arguments, sizes and group ids alone.
 * An item that has failed still goes to each barrier: it jumps from stop to stop, which are the blocks that
 * have a barrier, steer, or compute what steering needs. */
#ifndef MERAPI_COMPILER_TUNING_GROUP_CONTROL_H
#define MERAPI_COMPILER_TUNING_GROUP_CONTROL_H

#include "compiler/lower/kernel.h"

/* The edge by which a failed item enters its next stop. With to NULL there is none, and it may return. */
typedef struct Onward {
    const Block *from;
    const Block *to;
} Onward;

typedef struct GroupControl {
    bool *is_needed;   /* by id: steering depends on it */
    bool *is_constant; /* by id: it is needed, and the same throughout the kernel */
    bool *steers;      /* the rest are by block */
    bool *is_stop;
    uint32_t *way_out; /* the successor that is nearest to a return */
    Onward *onward;    /* from the block's end, unless it steers */
} GroupControl;

/* NULL if the items of a group may disagree. */
GroupControl *find_group_control(Compiler *c, const Func *func);

Onward onward_along(const GroupControl *control, const Block *from, const Block *to);

#endif
