/* The OpenCL C functions that supply what Java has and OpenCL lacks. A program gets only those it uses. */
#include "compiler/emit/emit.h"

struct Helper {
    const char *name;
    const char *needs; /* another helper, if the type is float or double */
    const char *text;
};

/* An update by compare-and-swap. It ends early when it would change nothing. */
#define UPDATE(shortcut, outcome) \
    "$T $N(__$S $T *place, $T value)\n" \
    "{\n" shortcut "    volatile __$S $I *bits = (volatile __$S $I *)place;\n" \
    "    for ($I seen = $A_add(bits, ($I)0);;) {\n" \
    "        $T old = as_$T(seen);\n" \
    "        $I wanted = as_$I(" outcome ");\n" \
    "        $I found = wanted == seen ? seen : $A_cmpxchg(bits, seen, wanted);\n" \
    "        if (found == seen)\n" \
    "            return old;\n" \
    "        seen = found;\n" \
    "    }\n" \
    "}\n"

/* NVIDIA's instruction flushes denormals, which cannot matter beside a value this large. */
#define NVIDIA_ADD \
    "#ifdef __NV_CL_C_VERSION\n" \
    "    if (fabs(value) >= 0x1p-100f) {\n" \
    "        float old;\n" \
    "        asm volatile(\"atom.global.add.f32 %0, [%1], %2;\" : \"=f\"(old) : \"l\"(place), \"f\"(value) " \
    ": " \
    "\"memory\");\n" \
    "        return old;\n" \
    "    }\n" \
    "#endif\n"

#define EXACT_IN_FLOAT(parameters, in_double, in_float) \
    "float $N(" parameters ")\n" \
    "{\n" \
    "#ifdef MERAPI_DIVIDE_IN_DOUBLE\n" \
    "    volatile double wide = a; /* or the driver narrows the operation again */\n" \
    "    return (float)(" in_double ");\n" \
    "#else\n" \
    "    return " in_float ";\n" \
    "#endif\n" \
    "}\n"

/* An operation that NVIDIA's optimiser must not see, and that is plain OpenCL C elsewhere. */
#define HIDDEN_FROM_NVIDIA(parameters, names, instruction, operands, plain) \
    "#ifdef __NV_CL_C_VERSION\n" \
    "$T $N(" parameters ")\n" \
    "{\n" \
    "    $T result;\n" \
    "    asm(\"" instruction ";\" : \"=$R\"(result) : " operands ");\n" \
    "    return result;\n" \
    "}\n" \
    "#else\n" \
    "#define $N(" names ") (" plain ")\n" \
    "#endif\n"

#define UNFUSED(sign, factor) \
    HIDDEN_FROM_NVIDIA("$T a, $T b", "a, b", "fma.rn.f$B %0, %2, " factor ", %1", "\"$R\"(a), \"$R\"(b)", \
                       "(a) " sign " (b)")

#define EXTENDED(from, plain) \
    HIDDEN_FROM_NVIDIA("int a", "a", "cvt.s$B." from " %0, %1", "\"r\"(a)", plain "(a)")

static const Helper helpers[] = {
    /* Whatever the pragma says, it fuses a sum with a product that it has made itself, or with one of
     * constants. A sum that is an fma already is left alone. */
    {"add", NULL, UNFUSED("+", "1.0")},
    {"subtract", NULL, UNFUSED("-", "-1.0")},
    /* It moves arithmetic across an extension as if that could not overflow. */
    {"widen", NULL, EXTENDED("s32", "(long)")},
    {"byte_to", NULL, EXTENDED("s8", "(int)(char)")},
    {"char_to", NULL, EXTENDED("u16", "(int)(ushort)")},
    {"short_to", NULL, EXTENDED("s16", "(int)(short)")},
    /* It takes an absolute value for positive, which the least integer's is not. */
    {"negate", NULL, HIDDEN_FROM_NVIDIA("$T a", "a", "neg.s$B %0, %1", "\"$R\"(a)", "($T)(0 - ($U)(a))")},
    {"hide", NULL, HIDDEN_FROM_NVIDIA("$T a", "a", "mov.b$B %0, %1", "\"$R\"(a)", "a")},
    /* A CPU traps on a divisor of 0 or -1, even where a check has made the result useless. */
    {"quotient", NULL, "$T $N($T a, $T b)\n{\n    return ($U)b + 1 > 1 ? a / b : ($T)(0 - ($U)a) & b;\n}\n"},
    {"remainder", NULL, "$T $N($T a, $T b)\n{\n    return ($U)b + 1 > 1 ? a % b : 0;\n}\n"},
    {"divide", NULL, EXACT_IN_FLOAT("float a, float b", "wide / b", "a / b")},
    {"sqrt", NULL, EXACT_IN_FLOAT("float a", "sqrt(wide)", "sqrt(a)")},
    /* Some drivers round by way of double. Rounding to odd first makes that harmless. */
    {"long_to", NULL,
     "float $N(long a)\n"
     "{\n"
     "    bool inexact = (ulong)(a >> 53) + 1 > 1 && (a & 0x7FF) != 0;\n"
     "    return (float)(inexact ? (a & ~0x7FFL) | 0x800 : a);\n"
     "}\n"},
    {"min", NULL,
     "$T $N($T a, $T b)\n{\n    return a == b ? as_$T(as_$I(a) | as_$I(b)) : a < b || a != a ? a : b;\n}\n"},
    {"max", NULL,
     "$T $N($T a, $T b)\n{\n    return a == b ? as_$T(as_$I(a) & as_$I(b)) : a > b || a != a ? a : b;\n}\n"},
    /* Java promises an integer power exactly, if a double can hold it. fma shows whether a step rounded. */
    {"pow", NULL,
     "double $N(double x, double y)\n"
     "{\n"
     "    if (y != y || (fabs(x) == 1 && isinf(y)))\n"
     "        return y - y;\n"
     "    if (y == 2)\n"
     "        return x * x;\n"
     "    if (y == rint(y) && fabs(y) <= 1074) {\n"
     "        double base = y < 0 ? 1 / x : x, result = 1;\n"
     "        bool exact = y >= 0 || fma(base, x, -1.0) == 0;\n"
     "        for (int left = (int)fabs(y); exact; left /= 2) {\n"
     "            double factor = left % 2 ? base : 1, product = result * factor, square = base * base;\n"
     "            exact = fma(result, factor, -product) == 0;\n"
     "            if (exact && left < 2)\n"
     "                return product;\n"
     "            exact = exact && fma(base, base, -square) == 0;\n"
     "            result = product;\n"
     "            base = square;\n"
     "        }\n"
     "    }\n"
     "    return pow(x, y);\n"
     "}\n"},
    {"log10", NULL,
     "double $N(double x)\n"
     "{\n"
     "    double result = log10(x), whole = rint(result), power = 1;\n"
     "    if (!(fabs(result - whole) < 1e-13 && whole <= 22))\n"
     "        return result;\n"
     "    for (int k = 0; k < whole; k++)\n"
     "        power *= 10;\n"
     "    return power == x ? fabs(whole) : result;\n"
     "}\n"},
    {"atomic_add", NULL, UPDATE("", "old + value")},
    {"atomic_add_float_global", NULL, UPDATE(NVIDIA_ADD, "old + value")},
    {"atomic_min", "min", UPDATE("", "merapi_min_$T(old, value)")},
    {"atomic_max", "max", UPDATE("", "merapi_max_$T(old, value)")},
    {"atomic_min_long", NULL, UPDATE("", "min(old, value)")},
    {"atomic_max_long", NULL, UPDATE("", "max(old, value)")},
    {"atomic_and", NULL, UPDATE("", "old & value")},
    {"atomic_or", NULL, UPDATE("", "old | value")},
    {"atomic_xor", NULL, UPDATE("", "old ^ value")},
    /* How often a counter goes on after its first trip; negative if it has none, or might wrap round. */
    {"repeats", NULL,
     "int $N(int from, int limit, int is_excluded, int stride)\n"
     "{\n"
     "    int last = (int)((uint)limit - is_excluded), span = (int)((uint)last - (uint)from);\n"
     "    return stride > 0 && span >= 0 && last <= INT_MAX - stride ? span / stride : -1;\n"
     "}\n"},
    /* Whether an index with these first two values stays within an array. */
    {"spans", NULL,
     "int $N(int first, int second, int repeats, int length)\n"
     "{\n"
     "    long step = merapi_widen_long((int)((uint)second - (uint)first));\n"
     "    long last = merapi_widen_long(first) + step * repeats;\n"
     "    return repeats >= 0 && first >= 0 && first < length && last >= 0 && last < length;\n"
     "}\n"},
    /* Putting the next free handle back to the end keeps it from wrapping round. */
    {"allocate", NULL,
     "int $N(__global ulong *heap, uint units, uint tag)\n"
     "{\n"
     "    __global uint *header = (__global uint *)heap;\n"
     "    uint handle = atomic_add(&header[2], units);\n"
     "    if (handle + units > header[3]) {\n"
     "        atomic_min(&header[2], header[3]);\n"
     "        return 0;\n"
     "    }\n"
     "    *(__global uint *)(heap + handle) = tag;\n"
     "    return (int)handle;\n"
     "}\n"},
};

static const Helper *find_helper(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(helpers); i++)
        if (string_equals(helpers[i].name, name))
            return &helpers[i];
    return NULL;
}

const char *use_helper(Emitter *e, const char *name, JavaType type, const char *space)
{
    const char *typed = type == TYPE_VOID ? name : compiler_format(e->c, "%s_%s", name, opencl_type(type));
    const char *placed = space ? compiler_format(e->c, "%s_%s", typed, space) : typed;
    const char *function = compiler_format(e->c, "merapi_%s", placed);
    for (uint32_t i = 0; i < e->helpers.count; i++)
        if (string_equals(e->helpers.items[i].name, function))
            return function;
    const Helper *helper = find_helper(placed);
    helper = helper ? helper : find_helper(typed);
    helper = helper ? helper : find_helper(name);
    if (!helper)
        compiler_bug(e->c, function);
    if (helper->needs)
        use_helper(e, helper->needs, type, NULL);
    VEC_PUSH(e->c, e->helpers, ((HelperUse){helper, type, space, function}));
    return function;
}

static void put_pragmas(const Emitter *e)
{
    const PlanNeeds *needs = &e->plan->needs;
    const char *enable_doubles = "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n";
    if (!e->plan->fast_math)
        put(e, "#pragma OPENCL FP_CONTRACT OFF\n");
    else /* by itself, clang fuses only within a statement, and each here has one operation */
        put(e, "#if __clang_major__ >= 10 && !defined(__NV_CL_C_VERSION)\n#pragma clang fp "
               "contract(fast)\n#endif\n");
    if (needs->doubles)
        put(e, "%s", enable_doubles);
    else if (needs->exact_float_divide)
        put(e, "#ifdef MERAPI_DIVIDE_IN_DOUBLE\n%s#endif\n", enable_doubles);
    if (needs->long_atomics)
        put(e, "#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable\n");
}

static void put_fault_record(const Emitter *e)
{
    put(e,
        "\ntypedef struct {\n"
        "    uint site, caller_count, callers[%d];\n"
        "    ulong operands[%d];\n"
        "} Fault;\n"
        "\n/* Only the first item to fail describes its fault. */\n"
        "enum { FAILED = 1, FAILED_FIRST };\n"
        "int merapi_fail(__global Fault *fault, uint site)\n"
        "{\n"
        "    return atomic_cmpxchg(&fault->site, 0u, site) == 0 ? FAILED_FIRST : FAILED;\n"
        "}\n"
        "\nint merapi_fail_check(__global Fault *fault, uint site, uint first, uint second)\n"
        "{\n"
        "    if (merapi_fail(fault, site) == FAILED)\n"
        "        return FAILED;\n"
        "    fault->operands[0] = first;\n"
        "    fault->operands[1] = second;\n"
        "    return FAILED_FIRST;\n"
        "}\n"
        "\nint merapi_unwind(__global Fault *fault, int failed, uint site)\n"
        "{\n"
        "    if (failed == FAILED_FIRST && fault->caller_count < %d)\n"
        "        fault->callers[fault->caller_count++] = site;\n"
        "    return failed;\n"
        "}\n",
        FAULT_MAX_CALLERS, FAULT_MAX_OPERANDS, FAULT_MAX_CALLERS);
}

void put_prelude(Emitter *e)
{
    put_pragmas(e);
    put_own_zero(e);
    if (e->kernel->entry->can_fail)
        put_fault_record(e);
    for (uint32_t i = 0; i < e->helpers.count; i++) {
        put(e, "\n");
        put_template(e, e->helpers.items[i].helper->text, NULL, &e->helpers.items[i]);
    }
}
