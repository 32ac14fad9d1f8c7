/* Innermost counted loops whose checks can be made before they start, or after they end. */
#ifndef MERAPI_COMPILER_TUNING_COUNTED_LOOPS_H
#define MERAPI_COMPILER_TUNING_COUNTED_LOOPS_H

#include "compiler/ir/loops.h"
#include "compiler/lower/kernel.h"

typedef enum LoopRole {
    ROLE_NONE,
    ROLE_INVARIANT, /* an int that can be computed before the loop */
    ROLE_LINEAR,    /* an int that changes by the same amount on each trip, wrapping as Java does */
    ROLE_HOISTED,   /* a check of an invariant, or of a linear index */
    /* Any other check in a loop that only reads: a failure is noted, and the loop is run again with checks.
     */
    ROLE_DEFERRED
} LoopRole;

/* Its blocks follow each other, from the header to the last. */
typedef struct CountedLoop {
    const Block *header;
    const Block *last;
    const Insn *counter;
    const Insn *limit;
    bool counts_down;
    bool reaches_limit;
    bool defers;
} CountedLoop;

typedef struct CountedLoops {
    const CountedLoop **by_header; /* by block */
    uint8_t *roles;                /* by id: a LoopRole */
} CountedLoops;

CountedLoops find_counted_loops(Compiler *c, const Func *func, Loop *const *loops);

bool is_in_loop(const CountedLoop *loop, const Block *block);

/* The sum or difference that every edge back gives a phi of the loop's header, or NULL. */
const Insn *next_value_of(const CountedLoop *loop, const Insn *phi);

/* Whether check tests the index that a later load uses. */
bool check_guards(const Insn *check, const Insn *load);

#endif
