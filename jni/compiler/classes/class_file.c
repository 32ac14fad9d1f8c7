/* Reads a class file. Every read is checked against the end of its attribute or file. The version is not
 * looked at: a newer file is refused only for something in it that is not understood. */
#include "compiler/classes/class.h"
#include "compiler/diagnostic.h"

#include <stdlib.h>
#include <string.h>

typedef struct Reader {
    Compiler *c;
    Class *klass;
    const uint8_t *next;
    size_t left;
} Reader;

void class_malformed(Compiler *c, const Class *klass, const char *what)
{
    refuse_now(c, REFUSE_MALFORMED, "%s has %s", class_java_name(c, klass->name), what);
}

static const uint8_t *read_bytes(Reader *r, size_t count)
{
    if (count > r->left)
        class_malformed(r->c, r->klass, "a part that is cut short");
    const uint8_t *start = r->next;
    r->next += count;
    r->left -= count;
    return start;
}

static uint64_t read_number(Reader *r, size_t size)
{
    const uint8_t *bytes = read_bytes(r, size);
    uint64_t number = 0;
    for (size_t i = 0; i < size; i++)
        number = number << 8 | bytes[i];
    return number;
}

static uint16_t read_u16(Reader *r)
{
    return (uint16_t)read_number(r, 2);
}

static const char *read_name(Reader *r)
{
    return pool_utf8(r->c, r->klass, read_u16(r));
}

static Symbol *read_class(Reader *r)
{
    return pool_class(r->c, r->klass, read_u16(r));
}

static const char *read_attribute(Reader *r, Reader *body)
{
    const char *name = read_name(r);
    *body = *r;
    body->left = read_number(r, 4);
    body->next = read_bytes(r, body->left);
    return name;
}

static const char *read_utf8(Reader *r)
{
    size_t length = read_u16(r);
    const uint8_t *bytes = read_bytes(r, length);
    if (memchr(bytes, 0, length))
        class_malformed(r->c, r->klass, "a zero byte in a name");
    return compiler_strndup(r->c, (const char *)bytes, length);
}

/* Returns how many entries of the pool it takes. */
static uint32_t read_constant(Reader *r, Constant *constant)
{
    constant->tag = (ConstantTag)read_number(r, 1);
    switch (constant->tag) {
    case CONSTANT_UTF8:
        constant->text = read_utf8(r);
        return 1;
    case CONSTANT_INT:
    case CONSTANT_FLOAT:
        constant->bits = read_number(r, 4);
        return 1;
    case CONSTANT_LONG:
    case CONSTANT_DOUBLE:
        constant->bits = read_number(r, 8);
        return 2;
    case CONSTANT_CLASS:
    case CONSTANT_STRING:
    case CONSTANT_METHOD_TYPE:
    case CONSTANT_MODULE:
    case CONSTANT_PACKAGE:
        constant->first = read_u16(r);
        return 1;
    case CONSTANT_METHOD_HANDLE:
    case CONSTANT_FIELD:
    case CONSTANT_METHOD:
    case CONSTANT_INTERFACE_METHOD:
    case CONSTANT_NAME_AND_TYPE:
    case CONSTANT_DYNAMIC:
    case CONSTANT_INVOKE_DYNAMIC:
        constant->first = (uint16_t)read_number(r, constant->tag == CONSTANT_METHOD_HANDLE ? 1 : 2);
        constant->second = read_u16(r);
        return 1;
    default:
        class_malformed(r->c, r->klass, "a constant of an unknown kind");
    }
}

static void read_field(Reader *r)
{
    Field field = {.owner = r->klass, .access = read_u16(r)};
    field.name = read_name(r);
    field.descriptor = read_name(r);
    if (!descriptor_is_field(field.descriptor))
        class_malformed(r->c, r->klass, "a field with a bad descriptor");
    field.type = descriptor_type(field.descriptor);
    field.kind = field.access & ACCESS_STATIC ? FIELD_STATIC : FIELD_INSTANCE;
    Reader skipped;
    for (uint32_t left = read_u16(r); left > 0; left--)
        read_attribute(r, &skipped);
    VEC_PUSH(r->c, r->klass->fields, field);
}

static int by_pc(const void *a, const void *b)
{
    return ((const LineEntry *)a)->pc - ((const LineEntry *)b)->pc;
}

static void read_lines(Reader *r, Method *method)
{
    for (uint32_t left = read_u16(r); left > 0; left--) {
        LineEntry entry = {.pc = read_u16(r)};
        entry.line = read_u16(r);
        VEC_PUSH(r->c, method->lines, entry);
    }
}

static void read_parameter_names(Reader *r, Method *method)
{
    for (uint32_t left = read_u16(r); left > 0; left--) {
        uint16_t start = read_u16(r);
        read_u16(r); /* the length of its scope */
        ParameterName parameter = {.name = read_name(r)};
        read_u16(r); /* its descriptor */
        parameter.slot = read_u16(r);
        if (start == 0)
            VEC_PUSH(r->c, method->parameter_names, parameter);
    }
}

static void read_code(Reader *r, Method *method)
{
    method->max_stack = read_u16(r);
    method->max_locals = read_u16(r);
    method->code_size = (uint32_t)read_number(r, 4);
    if (method->code_size == 0 || method->code_size > UINT16_MAX)
        class_malformed(r->c, r->klass, "a method of an impossible size");
    method->code = read_bytes(r, method->code_size);
    for (uint32_t left = read_u16(r); left > 0; left--) {
        Handler handler = {.start = read_u16(r)};
        handler.end = read_u16(r);
        handler.target = read_u16(r);
        read_u16(r); /* the class that it catches */
        VEC_PUSH(r->c, method->handlers, handler);
    }
    for (uint32_t left = read_u16(r); left > 0; left--) {
        Reader body;
        const char *name = read_attribute(r, &body);
        if (string_equals(name, "LineNumberTable"))
            read_lines(&body, method);
        else if (string_equals(name, "LocalVariableTable"))
            read_parameter_names(&body, method);
    }
    if (method->lines.count > 1)
        qsort(method->lines.items, method->lines.count, sizeof(LineEntry), by_pc);
}

static void read_method(Reader *r)
{
    Method method = {.owner = r->klass, .access = read_u16(r)};
    method.name = read_name(r);
    method.descriptor = read_name(r);
    for (uint32_t left = read_u16(r); left > 0; left--) {
        Reader body;
        if (string_equals(read_attribute(r, &body), "Code"))
            read_code(&body, &method);
    }
    VEC_PUSH(r->c, r->klass->methods, method);
}

static void read_bootstrap(Reader *r)
{
    Bootstrap bootstrap = {.handle = read_u16(r)};
    bootstrap.arg_count = read_u16(r);
    bootstrap.args = NEW_ARRAY(r->c, uint16_t, bootstrap.arg_count);
    for (uint32_t i = 0; i < bootstrap.arg_count; i++)
        bootstrap.args[i] = read_u16(r);
    VEC_PUSH(r->c, r->klass->bootstraps, bootstrap);
}

static void read_class_attribute(Reader *r)
{
    Reader body;
    const char *name = read_attribute(r, &body);
    if (string_equals(name, "SourceFile")) {
        r->klass->source_file = read_name(&body);
    } else if (string_equals(name, "BootstrapMethods")) {
        for (uint32_t left = read_u16(&body); left > 0; left--)
            read_bootstrap(&body);
    } else if (string_equals(name, "PermittedSubclasses")) {
        for (uint32_t left = read_u16(&body); left > 0; left--)
            VEC_PUSH(r->c, r->klass->permitted, read_class(&body));
    }
}

void class_file_read(Compiler *c, Class *klass, const uint8_t *bytes, size_t size)
{
    Reader r = {.c = c, .klass = klass, .next = bytes, .left = size};
    if (read_number(&r, 4) != 0xCAFEBABE)
        class_malformed(c, klass, "no class file's signature");
    read_bytes(&r, 4);
    klass->pool_count = read_u16(&r);
    klass->pool = NEW_ARRAY(c, Constant, klass->pool_count);
    for (uint32_t i = 1; i < klass->pool_count;)
        i += read_constant(&r, &klass->pool[i]);

    klass->access = read_u16(&r);
    klass->name_in_file = read_class(&r)->class_name;
    uint16_t super = read_u16(&r);
    klass->super_name = super ? pool_class(c, klass, super)->class_name : NULL;
    for (uint32_t left = read_u16(&r); left > 0; left--)
        VEC_PUSH(c, klass->interfaces, read_class(&r));
    for (uint32_t left = read_u16(&r); left > 0; left--)
        read_field(&r);
    for (uint32_t left = read_u16(&r); left > 0; left--)
        read_method(&r);
    for (uint32_t left = read_u16(&r); left > 0; left--)
        read_class_attribute(&r);
}

int32_t method_line(const Method *method, uint32_t pc)
{
    uint32_t low = 0;
    uint32_t high = method->lines.count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (method->lines.items[middle].pc <= pc)
            low = middle + 1;
        else
            high = middle;
    }
    return low == 0 ? -1 : method->lines.items[low - 1].line;
}
