/* The intermediate representation: typed instructions in basic blocks, in SSA form.
 * A producer builds with variables (ir_get, ir_set), and ir_finish turns those into phis. */
#ifndef MERAPI_COMPILER_IR_IR_H
#define MERAPI_COMPILER_IR_IR_H

#include "compiler/classes/class.h"
#include "compiler/ir/ops.h"

typedef struct Block Block;
typedef struct Insn Insn;
typedef struct Input Input;
typedef struct Memory Memory;
typedef struct Site Site;
typedef struct HeapClass HeapClass;
typedef struct Liveness Liveness;

enum {
    RECIPE_OPERAND = 1 /* in a recipe's text, stands for the next operand */
};

/* A string or an exception that is described on the device and made by the host, if it is ever thrown. */
typedef struct Recipe {
    ExprKind kind;    /* EXPR_TEXT, EXPR_CONCAT, EXPR_CALL or EXPR_CONSTRUCT */
    const char *text; /* of the first two */
    Symbol *method;   /* of the last two */
    bool appends;     /* stands for StringBuilder.append, which changes its first operand */
    uint32_t operand_count;
    JavaType *operand_types;
} Recipe;

/* An exception of the JDK with a fixed message, or a recipe's text over int operands. */
typedef struct Failure {
    const char *exception;
    const char *message; /* NULL: none */
} Failure;

struct Insn {
    Op op;
    JavaType type; /* a stack type, or void */
    uint32_t id;
    uint32_t variant;
    uint32_t pc;
    uint32_t fact; /* see Step; 0 for none */
    uint32_t arg_count;
    Insn **args;
    union {
        uint64_t bits; /* an int is sign-extended */
        const int32_t *keys;
        const char *text;
        Symbol *symbol;
        const Recipe *recipe;
        const Failure *failure;
        Input *input;
        Memory *memory;
        Site *site;
        HeapClass *heap_class;
    };
    const Method *method;
    Block *block;
    Insn *next;
    Insn *replacement; /* set on a removed instruction until its users have been updated */
};

typedef VEC(Insn *) InsnList;
typedef VEC(Block *) BlockList;

struct Block {
    Insn *first;
    Insn *last;
    BlockList preds; /* in the order of the phis' operands; one entry for each edge */
    BlockList succs;
    uint32_t rank; /* its place in the source, which breaks ties in the order of blocks */

    /* Set by graph_update. */
    uint32_t index;
    uint32_t visit;
    Block *dominator;
    uint32_t tree_start; /* the dominator tree's preorder numbers of the block and its descendants */
    uint32_t tree_size;
    bool starts_loop; /* an edge comes back to it */
    bool in_loop;     /* may be set for a block that only lies between a loop's blocks */
};

typedef uint32_t Var; /* from 1 */

typedef struct Variable {
    JavaType type;
    Block *known_in; /* where value is its latest value */
    Insn *value;
} Variable;

struct Func {
    const Method *method;
    JavaType result;
    InsnList params;
    BlockList blocks; /* in reverse postorder once finished */
    InsnList constants;
    Map constant_index;
    VEC(Variable) variables;
    uint32_t insn_count; /* above every id */
    uint32_t visit;
    Liveness *liveness;
};

typedef struct Builder {
    Compiler *c;
    Func *func;
    Block *block;
    const Method *method; /* with pc, the origin of new instructions */
    uint32_t pc;
    uint32_t next_rank;
} Builder;

typedef struct OpInfo {
    const char *name;
    uint8_t operands;
    uint8_t flags;
} OpInfo;

typedef struct BuiltinInfo {
    const char *function;
    bool narrows_exactly;
} BuiltinInfo;

extern const OpInfo op_info[];
extern const BuiltinInfo builtin_info[];
extern const Failure FAILURE_ARRAY_INDEX, FAILURE_INDEX, FAILURE_DIVISOR, FAILURE_NEGATIVE_SIZE;

/* NOLINTBEGIN(bugprone-macro-parentheses): the argument is declared */
#define EACH_BLOCK(block, func) \
    for (Block **block##_at = (func)->blocks.items, *block; \
         block##_at < (func)->blocks.items + (func)->blocks.count && (block = *block##_at); block##_at++)
#define EACH_INSN(insn, block) for (Insn *insn = (block)->first; insn; insn = insn->next)
/* NOLINTEND(bugprone-macro-parentheses) */

/* builder.c */
Builder ir_begin(Compiler *c, const Method *method, JavaType result);
Insn *ir_param(Builder *b, JavaType type);
Block *ir_block(Builder *b);
void ir_enter(Builder *b, Block *block);
/* An instruction in no block yet. With args NULL its operands are left unset. */
Insn *ir_new(Builder *b, Op op, JavaType type, uint32_t arg_count, Insn *const *args);
void ir_append(Block *block, Insn *insn);
/* Appends insn, or returns something simpler with the same value. */
Insn *ir_add(Builder *b, Insn *insn);
/* Appends a new instruction as it is, for the caller to complete. */
Insn *ir_emit(Builder *b, Op op, JavaType type, uint32_t arg_count, Insn *const *args);
Insn *ir_constant(Builder *b, JavaType type, uint64_t bits);
Insn *ir_int(Builder *b, int64_t value);
Insn *ir_unary(Builder *b, Op op, JavaType type, uint32_t variant, Insn *operand);
Insn *ir_binary(Builder *b, Op op, Insn *left, Insn *right);
Insn *ir_not(Builder *b, Insn *condition);
Insn *ir_select(Builder *b, Insn *condition, Insn *if_true, Insn *if_false);
Insn *ir_builtin(Builder *b, Builtin builtin, JavaType type, uint32_t arg_count, Insn *const *args);
Var ir_variable(Builder *b, JavaType type);
Insn *ir_get(Builder *b, Var var);
void ir_set(Builder *b, Var var, Insn *value);
void ir_link(Builder *b, Block *target);
void ir_jump(Builder *b, Block *target);
void ir_branch(Builder *b, Insn *condition, Block *if_true, Block *if_false);
/* Goes on in a block that runs only if condition holds. Returns the block for the other case. */
Block *ir_if(Builder *b, Insn *condition);
void ir_return(Builder *b, Insn *value);
Insn *ir_resolve(Insn *insn);

/* fold.c */
bool is_real(JavaType type);
/* Whether insn is that int or long. */
bool is_constant(const Insn *insn, int64_t value);
/* Integer operations on constants. False if op is not one, or would throw. */
bool fold_integers(const Insn *insn, uint64_t left, uint64_t right, uint64_t *result);
/* A simpler value than insn, built through b, or NULL. */
Insn *fold(Builder *b, const Insn *insn);
/* Which successor a branch or switch takes for this operand. */
uint32_t successor_for(const Insn *terminator, uint64_t bits);

/* graph.c */
/* Drops unreachable blocks, orders the others, and finds dominators and loops. */
void graph_update(Compiler *c, Func *func);
bool dominates(const Block *a, const Block *b);
uint32_t pred_index(const Block *block, const Block *pred);
void remove_pred(Block *block, uint32_t index);

void ssa_construct(Builder *b);
void simplify(Builder *b);
void remove_dead_code(Compiler *c, Func *func);
void verify(Compiler *c, const Func *func, bool lowered);
void dump(Compiler *c, const Func *func, const char *pass);

/* Runs those passes, verifying and dumping after each. */
Func *ir_finish(Builder *b, bool lowered);

/* Whether a reference that is defined before at may be used by at or after it. */
bool is_live_at(Compiler *c, Func *func, const Insn *value, const Insn *at);

#endif
