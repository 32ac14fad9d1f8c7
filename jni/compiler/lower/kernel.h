/* What lowering leaves for the emitter: functions on primitives, and the inputs, memory and fault sites that
 * their instructions name. Much of it may be dead; the emitter keeps what the instructions still use. */
#ifndef MERAPI_COMPILER_LOWER_KERNEL_H
#define MERAPI_COMPILER_LOWER_KERNEL_H

#include "compiler/analysis/analysis.h"

typedef struct Function Function;

typedef enum InputKind {
    INPUT_SCALAR, /* a field that the kernel does not change */
    INPUT_LENGTH,
    INPUT_HANDLE,
    INPUT_BUFFER,
    INPUT_LOCAL,
    INPUT_PRIVATE, /* an array that the kernel function declares, for a per-item field */
    INPUT_QUERY
} InputKind;

struct Input {
    InputKind kind;
    JavaType type;      /* of the value, or of the elements */
    const Object *node; /* NULL for a static scalar */
    const Field *field;
    Query query;
    uint32_t dimension;
    uint32_t length; /* of an INPUT_PRIVATE, or of an INPUT_LOCAL that the kernel declares */

    /* Set by the emitter. */
    const char *name;
    const Function *last_user;
    const Insn *declaration; /* of a local array */
    uint32_t argument;
    bool read;
    bool written;
    bool may_be_in_heap;
    bool is_constant;
};

/* The kernel changes it neither directly nor as a row in the heap. */
static inline bool is_unchanged_buffer(const Input *input)
{
    return input->kind == INPUT_BUFFER && !input->written && !input->may_be_in_heap;
}

/* An access names a base and an index, and each kind ignores what it does not need. */
typedef enum MemoryKind {
    MEMORY_ARGUMENT, /* a buffer, a local array or a per-item field */
    MEMORY_PRIVATE,  /* the base is which copy */
    MEMORY_CELL,
    /* In the rest, the base is a handle. */
    MEMORY_TAG,
    MEMORY_LENGTH,
    MEMORY_FIELD,
    MEMORY_ELEMENTS
} MemoryKind;

struct Memory {
    MemoryKind kind;
    JavaType type; /* as it is stored; int for a handle */
    Input *input;
    FieldUse *use;      /* of a cell or a field */
    const Object *node; /* of a cell; NULL for a static */
    uint32_t length;    /* of a private array */
    uint32_t copies;
    const Trace *origin; /* where a private or local array is made */

    /* Set by the emitter. */
    const char *name;
    const Function *last_user;
    uint32_t offset; /* of a cell */
    bool written;
};

struct Site {
    SiteKind kind;
    const Trace *trace;
    const Failure *failure; /* what a check throws */
    const PlanExpr *thrown; /* what a throw does */
    Function *callee;
    const Function *owner;
    uint32_t number; /* set by the emitter; from 1 */
};

struct Function {
    Context *context;
    const Trace *first_call; /* NULL for the kernel function */
    Func *func;

    /* Set by the emitter. */
    const char *name;
    VEC(Input *) inputs;
    VEC(Memory *) private_arrays;
    uint32_t expanded_size; /* instructions, once the driver has inlined its calls */
    bool stays_apart;
    uint32_t barrier_count;
    bool uses_heap;
    bool can_fail;
};

typedef struct Kernel {
    Analysis *analysis;
    Function *entry;
    VEC(Input *) inputs;
    Map input_index;
} Kernel;

Kernel *lower(Analysis *a);

Input *kernel_query(Kernel *kernel, Query query, uint32_t dimension);

/* The children of an EXPR_CONCAT: the pieces of text, with an operand in place of each RECIPE_OPERAND. */
PlanExpr concatenation_of(Compiler *c, const char *text, const PlanExpr *operands);

#endif
