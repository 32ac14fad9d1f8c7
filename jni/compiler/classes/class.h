/* Classes, their members, and the symbolic references between them. */
#ifndef MERAPI_COMPILER_CLASSES_CLASS_H
#define MERAPI_COMPILER_CLASSES_CLASS_H

#include "compiler/compiler.h"

enum {
    ACCESS_PUBLIC = 0x0001,
    ACCESS_PRIVATE = 0x0002,
    ACCESS_PROTECTED = 0x0004,
    ACCESS_STATIC = 0x0008,
    ACCESS_FINAL = 0x0010,
    ACCESS_SYNCHRONIZED = 0x0020,
    ACCESS_VOLATILE = 0x0040,
    ACCESS_NATIVE = 0x0100,
    ACCESS_INTERFACE = 0x0200,
    ACCESS_ABSTRACT = 0x0400,
    ACCESS_ENUM = 0x4000
};

typedef struct Func Func;

typedef struct Signature {
    uint32_t count;
    const char **params; /* a descriptor each */
    const char *result;
} Signature;

/* How the names start of Merapi's classes that turn buffers into arrays. */
#define BUFFER_CLASSES "io/merapi/internal/opencl/Buffer"

typedef struct Field {
    Class *owner;
    const char *name;
    const char *descriptor;
    JavaType type;
    FieldKind kind;
    uint16_t access;
    uint32_t slot; /* among the instance fields of its class, inherited ones first */
} Field;

typedef struct Handler {
    uint16_t start;
    uint16_t end;
    uint16_t target;
} Handler;

typedef struct LineEntry {
    uint16_t pc;
    uint16_t line;
} LineEntry;

typedef struct ParameterName {
    uint16_t slot;
    const char *name;
} ParameterName;

struct Method {
    Class *owner;
    const char *name;
    const char *descriptor;
    uint16_t access;
    uint16_t max_stack;
    uint16_t max_locals;
    const uint8_t *code; /* NULL if it has none */
    uint32_t code_size;
    VEC(Handler) handlers;
    VEC(LineEntry) lines;               /* by pc */
    VEC(ParameterName) parameter_names; /* if it was compiled with -g */
    Func *func;                         /* built on first use */
    Field *as_field;                    /* its result, if the host calls it */
};

/* A class or member by name, as some class sees it. Resolved on first use, so dead code loads nothing. */
typedef struct Symbol {
    Class *from; /* NULL: as Merapi sees it */
    const char *class_name;
    const char *name; /* NULL for a class */
    const char *descriptor;
    Class *resolved_class;
    Field *field;
    Method *method;
} Symbol;

typedef enum ConstantTag {
    CONSTANT_UNUSED = 0,
    CONSTANT_UTF8 = 1,
    CONSTANT_INT = 3,
    CONSTANT_FLOAT = 4,
    CONSTANT_LONG = 5,
    CONSTANT_DOUBLE = 6,
    CONSTANT_CLASS = 7,
    CONSTANT_STRING = 8,
    CONSTANT_FIELD = 9,
    CONSTANT_METHOD = 10,
    CONSTANT_INTERFACE_METHOD = 11,
    CONSTANT_NAME_AND_TYPE = 12,
    CONSTANT_METHOD_HANDLE = 15,
    CONSTANT_METHOD_TYPE = 16,
    CONSTANT_DYNAMIC = 17,
    CONSTANT_INVOKE_DYNAMIC = 18,
    CONSTANT_MODULE = 19,
    CONSTANT_PACKAGE = 20
} ConstantTag;

typedef struct Constant {
    ConstantTag tag;
    uint16_t first;
    uint16_t second;
    uint64_t bits;
    const char *text;
    Symbol *symbol;
} Constant;

typedef struct Bootstrap {
    uint16_t handle;
    uint16_t arg_count;
    uint16_t *args;
} Bootstrap;

struct Class {
    ClassId id; /* CLASS_NONE for the class of a lambda made in the kernel */
    const char *name;
    const char *name_in_file; /* differs for a hidden class */
    const char *source_file;
    uint16_t access;
    bool hidden;
    bool linked;
    bool initialized;
    const char *super_name;
    Class *super;
    VEC(Symbol *) interfaces;
    VEC(Symbol *) permitted;
    VEC(Field) fields;
    VEC(Method) methods;
    VEC(Field *) slots;
    VEC(Bootstrap) bootstraps;
    Constant *pool;
    uint32_t pool_count;
    JavaType element; /* TYPE_VOID unless it is an array class */
    Class *component;
};

/* class_file.c */
void class_file_read(Compiler *c, Class *klass, const uint8_t *bytes, size_t size);
noreturn void class_malformed(Compiler *c, const Class *klass, const char *what);
int32_t method_line(const Method *method, uint32_t pc);

/* constant_pool.c: each refuses an index of the wrong kind. */
ConstantTag pool_tag(const Class *klass, uint32_t index);
Constant *pool_entry(Compiler *c, const Class *klass, uint32_t index, ConstantTag tag);
const char *pool_utf8(Compiler *c, const Class *klass, uint32_t index);
/* The text of a class, string or method-type entry. */
const char *pool_text(Compiler *c, const Class *klass, uint32_t index, ConstantTag tag);
Symbol *pool_class(Compiler *c, Class *klass, uint32_t index);
Symbol *pool_field(Compiler *c, Class *klass, uint32_t index);
Symbol *pool_method(Compiler *c, Class *klass, uint32_t index);
Symbol *symbol_new(Compiler *c, Class *from, const char *class_name, const char *name,
                   const char *descriptor);

/* descriptor.c */
bool descriptor_is_field(const char *descriptor);
JavaType descriptor_type(const char *descriptor);
/* The class name of a reference type's descriptor. */
const char *descriptor_class_name(Compiler *c, const char *descriptor);
const char *class_descriptor(Compiler *c, const char *class_name);
Signature signature_parse(Compiler *c, const Class *from, const char *descriptor);
/* The type that holds a value on the operand stack: int for the narrower ones. */
JavaType stack_type(JavaType type);
const char *java_type_name(JavaType type);
/* As Class.getName gives it. */
const char *class_java_name(Compiler *c, const char *class_name);
/* As NullPointerException's message gives it. */
const char *method_java_name(Compiler *c, const Symbol *method);

/* linker.c: each abandons the translation if a class or member cannot be had. */
Class *class_by_id(Compiler *c, ClassId id);
Class *class_by_name(Compiler *c, Class *from, const char *name);
void class_link(Compiler *c, Class *klass, Class *super);
void class_initialize(Compiler *c, Class *klass);
bool class_is_subtype(Compiler *c, Class *klass, Class *target);
bool class_extends(const Class *klass, const char *super_name);
/* Whether its lines mean nothing to the kernel's author. */
bool class_is_library(const Class *klass);
Class *symbol_class(Compiler *c, Symbol *symbol);
Field *symbol_field(Compiler *c, Symbol *symbol);
Method *symbol_method(Compiler *c, Symbol *symbol);
/* What a virtual call of method runs on an instance of receiver. NULL if nothing. */
Method *method_select(Compiler *c, Class *receiver, Method *method);
PlanField field_for_plan(const Field *field);

#endif
