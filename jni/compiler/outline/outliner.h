/* Makes the Plan's Outline from the lowered functions, and numbers the facts that their code may rely on. */
#ifndef MERAPI_COMPILER_OUTLINE_OUTLINER_H
#define MERAPI_COMPILER_OUTLINE_OUTLINER_H

#include "compiler/emit/emit.h"
#include "compiler/ir/loops.h"

/* What is worked out once for a function, however often it is expanded. */
typedef struct Summary {
    Loop **loops;         /* NULL if it cannot be outlined */
    bool *is_needed;      /* by id: some check, index or branch depends on it */
    bool *is_addressing;  /* by id: the driver computes addresses better if it knows that this cannot wrap */
    bool has_consequence; /* it can fail, or touches memory, or calls a function that does */
    bool is_opaque;       /* some call of it was not expanded */
} Summary;

typedef struct Piece Piece;

typedef struct PendingFlow {
    const StepId *phi; /* which may not have been made yet */
    StepId value;
} PendingFlow;

typedef struct PendingEdge {
    const Piece *target;
    bool goes_back;
    bool parts_merged_items;
    VEC(Condition) conditions;
    VEC(PendingFlow) flows;
} PendingEdge;

/* A block of the Outline. A call ends one, so a block of the IR may make several. */
struct Piece {
    uint32_t index;
    OutlineBlock block;
    VEC(PendingEdge) edges;
};

/* One call of a function, or the kernel itself. */
typedef struct Expansion {
    const Function *function;
    const Summary *summary;
    StepId *values;  /* by id; 0 until it has been made */
    Piece *pieces;   /* by block: its first */
    Piece **endings; /* by block: its last */
    uint32_t *loops; /* by header */
    uint32_t outer_loop;
    Piece *continuation; /* NULL for the kernel */
    const StepId *result;
} Expansion;

typedef struct Outliner {
    Compiler *c;
    Emitter *e;
    VEC(Step) steps;
    VEC(Given) givens;
    VEC(Piece *) pieces;
    VEC(OutlineLoop) loops;
    VEC(Summary *) summaries;
    Map summary_index, number_index, given_index;
    StepId queries[QUERY_PASS + 1][3];
    uint32_t fact_count;
    Piece *piece; /* being filled */
    bool rows_are_fixed;
} Outliner;

/* summaries.c */
Summary *summary_of(Outliner *o, const Function *function);
bool is_integral(const Insn *value);
/* The argument's array that an instruction reads or writes, or NULL. */
const Input *accessed_buffer(const Insn *insn);

/* steps.c */
StepId add_step(Outliner *o, Step step);
StepId number_step(Outliner *o, int64_t number);
StepId operation_step(Outliner *o, StepKind kind, StepId left, StepId right);
StepId unknown_step(Outliner *o, JavaType type);
void add_query_steps(Outliner *o);
void add_access_steps(Outliner *o, const Insn *access, StepId index);
uint32_t fact_for(Outliner *o, Insn *insn);
/* Makes the step if there is none yet; operands that are not uniform must have theirs. */
StepId value_step(Outliner *o, const Expansion *x, Insn *value);
bool is_uniform_value(const Outliner *o, const Expansion *x, const Insn *value);

/* edges.c */
void add_edges(Outliner *o, const Expansion *x, const Block *block);

#endif
