/* From lowered functions to a Plan and its OpenCL C. */
#ifndef MERAPI_COMPILER_EMIT_EMIT_H
#define MERAPI_COMPILER_EMIT_EMIT_H

#include "compiler/lower/kernel.h"

typedef struct Helper Helper;

/* A function of the prelude, for one type and one address space. */
typedef struct HelperUse {
    const Helper *helper;
    JavaType type;
    const char *space;
    const char *name;
} HelperUse;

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

    VEC(HelperUse) helpers;

    /* Of the function being written. */
    const Function *function;
    bool *is_inline; /* by id: written where it is used; NULL for all */
    const Method *commented_method;
    int32_t commented_line;
    uint32_t barriers_written;
    bool has_checks;
    bool has_failing_calls;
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
/* A field's name as the source has it. */
const char *input_label(const Emitter *e, const Input *input);

void plan_heap(Emitter *e);
void plan_sites(Emitter *e);
void plan_outline(Emitter *e);

/* settings.c */
void put_settings(Emitter *e);

static inline bool parts_merged_items(const Emitter *e, const Block *from, const Block *to)
{
    return !e && from == to;
}

/* local_arrays.c */
void check_local_arrays(const Emitter *e);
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
const char *heap_qualifier(const Emitter *e);

/* prelude.c */
const char *use_helper(Emitter *e, const char *name, JavaType type, const char *space);
void put_prelude(Emitter *e);

/* statements.c */
void put_body(Emitter *e);

/* functions.c */
void put_program(Emitter *e);

#endif
