/* Whether several work items can run as one, in step, so that a load which does not depend on an id serves
 * all the items that differ only in that id, and the others are in flight together. */
#ifndef MERAPI_COMPILER_TUNING_MERGING_H
#define MERAPI_COMPILER_TUNING_MERGING_H

#include "compiler/lower/kernel.h"

enum {
    ALONG_X = 1,
    ALONG_Y = 2
};

typedef struct Merging {
    uint8_t *dependence; /* by id: along which dimensions the items' values differ; 0 in the tail */
    uint8_t dimensions;  /* along which no branch parts them, guards aside */
    const Block *tail;   /* from its last instruction on, they run one after the other; may be NULL */
    PlanMerging costs;
} Merging;

/* NULL if it cannot be done, or would not pay. */
Merging *find_merging(Compiler *c, const Func *func);

uint8_t dependence_of(const Merging *merging, const Insn *value);

/* A block that does nothing before it returns, or that fails. Merged code leaves it out. */
bool is_way_out(const Block *block);

/* An edge by which only some of the items could leave. Merged code is used only if none does. */
bool is_guard_edge(const Merging *merging, const Block *from, const Block *to);

#endif
