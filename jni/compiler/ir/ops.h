/* Every operation of the IR. A method's IR has references and the operations on them; lowering replaces
 * those with operations on device memory. The rest serve both. */
#ifndef MERAPI_COMPILER_IR_OPS_H
#define MERAPI_COMPILER_IR_OPS_H

enum {
    FLOATS = 1,    /* belongs to no block, and is available everywhere */
    PURE = 2,      /* equal operands give equal results */
    REMOVABLE = 4, /* may go if its result is unused; implied by PURE */
    ENDS = 8,      /* ends a block */
    UNIFORM = 16,  /* operands and result have one type */
    COMPARES = 32, /* two operands of one type; the result is 0 or 1 */
    IN_METHOD = 64,
    IN_KERNEL = 128,
    ANY = 255 /* as a number of operands */
};

/* X(name, operands, flags) */
#define IR_OPS(X) \
    X(CONST, 0, FLOATS) /* bits; of TYPE_REF, null */ \
    X(PARAM, 0, FLOATS) /* variant: its position */ \
    X(PHI, ANY, REMOVABLE | UNIFORM) \
    X(GET, 0, REMOVABLE) /* variant: the variable; gone after ssa_construct */ \
    X(SET, 1, 0) \
    X(ADD, 2, PURE | UNIFORM) \
    X(SUB, 2, PURE | UNIFORM) \
    X(MUL, 2, PURE | UNIFORM) \
    X(DIV, 2, PURE | UNIFORM) /* an integer divisor has been checked */ \
    X(REM, 2, PURE | UNIFORM) \
    X(NEG, 1, PURE | UNIFORM) \
    X(AND, 2, PURE | UNIFORM) \
    X(OR, 2, PURE | UNIFORM) \
    X(XOR, 2, PURE | UNIFORM) \
    X(SHL, 2, PURE) \
    X(SHR, 2, PURE) \
    X(USHR, 2, PURE) \
    X(CONVERT, 1, PURE) \
    X(NARROW, 1, PURE | UNIFORM) /* variant: byte, char or short */ \
    X(ORDER, 2, PURE)            /* -1, 0 or 1; variant: 1 if NaN gives 1 rather than -1 */ \
    X(EQ, 2, PURE | COMPARES) \
    X(NE, 2, PURE | COMPARES) \
    X(LT, 2, PURE | COMPARES) \
    X(GE, 2, PURE | COMPARES) \
    X(GT, 2, PURE | COMPARES) \
    X(LE, 2, PURE | COMPARES) \
    X(BELOW, 2, PURE | COMPARES) /* unsigned */ \
    X(SELECT, 3, PURE) \
    X(BUILTIN, ANY, PURE) /* variant: Builtin */ \
    X(BARRIER, 0, 0) \
    X(JUMP, 0, ENDS) \
    X(BRANCH, 1, ENDS) /* to the first successor unless the operand is 0 */ \
    X(SWITCH, 1, ENDS) /* to successor 1 + i for keys[i], else to the first */ \
    X(RETURN, ANY, ENDS) \
    X(UNREACHABLE, 0, ENDS) \
    X(QUERY, 0, PURE | IN_METHOD)          /* variant: Query; bits: the dimension */ \
    X(WORK_ITEM, 0, PURE | IN_METHOD)      /* WorkItem.current() */ \
    X(CLASS_OBJECT, ANY, PURE | IN_METHOD) /* symbol's, or its operand's; variant: 1 for its superclass */ \
    X(NEW, 0, IN_METHOD)                   /* symbol; variant: 1 if Java leaves its identity open */ \
    X(NEW_ARRAY, 1, IN_METHOD) \
    X(NEW_LOCAL, 1, IN_METHOD) \
    X(DEFER, ANY, IN_METHOD) /* recipe: a string that only the host can make */ \
    X(GET_FIELD, 1, IN_METHOD) \
    X(PUT_FIELD, 2, IN_METHOD) \
    X(ATOMIC_FIELD, ANY, IN_METHOD) /* object, value[, expected]; variant: Atomic */ \
    X(GET_STATIC, 0, IN_METHOD) \
    X(PUT_STATIC, 1, IN_METHOD) \
    X(LENGTH, 1, IN_METHOD) \
    X(GET_ELEMENT, 2, IN_METHOD) /* variant: the element type, byte for boolean too */ \
    X(PUT_ELEMENT, 3, IN_METHOD) \
    X(ATOMIC_ELEMENT, ANY, IN_METHOD) /* array, index, value[, expected]; variant: Atomic */ \
    X(INSTANCE_OF, 1, IN_METHOD) \
    X(CAST, 1, IN_METHOD) \
    X(SAME, 2, IN_METHOD) \
    X(NULL_CHECK, 1, IN_METHOD) /* symbol: the method being called, if any */ \
    X(REQUIRE, ANY, IN_METHOD)  /* condition, operands of failure's message */ \
    X(INVOKE, ANY, IN_METHOD)   /* symbol; variant: Dispatch */ \
    X(REFUSE, 0, IN_METHOD)     /* variant: Refusal; text */ \
    X(THROW, 1, ENDS | IN_METHOD) \
    X(INPUT, 0, FLOATS | IN_KERNEL) \
    X(LOAD, 2, REMOVABLE | IN_KERNEL) /* memory; base, index */ \
    X(FETCH, 2, PURE | IN_KERNEL)     /* a load of what never changes */ \
    X(STORE, 3, IN_KERNEL) \
    X(ATOMIC, ANY, IN_KERNEL)      /* memory; base, index, value[, expected]; variant: Atomic */ \
    X(CLEAR, 1, IN_KERNEL)         /* memory: zeroes a private array from a base */ \
    X(DECLARE_LOCAL, 1, IN_KERNEL) /* memory; its length */ \
    X(ALLOCATE, 0, IN_KERNEL)      /* heap_class; a handle, or 0 if the heap is full */ \
    X(CHECK, ANY, IN_KERNEL)       /* site; condition, at most two int operands */ \
    X(CALL, ANY, IN_KERNEL)        /* site, which names the callee */ \
    X(FAULT, ANY, ENDS | IN_KERNEL)

#define DECLARE_OP(name, operands, flags) OP_##name,
typedef enum Op {
    IR_OPS(DECLARE_OP)
} Op;

/* X(name, OpenCL's function, whether it gives on floats exactly what the double one gives, narrowed).
 * Those from SIN to HYPOT are the inexact ones. */
#define IR_BUILTINS(X) \
    X(SQRT, "sqrt", true) \
    X(FLOOR, "floor", true) \
    X(CEIL, "ceil", true) \
    X(RINT, "rint", true) \
    X(ABS, "fabs", true) \
    X(MIN, "min", true) \
    X(MAX, "max", true) \
    X(REMAINDER, "remainder", true) \
    X(FMA, "fma", false) \
    X(SIN, "sin", false) \
    X(COS, "cos", false) \
    X(TAN, "tan", false) \
    X(ASIN, "asin", false) \
    X(ACOS, "acos", false) \
    X(ATAN, "atan", false) \
    X(ATAN2, "atan2", false) \
    X(SINH, "sinh", false) \
    X(COSH, "cosh", false) \
    X(TANH, "tanh", false) \
    X(EXP, "exp", false) \
    X(EXPM1, "expm1", false) \
    X(LOG, "log", false) \
    X(LOG10, "log10", false) \
    X(LOG1P, "log1p", false) \
    X(CBRT, "cbrt", false) \
    X(POW, "pow", false) \
    X(HYPOT, "hypot", false) \
    X(BIT_COUNT, "popcount", false) \
    X(LEADING_ZEROS, "clz", false) \
    X(REINTERPRET, "as_", false)

#define DECLARE_BUILTIN(name, function, narrows) BUILTIN_##name,
typedef enum Builtin {
    IR_BUILTINS(DECLARE_BUILTIN)
} Builtin;

typedef enum Query {
    QUERY_GLOBAL_ID,
    QUERY_LOCAL_ID,
    QUERY_GROUP_ID,
    QUERY_GLOBAL_SIZE,
    QUERY_LOCAL_SIZE,
    QUERY_GROUP_COUNT,
    QUERY_PASS
} Query;

typedef enum Atomic {
    ATOMIC_ADD,
    ATOMIC_MIN,
    ATOMIC_MAX,
    ATOMIC_AND,
    ATOMIC_OR,
    ATOMIC_XOR,
    ATOMIC_EXCHANGE,
    ATOMIC_COMPARE_EXCHANGE,
    ATOMIC_KINDS
} Atomic;

typedef enum Dispatch {
    DISPATCH_STATIC,
    DISPATCH_SPECIAL,
    DISPATCH_VIRTUAL
} Dispatch;

#endif
