/* The smallest pieces of OpenCL C: names, types, literals, and templates over them. */
#include "compiler/emit/emit.h"

#include <inttypes.h>
#include <string.h>

enum {
    MAX_NAME_LENGTH = 40
};

void put(const Emitter *e, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    text_vprintf(&e->c->source, format, args);
    va_end(args);
}

const char *mangle(Compiler *c, const char *name)
{
    size_t length = strlen(name);
    char *safe = compiler_strndup(c, name, length < MAX_NAME_LENGTH ? length : MAX_NAME_LENGTH);
    for (char *next = safe; *next; next++) {
        bool is_letter = (*next >= 'a' && *next <= 'z') || (*next >= 'A' && *next <= 'Z');
        if (!is_letter && (*next < '0' || *next > '9'))
            *next = '_';
    }
    return safe;
}

const char *opencl_type(JavaType type)
{
    static const char *const names[] = {"void", "char", "char",  "ushort", "short",
                                        "int",  "long", "float", "double"};
    return names[type];
}

/* In hexadecimal, by hand: that is exact, and the C library's point depends on the locale. */
static void put_real(const Emitter *e, uint64_t bits, bool is_double)
{
    int fraction_bits = is_double ? 52 : 23;
    int bias = is_double ? 1023 : 127;
    uint64_t digits = bits & ((1ULL << fraction_bits) - 1);
    int exponent = (int)(bits >> fraction_bits) & (2 * bias + 1);
    const char *suffix = is_double ? "" : "f";
    if (exponent == 2 * bias + 1 || (exponent == 0 && digits != 0)) {
        put(e, is_double ? "as_double(0x%" PRIx64 "UL)" : "as_float(0x%" PRIx64 "U)", bits);
        return;
    }
    bool negative = bits >> (is_double ? 63 : 31);
    digits |= (uint64_t)(exponent != 0) << fraction_bits;
    int power = digits == 0 ? 0 : exponent - bias - fraction_bits;
    for (; power < 0 && digits % 2 == 0; power++)
        digits /= 2;
    const char *before = negative ? "(-" : "";
    const char *after = negative ? ")" : "";
    if (power == 0)
        put(e, "%s%" PRIu64 ".0%s%s", before, digits, suffix, after);
    else
        put(e, "%s0x%" PRIx64 "p%d%s%s", before, digits, power, suffix, after);
}

void put_constant(const Emitter *e, const Insn *constant)
{
    int64_t value = (int64_t)constant->bits;
    const char *suffix = constant->type == TYPE_LONG ? "L" : "";
    if (is_real(constant->type))
        put_real(e, constant->bits, constant->type == TYPE_DOUBLE);
    else if (value == (constant->type == TYPE_LONG ? INT64_MIN : INT32_MIN))
        put(e, "(%" PRId64 "%s - 1)", value + 1, suffix);
    else
        put(e, value < 0 ? "(%" PRId64 "%s)" : "%" PRId64 "%s", value, suffix);
}

static const char *template_word(char letter, const HelperUse *use)
{
    bool is_wide = java_type_size(use->type) == 8;
    switch (letter) {
    case 'T':
        return opencl_type(use->type);
    case 'U':
        return is_wide ? "ulong" : "uint";
    case 'I':
        return is_wide ? "long" : "int";
    case 'A':
        return is_wide ? "atom" : "atomic";
    case 'B':
        return is_wide ? "64" : "32";
    case 'R':
        return use->type == TYPE_FLOAT ? "f" : use->type == TYPE_DOUBLE ? "d" : is_wide ? "l" : "r";
    case 'S':
        return use->space;
    default:
        return use->name;
    }
}

void put_template(Emitter *e, const char *template, const Insn *insn, const HelperUse *use)
{
    for (const char *mark; (mark = strchr(template, '$')) != NULL; template = mark + 2) {
        text_append(&e->c->source, template, (size_t)(mark - template));
        if (insn && mark[1] <= '9')
            put_operand(e, insn->args[mark[1] - '0']);
        else
            text_puts(&e->c->source, template_word(mark[1], use));
    }
    text_puts(&e->c->source, template);
}

void put_form(Emitter *e, const char *template, const Insn *insn)
{
    put_template(e, template, insn, &(HelperUse){.type = insn->type});
}
