/* From lowered functions to a Plan and its OpenCL C. */
#ifndef MERAPI_COMPILER_EMIT_EMIT_H
#define MERAPI_COMPILER_EMIT_EMIT_H

#include "compiler/ir/loops.h"
#include "compiler/tuning/counted_loops.h"
#include "compiler/tuning/group_control.h"
#include "compiler/tuning/merging.h"

typedef struct Helper Helper;

/* A function of the prelude, for one type and one address space. */
typedef struct HelperUse {
    const Helper *helper;
    JavaType type;
    const char *space;
    const char *name;
} HelperUse;

/* Of the body being written. Starts zeroed, but for the first two. */
typedef struct Body {
    const Merging *merging;      /* set for the kernel of merged items */
    const GroupControl *control; /* set for the kernel with plain barriers */
    CountedLoops loops;
    const CountedLoop *loop; /* whose copies are being written */
    char loop_label;
    bool is_in_tail;
    bool ignores_facts; /* for a value computed where Java would not compute it */
    const Method *commented_method;
    int32_t commented_line;
    uint32_t barriers_written;
    const bool *is_broken_loop; /* by header; set for the kernel with one barrier */
    Loop *const *natural_loops; /* by block; NULL if one can be entered in its middle */
    bool has_checks;
    bool has_failing_calls;
} Body;

typedef struct Emitter {
    Compiler *c;
    Analysis *a;
    Kernel *kernel;
    Plan *plan;

    /* What the live code uses, found by the survey. */
    VEC(Function *) functions; /* callees first */
    VEC(Input *) inputs;
    VEC(Memory *) cells;
    InsnList sites; /* the instructions that name them */
    InsnList local_declarations;
    uint32_t name_count;
    bool uses_handles;
    bool uses_heap;
    bool writes_heap;

    /* The kernel function's second form, if it has one. */
    const Merging *merging;
    const GroupControl *control;

    VEC(HelperUse) helpers;

    /* Of the function being written. */
    const Function *function;
    bool *is_inline; /* by id: written where it is used; NULL for all */
    Body body;
} Emitter;

/* plan_builder.c. c->plan must be NULL at the start of either. */
void emit(Kernel *kernel);
void emit_refusal(Compiler *c);
bool is_kernel_argument(const Input *input);
void *plan_alloc(Compiler *c, size_t count, size_t size);
const char *plan_string(Compiler *c, const char *string);
PlanField plan_field(Compiler *c, PlanField field);
#define PLAN_ARRAY(c, Type, count) ((Type *)plan_alloc(c, count, sizeof(Type)))

/* survey.c */
void survey(Emitter *e);

/* labels.c */
/* A field's or captured variable's name as the source has it. */
const char *input_label(const Emitter *e, const Input *input);
/* The same for messages, which describe a captured array that has no name. */
const char *input_description(const Emitter *e, const Input *input);

void plan_heap(Emitter *e);
void plan_sites(Emitter *e);
void plan_outline(Emitter *e);

/* settings.c */
void put_settings(Emitter *e);

/* local_arrays.c */
void check_local_arrays(const Emitter *e);
void fix_small_local_arrays(const Emitter *e);
void plan_local_terms(const Emitter *e, const Input *array, PlanArg *arg);

/* words.c */
void put(const Emitter *e, const char *format, ...) PRINTF_LIKE(2);
/* A safe part of an identifier. */
const char *mangle(Compiler *c, const char *name);
const char *opencl_type(JavaType type);
void put_constant(const Emitter *e, const Insn *constant);
/* In a template, $0 to $3 are operands, $T is the type, $U its unsigned twin, $I the integer of its size,
 * $A the prefix of that integer's atomics, $B its bits, $R its PTX register class, $S the address space and
 * $N the helper's name. */
void put_template(Emitter *e, const char *template, const Insn *insn, const HelperUse *use);
/* The same, with the instruction's own type. */
void put_form(Emitter *e, const char *template, const Insn *insn);

/* expressions.c */
void put_operand(Emitter *e, const Insn *value);
void put_expression(Emitter *e, const Insn *insn);
void put_place(Emitter *e, const Insn *access);
void put_load(Emitter *e, const Insn *load);
const char *heap_qualifier(const Emitter *e);

/* prelude.c */
const char *use_helper(Emitter *e, const char *name, JavaType type, const char *space);
void put_prelude(Emitter *e);

/* statements.c */
void put_body(Emitter *e);
void put_block(Emitter *e, const Block *block);
void put_assignment(Emitter *e, const Insn *insn);
const char *plain_exit(const Emitter *e);

/* edges.c */
void put_label(const Emitter *e, const Block *block);
/* chosen, by id, is NULL for all of them. */
void put_phi_copies(Emitter *e, const Block *from, const Block *to, const bool *chosen);
void put_last_edge(Emitter *e, const Block *from, const Block *to);
void put_branch(Emitter *e, const Insn *insn);
void put_switch(Emitter *e, const Insn *insn);

/* failures.c */
void put_unless_proved(const Emitter *e, const Insn *check);
void put_check(Emitter *e, const Insn *insn);
void put_fault(Emitter *e, const Insn *insn);
void put_unwinding(Emitter *e, const Insn *call);
void put_failure_exits(const Emitter *e);

/* barriers.c */
void put_barrier_start(Emitter *e);
void put_barrier(Emitter *e, const Insn *barrier);
void put_barrier_end(const Emitter *e);
void put_stop(Emitter *e, const Block *block);
bool goes_round_by_switch(const Emitter *e, const Block *from, const Block *to);
void put_way_round(const Emitter *e, const Block *header);
bool failed_items_go_on(const Emitter *e);
/* Where a failed item goes instead of the instructions after this one. */
void put_way_on(Emitter *e, const Insn *after);

/* loop_exits.c. Where needed, OWN_ZERO is joined to the operand of the block's branch or switch. */
void put_own_zero(const Emitter *e);
bool needs_own_zero(Emitter *e, const Block *block);

/* overflow_tests.c */
bool compares_counter_with_its_start(const Insn *comparison);

/* hoisted_loops.c */
void put_hoisted_loop(Emitter *e, const CountedLoop *loop);
bool is_in_quick_loop(const Emitter *e);
/* False if the quick copy has the instruction as it is. */
bool put_quick_statement(Emitter *e, const Insn *insn);
void put_deferred_test(const Emitter *e);

/* merged_items.c. The first three give "" unless the value differs among merged items. */
const char *for_each_item(const Emitter *e, const Insn *insn);
const char *item_subscript(const Emitter *e, const Insn *value);
const char *item_extents(const Emitter *e, const Insn *value);
void put_merged_ids(const Emitter *e);
void put_tail_start(Emitter *e);
void put_merged_blocks(Emitter *e);

/* functions.c */
/* Whether the kernel begins by clearing its group's memory, which ends at a barrier. */
bool has_group_start(const Emitter *e);
void put_program(Emitter *e);

#endif
