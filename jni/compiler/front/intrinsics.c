/* The methods that are not compiled from their bytecode, as one table. A pure method of the JDK needs a row
 * only if it is native, or if the device has an instruction for it. */
#include "compiler/front/front.h"

#include <string.h>

typedef struct Intrinsic Intrinsic;
typedef Insn *Expander(Builder *b, const Call *call, const Intrinsic *row);

struct Intrinsic {
    const char *class_name; /* in these three, a final * matches any ending */
    const char *name;
    const char *descriptors; /* alternatives, separated by spaces */
    Expander *expand;
    uint32_t variant;
};

static JavaType result_type(const Call *call)
{
    return stack_type(descriptor_type(call->signature.result));
}

static Insn *nothing(Builder *b, const Call *call, const Intrinsic *row)
{
    (void)b, (void)call, (void)row;
    return NULL;
}

static Insn *plain(Builder *b, const Call *call, const Intrinsic *row)
{
    (void)row;
    return build_invoke(b, call);
}

static Insn *builtin(Builder *b, const Call *call, const Intrinsic *row)
{
    return ir_builtin(b, (Builtin)row->variant, result_type(call), call->count, call->args);
}

static Insn *box(Builder *b, const Call *call, const Intrinsic *row)
{
    return build_box(b, (JavaType)row->variant, call->args[0]);
}

static Insn *refused(Builder *b, const Call *call, const Intrinsic *row)
{
    const char *what = compiler_format(b->c, "a call of %s", method_java_name(b->c, call->method));
    return build_refusal(b, (Refusal)row->variant, what, result_type(call));
}

static Insn *substitute(Builder *b, const Call *call, const Intrinsic *row)
{
    (void)row;
    const char *descriptor = call->method->descriptor;
    if (call->dispatch != DISPATCH_STATIC) {
        build_with_symbol(b, OP_NULL_CHECK, TYPE_VOID, call->method, 1, call->args);
        descriptor = compiler_format(b->c, "(%s%s", call->method->class_name, descriptor + 1);
    }
    return build_library_call(b, DISPATCH_STATIC, "io/merapi/internal/Substitutes", call->method->name,
                              descriptor, call->args);
}

static Insn *buffer_access(Builder *b, const Call *call, const Intrinsic *row)
{
    (void)row;
    const Symbol *method = call->method;
    const char *receiver = strstr(method->class_name, "Mapped") ? "java/nio/ByteBuffer" : method->class_name;
    build_with_symbol(b, OP_NULL_CHECK, TYPE_VOID, call->method, 1, call->args);
    return build_library_call(b, DISPATCH_STATIC, BUFFER_CLASSES "Substitutes", method->name,
                              compiler_format(b->c, "(L%s;%s", receiver, method->descriptor + 1), call->args);
}

static Insn *buffer_index(Builder *b, const Call *call, const Intrinsic *row)
{
    (void)row;
    static const Failure outside = {"java/lang/IndexOutOfBoundsException", NULL};
    Insn *check[] = {ir_binary(b, OP_BELOW, call->args[0], call->args[1]), call->args[0], call->args[1]};
    ir_emit(b, OP_REQUIRE, TYPE_VOID, 3, check)->failure = &outside;
    return call->args[0];
}

static Insn *null_check(Builder *b, const Call *call, const Intrinsic *row)
{
    (void)row;
    return build_with_symbol(b, OP_NULL_CHECK, TYPE_VOID, NULL, 1, call->args);
}

static Insn *class_object(Builder *b, const Call *call, const Intrinsic *row)
{
    build_with_symbol(b, OP_NULL_CHECK, TYPE_VOID, call->method, 1, call->args);
    return ir_unary(b, OP_CLASS_OBJECT, TYPE_REF, row->variant, call->args[0]);
}

/* The JDK's comparison of raw memory may leave any number of elements to its caller's plain loop. */
static Insn *compare_nothing(Builder *b, const Call *call, const Intrinsic *row)
{
    (void)row;
    return ir_binary(b, OP_XOR, call->args[4], ir_int(b, -1));
}

static Insn *work_item(Builder *b, const Call *call, const Intrinsic *row)
{
    (void)call, (void)row;
    return ir_emit(b, OP_WORK_ITEM, TYPE_REF, 0, NULL);
}

static Insn *query_dimension(Builder *b, const Intrinsic *row, uint64_t dimension)
{
    Insn *insn = ir_emit(b, OP_QUERY, TYPE_INT, 0, NULL);
    insn->variant = row->variant;
    insn->bits = dimension;
    return insn;
}

static Insn *query(Builder *b, const Call *call, const Intrinsic *row)
{
    Insn *dimension = call->args[1];
    Insn *count = ir_int(b, 3);
    Insn *check[] = {ir_binary(b, OP_BELOW, dimension, count), dimension, count};
    ir_emit(b, OP_REQUIRE, TYPE_VOID, 3, check)->failure = &FAILURE_INDEX;
    Insn *result = query_dimension(b, row, 0);
    for (int other = 1; other < 3; other++) {
        Insn *chosen = ir_binary(b, OP_EQ, dimension, ir_int(b, other));
        result = ir_select(b, chosen, query_dimension(b, row, (uint64_t)other), result);
    }
    return result;
}

static Insn *pass_id(Builder *b, const Call *call, const Intrinsic *row)
{
    (void)call;
    return query_dimension(b, row, 0);
}

static Insn *barrier(Builder *b, const Call *call, const Intrinsic *row)
{
    (void)call, (void)row;
    ir_emit(b, OP_BARRIER, TYPE_VOID, 0, NULL);
    return NULL;
}

static Insn *local_array(Builder *b, const Call *call, const Intrinsic *row)
{
    (void)row;
    Symbol *array_class = build_class_symbol(b, call->signature.result);
    return build_with_symbol(b, OP_NEW_LOCAL, TYPE_REF, array_class, 1, &call->args[1]);
}

/* From Java's (place..., [expected,] value) to the IR's (place..., value[, expected]). */
static Insn *atomic(Builder *b, Op op, Atomic kind, Insn *const *place, Insn *const *values)
{
    Insn *args[4] = {place[0], place[1]};
    uint32_t count = op == OP_ATOMIC_FIELD ? 1 : 2;
    args[count++] = values[kind == ATOMIC_COMPARE_EXCHANGE];
    if (kind == ATOMIC_COMPARE_EXCHANGE)
        args[count++] = values[0];
    Insn *insn = ir_emit(b, op, values[0]->type, count, args);
    insn->variant = kind;
    return insn;
}

static Insn *element_atomic(Builder *b, const Call *call, const Intrinsic *row)
{
    return atomic(b, OP_ATOMIC_ELEMENT, (Atomic)row->variant, call->args, call->args + 2);
}

static bool is_in_atomic_class(const Builder *b)
{
    const char *name = b->method->owner->name;
    const char *package = "java/util/concurrent/atomic/Atomic";
    if (!string_starts(name, package))
        return false;
    name += strlen(package);
    return string_equals(name, "Integer") || string_equals(name, "Long") ||
           string_equals(name, "IntegerArray") || string_equals(name, "LongArray");
}

bool is_atomic_plumbing(const Builder *b, const char *descriptor)
{
    return is_in_atomic_class(b) && (string_equals(descriptor, "Ljdk/internal/misc/Unsafe;") ||
                                     string_equals(descriptor, "Ljava/lang/invoke/VarHandle;"));
}

/* The JDK's atomic classes pass (Unsafe, this, offset) or (VarHandle, array, index), then the values. */
static Insn *jdk_atomic(Builder *b, const Call *call, const Intrinsic *row)
{
    JavaType type = strstr(b->method->owner->name, "Long") ? TYPE_LONG : TYPE_INT;
    bool on_field = string_starts(call->method->class_name, "jdk/");
    bool reads = string_equals(row->name, "get*");
    uint32_t values = reads ? 0 : 1 + (row->variant == ATOMIC_COMPARE_EXCHANGE);
    bool fits = is_in_atomic_class(b) && call->count == 3 + values && call->args[0]->type == TYPE_REF &&
                call->args[1]->type == TYPE_REF && (on_field || call->args[2]->type == TYPE_INT);
    for (uint32_t i = 3; fits && i < call->count; i++)
        fits = call->args[i]->type == type;
    if (!fits)
        return refused(b, call, &(Intrinsic){.variant = REFUSE_REFLECTION});

    Insn *zero = ir_constant(b, type, 0);
    Insn *old = atomic(b, on_field ? OP_ATOMIC_FIELD : OP_ATOMIC_ELEMENT, (Atomic)row->variant,
                       call->args + 1, reads ? (Insn *[]){zero, zero} : call->args + 3);
    Class *owner = b->method->owner;
    if (on_field)
        old->symbol = symbol_new(b->c, owner, owner->name, "value", type == TYPE_LONG ? "J" : "I");
    if (descriptor_type(call->signature.result) == TYPE_BOOLEAN && !reads)
        return ir_binary(b, OP_EQ, old, call->args[3]);
    return result_type(call) == TYPE_VOID ? NULL : old;
}

static Insn *concatenation(Builder *b, const Call *call, const Intrinsic *row)
{
    (void)row;
    uint32_t receivers = call->count - call->signature.count;
    const char *types[] = {"L", "L"};
    if (call->signature.count > 0)
        types[receivers] = call->signature.params[0];
    if (receivers > 0)
        build_with_symbol(b, OP_NULL_CHECK, TYPE_VOID, call->method, 1, call->args);
    Recipe recipe = {.kind = EXPR_CONCAT,
                     .text = call->count == 1 ? "\1" : "\1\1",
                     .appends = string_equals(call->method->name, "append"),
                     .operand_count = call->count};
    return build_deferred(b, recipe, types, call->args);
}

static Insn *host_call(Builder *b, const Call *call, const Intrinsic *row)
{
    (void)row;
    Recipe recipe = {.kind = EXPR_CALL, .method = call->method, .operand_count = call->count};
    return build_deferred(b, recipe, call->signature.params, call->args);
}

static Insn *formatted(Builder *b, const Call *call, const Intrinsic *row)
{
    Symbol *format = symbol_new(b->c, call->method->from, "java/lang/String", "format",
                                "(Ljava/lang/String;[Ljava/lang/Object;)Ljava/lang/String;");
    Call as_static = call_new(b, DISPATCH_STATIC, format);
    as_static.args = call->args;
    return host_call(b, &as_static, row);
}

#define MATH "java/lang/Math"
#define STRICT "java/lang/StrictMath"
#define ITEM "io/merapi/WorkItem"
#define ATOMICS "io/merapi/Atomics"
#define UNSAFE "jdk/internal/misc/Unsafe"
#define HANDLE "java/lang/invoke/VarHandle"
#define STRING "java/lang/String"
#define BUILDER "java/lang/StringBuilder"
#define KOTLIN "kotlin/jvm/internal/Intrinsics"
#define BYTE_BUFFERS "java/nio/ByteBuffer java/nio/MappedByteBuffer"
#define BUFFERS \
    BYTE_BUFFERS " java/nio/Buffer java/nio/CharBuffer java/nio/ShortBuffer java/nio/IntBuffer" \
                 " java/nio/LongBuffer java/nio/FloatBuffer java/nio/DoubleBuffer"
#define INDEX_AND_VALUE "(IB)* (IC)* (IS)* (II)* (IJ)* (IF)* (ID)*"
#define ON_INTEGERS "([III)I ([JIJ)J"
#define ON_NUMBERS ON_INTEGERS " ([FIF)F ([DID)D"
#define ONE_VALUE(result) \
    "(Z)" result " (C)" result " (I)" result " (J)" result " (F)" result " (D)" result \
    " (Ljava/lang/Object;)" result " (Ljava/lang/String;)" result

/* The first row that matches counts. */
static const Intrinsic static_rows[] = {
    {MATH, "sqrt", "(D)D", builtin, BUILTIN_SQRT},
    {MATH, "floor", "(D)D", builtin, BUILTIN_FLOOR},
    {MATH, "ceil", "(D)D", builtin, BUILTIN_CEIL},
    {MATH, "rint", "(D)D", builtin, BUILTIN_RINT},
    {MATH, "abs", "(I)I (J)J (F)F (D)D", builtin, BUILTIN_ABS},
    {MATH, "min", "(II)I (JJ)J (FF)F (DD)D", builtin, BUILTIN_MIN},
    {MATH, "max", "(II)I (JJ)J (FF)F (DD)D", builtin, BUILTIN_MAX},
    {MATH, "IEEEremainder", "(DD)D", builtin, BUILTIN_REMAINDER},
    {MATH, "fma", "(FFF)F (DDD)D", builtin, BUILTIN_FMA},
    {MATH, "sin", "(D)D", builtin, BUILTIN_SIN},
    {MATH, "cos", "(D)D", builtin, BUILTIN_COS},
    {MATH, "tan", "(D)D", builtin, BUILTIN_TAN},
    {MATH, "asin", "(D)D", builtin, BUILTIN_ASIN},
    {MATH, "acos", "(D)D", builtin, BUILTIN_ACOS},
    {MATH, "atan", "(D)D", builtin, BUILTIN_ATAN},
    {MATH, "atan2", "(DD)D", builtin, BUILTIN_ATAN2},
    {MATH, "sinh", "(D)D", builtin, BUILTIN_SINH},
    {MATH, "cosh", "(D)D", builtin, BUILTIN_COSH},
    {MATH, "tanh", "(D)D", builtin, BUILTIN_TANH},
    {MATH, "exp", "(D)D", builtin, BUILTIN_EXP},
    {MATH, "expm1", "(D)D", builtin, BUILTIN_EXPM1},
    {MATH, "log", "(D)D", builtin, BUILTIN_LOG},
    {MATH, "log10", "(D)D", builtin, BUILTIN_LOG10},
    {MATH, "log1p", "(D)D", builtin, BUILTIN_LOG1P},
    {MATH, "cbrt", "(D)D", builtin, BUILTIN_CBRT},
    {MATH, "pow", "(DD)D", builtin, BUILTIN_POW},
    {MATH, "hypot", "(DD)D", builtin, BUILTIN_HYPOT},
    {MATH, "random", "*", refused, REFUSE_SYSTEM},
    {STRICT, "sqrt", "(D)D", builtin, BUILTIN_SQRT},
    {STRICT, "floor", "(D)D", builtin, BUILTIN_FLOOR},
    {STRICT, "ceil", "(D)D", builtin, BUILTIN_CEIL},
    {STRICT, "rint", "(D)D", builtin, BUILTIN_RINT},
    {STRICT, "IEEEremainder", "(DD)D", builtin, BUILTIN_REMAINDER},
    {STRICT, "random", "*", refused, REFUSE_SYSTEM},
    {"java/lang/Integer", "bitCount", "(I)I", builtin, BUILTIN_BIT_COUNT},
    {"java/lang/Integer", "numberOfLeadingZeros", "(I)I", builtin, BUILTIN_LEADING_ZEROS},
    {"java/lang/Long", "bitCount", "(J)I", builtin, BUILTIN_BIT_COUNT},
    {"java/lang/Long", "numberOfLeadingZeros", "(J)I", builtin, BUILTIN_LEADING_ZEROS},
    {"java/lang/Float", "floatToRawIntBits", "(F)I", builtin, BUILTIN_REINTERPRET},
    {"java/lang/Float", "intBitsToFloat", "(I)F", builtin, BUILTIN_REINTERPRET},
    {"java/lang/Double", "doubleToRawLongBits", "(D)J", builtin, BUILTIN_REINTERPRET},
    {"java/lang/Double", "longBitsToDouble", "(J)D", builtin, BUILTIN_REINTERPRET},

    {"java/lang/Byte", "valueOf", "(B)Ljava/lang/Byte;", box, TYPE_BYTE},
    {"java/lang/Character", "valueOf", "(C)Ljava/lang/Character;", box, TYPE_CHAR},
    {"java/lang/Short", "valueOf", "(S)Ljava/lang/Short;", box, TYPE_SHORT},
    {"java/lang/Integer", "valueOf", "(I)Ljava/lang/Integer;", box, TYPE_INT},
    {"java/lang/Long", "valueOf", "(J)Ljava/lang/Long;", box, TYPE_LONG},
    {"java/lang/Float", "valueOf", "(F)Ljava/lang/Float;", box, TYPE_FLOAT},
    {"java/lang/Double", "valueOf", "(D)Ljava/lang/Double;", box, TYPE_DOUBLE},

    {ITEM, "current", "()L" ITEM ";", work_item, 0},
    {"io/merapi/internal/Passes", "id", "()I", pass_id, QUERY_PASS},
    {ATOMICS, "add", ON_NUMBERS, element_atomic, ATOMIC_ADD},
    {ATOMICS, "min", ON_NUMBERS, element_atomic, ATOMIC_MIN},
    {ATOMICS, "max", ON_NUMBERS, element_atomic, ATOMIC_MAX},
    {ATOMICS, "and", ON_INTEGERS, element_atomic, ATOMIC_AND},
    {ATOMICS, "or", ON_INTEGERS, element_atomic, ATOMIC_OR},
    {ATOMICS, "xor", ON_INTEGERS, element_atomic, ATOMIC_XOR},
    {ATOMICS, "exchange", ON_INTEGERS, element_atomic, ATOMIC_EXCHANGE},
    {ATOMICS, "compareAndExchange", "([IIII)I ([JIJJ)J", element_atomic, ATOMIC_COMPARE_EXCHANGE},

    {BUFFER_CLASSES "Substitutes", "checkIndex", "(II)I", buffer_index, 0},
    {"java/nio/ByteOrder", "nativeOrder", "*", plain, 0},

    {"java/lang/System", "arraycopy", "*", substitute, 0},
    {"jdk/internal/util/ArraysSupport", "vectorizedMismatch", "(Ljava/lang/Object;JLjava/lang/Object;JII)I",
     compare_nothing, 0},
    {"java/lang/Math", "floorMod", "(II)I", substitute, 0},
    {"java/util/Objects", "equals", "*", substitute, 0},
    {"java/util/Objects", "checkIndex", "*", substitute, 0},
    {"java/util/Objects", "checkFromToIndex", "*", substitute, 0},
    {"java/util/Objects", "checkFromIndexSize", "*", substitute, 0},
    {KOTLIN, "checkNotNull*", "(Ljava/lang/Object;)V (Ljava/lang/Object;Ljava/lang/String;)V", null_check, 0},

    {STRING, "valueOf", ONE_VALUE("L" STRING ";"), concatenation, 0},
    {STRING, "format", "(Ljava/lang/String;[Ljava/lang/Object;)Ljava/lang/String;", host_call, 0},
    {"java/lang/*", "toString", ONE_VALUE("L" STRING ";"), host_call, 0},
    {"java/lang/*", "toHexString", ONE_VALUE("L" STRING ";"), host_call, 0},
    {"java/lang/*", "toBinaryString", ONE_VALUE("L" STRING ";"), host_call, 0},
};

static const Intrinsic instance_rows[] = {
    {"java/lang/Object", "<init>", "()V", nothing, 0},
    {"java/lang/Record", "<init>", "()V", nothing, 0},
    {"*", "getClass", "()Ljava/lang/Class;", class_object, 0},
    {"java/lang/Class", "getSuperclass", "()Ljava/lang/Class;", class_object, 1},
    {"[L*", "clone", "*", refused, REFUSE_ARRAY_LENGTH},
    {"[[*", "clone", "*", refused, REFUSE_ARRAY_LENGTH},
    {"[*", "clone", "()Ljava/lang/Object;", substitute, 0},

    {ITEM, "globalId", "(I)I", query, QUERY_GLOBAL_ID},
    {ITEM, "localId", "(I)I", query, QUERY_LOCAL_ID},
    {ITEM, "groupId", "(I)I", query, QUERY_GROUP_ID},
    {ITEM, "globalSize", "(I)I", query, QUERY_GLOBAL_SIZE},
    {ITEM, "localSize", "(I)I", query, QUERY_LOCAL_SIZE},
    {ITEM, "numGroups", "(I)I", query, QUERY_GROUP_COUNT},
    {ITEM, "barrier", "()V", barrier, 0},
    {ITEM, "local*", "(I)[Z (I)[B (I)[C (I)[S (I)[I (I)[J (I)[F (I)[D", local_array, 0},

    {BUFFERS, "get", "(I)*", buffer_access, 0},
    {BUFFERS, "put", INDEX_AND_VALUE, buffer_access, 0},
    {BYTE_BUFFERS, "getChar getShort getInt getLong getFloat getDouble", "(I)*", buffer_access, 0},
    {BYTE_BUFFERS, "putChar putShort putInt putLong putFloat putDouble", INDEX_AND_VALUE, buffer_access, 0},
    {BUFFERS, "capacity limit position remaining hasRemaining isDirect isReadOnly order", "()*", plain, 0},

    {BUILDER, "<init>", "*", plain, 0},
    {BUILDER, "append", ONE_VALUE("L" BUILDER ";"), concatenation, 0},
    {STRING, "concat", "(Ljava/lang/String;)Ljava/lang/String;", concatenation, 0},
    {STRING, "formatted", "([Ljava/lang/Object;)Ljava/lang/String;", formatted, 0},
    {"*", "toString", "()Ljava/lang/String;", concatenation, 0},
};

static const Intrinsic jdk_atomic_rows[] = {
    {"*", "getAndAdd*", "*", jdk_atomic, ATOMIC_ADD},
    {"*", "getAndSet*", "*", jdk_atomic, ATOMIC_EXCHANGE},
    {"*", "compareAnd*", "*", jdk_atomic, ATOMIC_COMPARE_EXCHANGE},
    {"*", "weakCompareAnd*", "*", jdk_atomic, ATOMIC_COMPARE_EXCHANGE},
    {"*", "get*", "*", jdk_atomic, ATOMIC_ADD},
    {"*", "set*", "*", jdk_atomic, ATOMIC_EXCHANGE},
    {"*", "put*", "*", jdk_atomic, ATOMIC_EXCHANGE},
};

/* Refused where the user calls them, rather than somewhere deep in the JDK or in Merapi. */
static const Intrinsic refused_rows[] = {
    {STRING "*", "*", "*", refused, REFUSE_STRING},
    {"java/lang/*", "parse*", "*", refused, REFUSE_STRING},
    {"java/lang/System", "*", "*", refused, REFUSE_SYSTEM},
    {"java/lang/Runtime", "*", "*", refused, REFUSE_SYSTEM},
    {"java/lang/Thread*", "*", "*", refused, REFUSE_SYSTEM},
    {"io/merapi/Parallel io/merapi/ParallelRunner io/merapi/Resident", "*", "*", refused, REFUSE_SYSTEM},
    {"*", "execute*", "(I)Lio/merapi/Execution; (Lio/merapi/Range;* (Lio/merapi/Device;*", refused,
     REFUSE_SYSTEM},
    {"io/merapi/Range", "of", "*", refused, REFUSE_SYSTEM},
    {"io/merapi/Device", "best all firstGPU firstCPU keep allocatePinned", "*", refused, REFUSE_SYSTEM},
    {"java/io/*", "*", "*", refused, REFUSE_SYSTEM},
    {BUFFERS, "*", "*", refused, REFUSE_BUFFER},
    {"java/nio/*", "*", "*", refused, REFUSE_SYSTEM},
    {"java/net/*", "*", "*", refused, REFUSE_SYSTEM},
    {"java/util/logging/*", "*", "*", refused, REFUSE_SYSTEM},
    {"java/util/concurrent/ThreadLocalRandom", "*", "*", refused, REFUSE_SYSTEM},
    {"java/util/concurrent/locks/*", "*", "*", refused, REFUSE_SYNCHRONIZED},
    {"java/lang/Class", "*", "*", refused, REFUSE_REFLECTION},
    {"java/lang/reflect/*", "*", "*", refused, REFUSE_REFLECTION},
    {"java/lang/invoke/*", "*", "*", refused, REFUSE_REFLECTION},
    {UNSAFE, "*", "*", refused, REFUSE_REFLECTION},
    {"sun/misc/Unsafe", "*", "*", refused, REFUSE_REFLECTION},
};

static bool matches(const char *pattern, const char *text)
{
    for (const char *next = text;; pattern++, next++) {
        if (*pattern == '*' || (*next == '\0' && (*pattern == '\0' || *pattern == ' ')))
            return true;
        if (*pattern != *next || *pattern == ' ') {
            pattern = strchr(pattern, ' ');
            return pattern && matches(pattern + 1, text);
        }
    }
}

static const Intrinsic *find_row(const Intrinsic *rows, size_t count, const Symbol *method)
{
    for (const Intrinsic *row = rows; row < rows + count; row++)
        if (matches(row->name, method->name) && matches(row->class_name, method->class_name) &&
            matches(row->descriptors, method->descriptor))
            return row;
    return NULL;
}

static bool constructs_exception(const Symbol *method)
{
    const char *suffix = strstr(method->class_name, "Exception");
    return string_equals(method->name, "<init>") && suffix && string_equals(suffix, "Exception");
}

Insn *build_call(Builder *b, const Call *call)
{
    const Symbol *method = call->method;
    const Intrinsic *row;
    if (call->dispatch == DISPATCH_STATIC)
        row = find_row(static_rows, COUNT_OF(static_rows), method);
    else if (string_equals(method->class_name, UNSAFE) || string_equals(method->class_name, HANDLE))
        row = find_row(jdk_atomic_rows, COUNT_OF(jdk_atomic_rows), method);
    else
        row = find_row(instance_rows, COUNT_OF(instance_rows), method);
    if (!row && !constructs_exception(method))
        row = find_row(refused_rows, COUNT_OF(refused_rows), method);
    return row ? row->expand(b, call, row) : build_invoke(b, call);
}
