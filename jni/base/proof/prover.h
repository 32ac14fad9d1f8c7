/* The state of one evaluation. Each value is a linear form over symbols, which stand for the ids, for trips
 * round loops, and for whatever is not linear. A value that may have wrapped round is a new symbol. */
#ifndef MERAPI_BASE_PROOF_PROVER_H
#define MERAPI_BASE_PROOF_PROVER_H

#include "base/arena.h"
#include "base/proof.h"
#include "base/proof/knowledge.h"

enum {
    MAX_DEEDS = 64
};

typedef struct Value {
    Form form;
    bool is_defined;
    /* Of a phi: what has flowed into it. If forms_differ is not set, all of it had form. */
    bool has_inflow;
    bool forms_differ;
    Interval inflow;
} Value;

/* Something that an item may have done for certain: a write, or entering a loop. A bit stands for each. */
typedef uint64_t DeedSet;

typedef struct Deed {
    bool is_write;
    uint32_t argument;
    uint32_t loop; /* the one entered, or the innermost around the write */
    Form index;
} Deed;

typedef struct BlockState {
    uint32_t inflows; /* forward edges that an item may take */
    const OutlineEdge *last_inflow;
    DeedSet done;
} BlockState;

typedef struct LoopState {
    DeedSet entry; /* 0 if no bit was left */
    DeedSet done_by_each_trip;
    Wide fewest_trips;
} LoopState;

struct Prover {
    Arena arena;
    const Outline *outline;
    uint32_t argument_count;
    const int64_t *givens;
    const Box *box;
    Proof *proof;

    Knowledge *known;
    Value *values;
    uint8_t *doubts; /* by phi: how many of its trends have failed */
    BlockState *blocks;
    LoopState *loops;
    Mark *marks; /* by depth */

    uint32_t deed_count;
    Deed deeds[MAX_DEEDS];
    DeedSet done_by_each_item;
    bool some_item_returns;
};

/* values.c. Those that return a bool return false if no item can get here. */
Interval range_of_type(const Step *step);
const Form *form_of(const Prover *p, StepId value);
void define(Prover *p, StepId id, Form form);
bool define_between(Prover *p, StepId id, Interval interval);
void judge(const Prover *p, const Step *step, bool holds);
bool evaluate(Prover *p, StepId id);

/* constants.c: Java's result for known operands. */
int64_t compute_constant(const Step *step, const int64_t operands[3]);

/* conditions.c */
bool assume_condition(Prover *p, Condition condition);
bool may_hold(Prover *p, Condition condition);

/* phis.c */
void flow_into(Prover *p, StepId phi, StepId value);
/* trip is that of the loop which the phi's block starts, or NULL. */
bool define_phi(Prover *p, StepId phi, const StepId *trip);
bool follows_trend(Prover *p, StepId phi, StepId next);

/* accesses.c */
void note_access(Prover *p, const Step *step, uint32_t loop, DeedSet *done);
DeedSet note_loop_entry(Prover *p, uint32_t loop);
void find_overwritten(const Prover *p);

#endif
