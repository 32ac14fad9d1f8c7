/* A kernel reduced to its integer arithmetic, control flow and array accesses, with calls expanded. The
 * compiler makes it, and each launch evaluates it for its own arguments (proof.h). Plain, immutable data. */
#ifndef MERAPI_BASE_OUTLINE_H
#define MERAPI_BASE_OUTLINE_H

#include <stdbool.h>
#include <stdint.h>

/* A number that the launch supplies. */
typedef enum GivenKind {
    GIVEN_GLOBAL_SIZE, /* index: the dimension */
    GIVEN_GROUP_SIZE,
    GIVEN_LAST_PASS,
    GIVEN_ARGUMENT, /* index: a scalar argument */
    GIVEN_LENGTH,   /* index: an ARG_BUFFER; the elements that the device's buffer stands for */
    /* Of the references at a depth below the ARG_HANDLE at index; at depth 0, of that array itself. */
    GIVEN_LOWEST_HANDLE, /* 0 if one is null, else 1 */
    GIVEN_SHORTEST_ROW,  /* 0 if one is null */
    GIVEN_LONGEST_ROW
} GivenKind;

typedef struct Given {
    GivenKind kind;
    uint32_t index;
    uint32_t depth;
} Given;

typedef uint32_t StepId; /* an index into steps, and the value of that step */

typedef enum StepKind {
    STEP_NUMBER,
    STEP_GIVEN,   /* number: which */
    STEP_BETWEEN, /* anything from one uniform operand to the other */
    /* number: the dimension. The global id; with groups, the group's id, and the operand is its size. */
    STEP_POSITION,
    STEP_LOCAL_ID, /* operand: the group's size */
    STEP_TRIP,     /* how often its loop has gone round */
    STEP_PHI,      /* number: a Trend */
    STEP_ADD,
    STEP_SUBTRACT,
    STEP_MULTIPLY,
    STEP_DIVIDE,
    STEP_REMAINDER,
    STEP_AND,
    STEP_OR,
    STEP_XOR,
    STEP_SHIFT_LEFT,
    STEP_SHIFT_RIGHT,
    STEP_SHIFT_RIGHT_UNSIGNED,
    STEP_MIN,
    STEP_MAX,
    STEP_ABS,
    STEP_WRAP, /* the first operand, wrapped into the range from the second to the third */
    STEP_EQUAL,
    STEP_LESS,
    STEP_BELOW, /* unsigned */
    STEP_SELECT,
    /* The rest have no value. */
    STEP_CHECK, /* fails unless its operand is true */
    STEP_READ,  /* number: the argument. Operands: the index and the array's length */
    STEP_WRITE
} StepKind;

/* What a phi at the start of a loop is expected to do. The evaluation tests that, and tries the others. */
typedef enum Trend {
    TREND_STRIDES, /* by its uniform operand */
    TREND_RISES,
    TREND_FALLS,
    TREND_NONE
} Trend;

/* A fact is something that the kernel's source may be told to rely on: that a check passes, that a sum or
 * product does not overflow, or that a dividend is not negative and its divisor positive. Facts are numbered
 * from 1, and all the steps that name one must bear it out. */
typedef struct Step {
    StepKind kind;
    bool is_long;
    bool is_uniform; /* it follows from numbers and givens alone, wherever it stands */
    uint32_t fact;
    StepId operands[3];
    int64_t number;
} Step;

typedef struct Condition {
    StepId value;
    bool truth;
} Condition;

typedef struct Flow {
    StepId phi;
    StepId value;
} Flow;

typedef struct OutlineEdge {
    uint32_t target;
    bool goes_back;
    bool parts_merged_items; /* merging is right only if no item goes this way */
    uint32_t condition_count;
    const Condition *conditions;
    uint32_t flow_count;
    const Flow *flows;
} OutlineEdge;

/* Blocks come in preorder of the dominator tree, after the sources of their forward edges. */
typedef struct OutlineBlock {
    uint32_t depth; /* in that tree; a block of depth 0 is always entered */
    uint32_t loop;  /* the innermost; 0 for none */
    bool starts_loop;
    bool has_effect; /* writes something that outlasts the item */
    bool fails;
    bool returns; /* from the kernel */
    StepId first_step;
    StepId end_step;
    uint32_t edge_count;
    const OutlineEdge *edges;
} OutlineBlock;

typedef struct OutlineLoop {
    uint32_t parent; /* a lower number */
    StepId trip;
} OutlineLoop;

typedef struct Outline {
    bool has_groups;
    uint32_t fact_count;
    uint32_t given_count;
    const Given *givens;
    uint32_t step_count;
    const Step *steps;
    uint32_t block_count;
    const OutlineBlock *blocks;
    uint32_t loop_count; /* with the unused entry 0 */
    const OutlineLoop *loops;
} Outline;

#endif
