/* The natural loops of a function. Requires an updated graph. */
#ifndef MERAPI_COMPILER_IR_LOOPS_H
#define MERAPI_COMPILER_IR_LOOPS_H

#include "compiler/ir/ir.h"

typedef struct Loop Loop;
struct Loop {
    Block *header;
    Loop *parent;
    bool has_inner_loop;
};

/* The innermost loop of each block, by index. NULL if some loop can be entered in its middle. */
Loop **find_natural_loops(Compiler *c, const Func *func);

/* Whether inner, which may be NULL, is outer or lies in it. */
bool loop_contains(const Loop *outer, const Loop *inner);

/* What next adds to phi or subtracts from it, or NULL. */
Insn *stride_between(const Insn *phi, const Insn *next);

#endif
