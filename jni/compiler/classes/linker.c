/* Loads classes through the host, and resolves and selects members as chapter 5 of the JVM specification
 * does. Access is not checked: the JVM does that for the same code. */
#include "compiler/classes/class.h"
#include "compiler/diagnostic.h"
#include "compiler/directives.h"

#include <string.h>

static const char OBJECT[] = "java/lang/Object";

typedef VEC(Class *) ClassList;

void class_link(Compiler *c, Class *klass, Class *super)
{
    if (super && !super->linked)
        class_malformed(c, klass, "itself as a superclass");
    klass->super = super;
    for (uint32_t i = 0; super && i < super->slots.count; i++)
        VEC_PUSH(c, klass->slots, super->slots.items[i]);
    for (uint32_t i = 0; i < klass->fields.count; i++) {
        Field *field = &klass->fields.items[i];
        if (field->kind == FIELD_INSTANCE) {
            field->slot = klass->slots.count;
            VEC_PUSH(c, klass->slots, field);
        }
    }
    klass->linked = true;
}

static Class *superclass(Compiler *c, Class *klass)
{
    /* Object has no fields, and a simple kernel should translate without the JDK's class files. */
    if (!klass->super_name || string_equals(klass->super_name, OBJECT))
        return NULL;
    return class_by_name(c, klass, klass->super_name);
}

static void define(Compiler *c, Class *klass, const HostClass *described)
{
    if (klass->name[0] == '[') {
        if (!descriptor_is_field(klass->name))
            class_malformed(c, klass, "a bad name");
        klass->access = ACCESS_FINAL;
        klass->element = descriptor_type(klass->name + 1);
        if (klass->element == TYPE_REF)
            klass->component = class_by_id(c, described->component);
    } else if (described->bytes) {
        class_file_read(c, klass, described->bytes, described->size);
        apply_method_directives(c, klass);
    } else {
        refuse_now(c, REFUSE_NO_CLASS, "the bytes of %s cannot be read", class_java_name(c, klass->name));
    }
    class_link(c, klass, superclass(c, klass));
}

Class *class_by_id(Compiler *c, ClassId id)
{
    uint32_t known = *map_slot(c, &c->class_by_id, id, 0);
    if (known)
        return c->classes.items[known - 1];
    compiler_check_stack(c);
    Host *host = c->request->host;
    HostClass described = {0};
    require_host(c, host->describe_class(host, id, &described, &c->host_error), REFUSE_NO_CLASS, "a class");

    Class *klass = NEW(c, Class);
    klass->id = id;
    klass->name = klass->name_in_file = described.name;
    klass->hidden = described.hidden || string_equals(described.name, "io/merapi/internal/Substitutes") ||
                    string_starts(described.name, BUFFER_CLASSES);
    VEC_PUSH(c, c->classes, klass);
    *map_slot(c, &c->class_by_id, id, 0) = c->classes.count;
    define(c, klass, &described);
    return klass;
}

Class *class_by_name(Compiler *c, Class *from, const char *name)
{
    if (from && string_equals(from->name_in_file, name))
        return from;
    Host *host = c->request->host;
    ClassId id = CLASS_NONE;
    require_host(c, host->find_class(host, from ? from->id : CLASS_NONE, name, &id, &c->host_error),
                 REFUSE_NO_CLASS, name);
    return class_by_id(c, id);
}

void class_initialize(Compiler *c, Class *klass)
{
    if (klass->initialized || klass->id == CLASS_NONE)
        return;
    klass->initialized = true;
    Host *host = c->request->host;
    require_host(c, host->initialize_class(host, klass->id, &c->host_error), REFUSE_LINKAGE, klass->name);
}

Class *symbol_class(Compiler *c, Symbol *symbol)
{
    if (!symbol->resolved_class)
        symbol->resolved_class = class_by_name(c, symbol->from, symbol->class_name);
    return symbol->resolved_class;
}

static bool list_has(const ClassList *list, const Class *klass)
{
    for (uint32_t i = 0; i < list->count; i++)
        if (list->items[i] == klass)
            return true;
    return false;
}

/* The class, its superclasses, then every interface that they have. */
static ClassList supertypes(Compiler *c, Class *klass)
{
    ClassList list = {0};
    for (; klass; klass = klass->super)
        VEC_PUSH(c, list, klass);
    for (uint32_t i = 0; i < list.count; i++) {
        const Class *type = list.items[i];
        for (uint32_t j = 0; j < type->interfaces.count; j++) {
            Class *interface = symbol_class(c, type->interfaces.items[j]);
            if (!list_has(&list, interface))
                VEC_PUSH(c, list, interface);
        }
    }
    return list;
}

bool class_extends(const Class *klass, const char *super_name)
{
    for (; klass; klass = klass->super)
        if (string_equals(klass->name, super_name))
            return true;
    return false;
}

bool class_is_subtype(Compiler *c, Class *klass, Class *target)
{
    while (klass->component && target->component) {
        klass = klass->component;
        target = target->component;
    }
    for (const Class *super = klass; super; super = super->super)
        if (super == target)
            return true;
    if (!(target->access & ACCESS_INTERFACE))
        return string_equals(target->name, OBJECT);
    if (klass->element != TYPE_VOID)
        return string_equals(target->name, "java/lang/Cloneable") ||
               string_equals(target->name, "java/io/Serializable");
    ClassList list = supertypes(c, klass);
    return list_has(&list, target);
}

static noreturn void no_such_member(Compiler *c, const Symbol *symbol)
{
    refuse_now(c, REFUSE_LINKAGE, "%s has no %s %s", class_java_name(c, symbol->class_name), symbol->name,
               symbol->descriptor);
}

static Field *declared_field(const Class *klass, const Symbol *symbol)
{
    for (uint32_t i = 0; i < klass->fields.count; i++) {
        Field *field = &klass->fields.items[i];
        if (string_equals(field->name, symbol->name) && string_equals(field->descriptor, symbol->descriptor))
            return field;
    }
    return NULL;
}

static Field *interface_field(Compiler *c, const Class *klass, const Symbol *symbol)
{
    for (uint32_t i = 0; i < klass->interfaces.count; i++) {
        ClassList list = supertypes(c, symbol_class(c, klass->interfaces.items[i]));
        for (uint32_t j = 0; j < list.count; j++) {
            Field *field = declared_field(list.items[j], symbol);
            if (field)
                return field;
        }
    }
    return NULL;
}

Field *symbol_field(Compiler *c, Symbol *symbol)
{
    for (const Class *klass = symbol_class(c, symbol); klass && !symbol->field; klass = klass->super) {
        symbol->field = declared_field(klass, symbol);
        if (!symbol->field)
            symbol->field = interface_field(c, klass, symbol);
    }
    if (!symbol->field)
        no_such_member(c, symbol);
    return symbol->field;
}

static Method *declared_method(const Class *klass, const char *name, const char *descriptor)
{
    for (uint32_t i = 0; i < klass->methods.count; i++) {
        Method *method = &klass->methods.items[i];
        if (string_equals(method->name, name) && string_equals(method->descriptor, descriptor))
            return method;
    }
    return NULL;
}

/* The most specific method among the interfaces of klass, preferring one with a body. */
static Method *interface_method(Compiler *c, Class *klass, const char *name, const char *descriptor)
{
    ClassList list = supertypes(c, klass);
    VEC(Method *) candidates = {0};
    for (uint32_t i = 0; i < list.count; i++) {
        Method *method = declared_method(list.items[i], name, descriptor);
        if (method && (method->owner->access & ACCESS_INTERFACE) &&
            !(method->access & (ACCESS_PRIVATE | ACCESS_STATIC)))
            VEC_PUSH(c, candidates, method);
    }
    Method *best = NULL;
    for (uint32_t i = 0; i < candidates.count; i++) {
        Method *method = candidates.items[i];
        bool overridden = false;
        for (uint32_t j = 0; j < candidates.count; j++)
            overridden |= i != j && class_is_subtype(c, candidates.items[j]->owner, method->owner);
        if (!overridden && (!best || (best->access & ACCESS_ABSTRACT)))
            best = method;
    }
    return best;
}

Method *symbol_method(Compiler *c, Symbol *symbol)
{
    if (symbol->method)
        return symbol->method;
    Class *named = symbol_class(c, symbol);
    Method *method = NULL;
    for (const Class *klass = named; klass && !method; klass = klass->super)
        method = declared_method(klass, symbol->name, symbol->descriptor);
    if (!method)
        method = interface_method(c, named, symbol->name, symbol->descriptor);
    if (!method)
        method = declared_method(class_by_name(c, NULL, OBJECT), symbol->name, symbol->descriptor);
    if (!method)
        no_such_member(c, symbol);
    symbol->method = method;
    return method;
}

static bool same_package(const Class *a, const Class *b)
{
    const char *a_end = strrchr(a->name_in_file, '/');
    const char *b_end = strrchr(b->name_in_file, '/');
    size_t length = a_end ? (size_t)(a_end - a->name_in_file) : 0;
    return length == (b_end ? (size_t)(b_end - b->name_in_file) : 0) &&
           strncmp(a->name_in_file, b->name_in_file, length) == 0;
}

Method *method_select(Compiler *c, Class *receiver, Method *method)
{
    if (method->access & ACCESS_PRIVATE)
        return method;
    ClassList below = {0};
    for (Class *klass = receiver; klass && klass != method->owner; klass = klass->super)
        VEC_PUSH(c, below, klass);

    /* Downwards, since a package-private method is opened to other packages by a public override. */
    Method *selected = method;
    bool open = method->access & (ACCESS_PUBLIC | ACCESS_PROTECTED);
    for (uint32_t i = below.count; i-- > 0;) {
        Method *candidate = declared_method(below.items[i], method->name, method->descriptor);
        if (candidate && !(candidate->access & (ACCESS_PRIVATE | ACCESS_STATIC)) &&
            (open || same_package(candidate->owner, method->owner))) {
            selected = candidate;
            open |= (candidate->access & (ACCESS_PUBLIC | ACCESS_PROTECTED)) != 0;
        }
    }
    if (selected->owner->access & ACCESS_INTERFACE)
        selected = interface_method(c, receiver, method->name, method->descriptor);
    return selected && !(selected->access & ACCESS_ABSTRACT) ? selected : NULL;
}

PlanField field_for_plan(const Field *field)
{
    return (PlanField){.kind = field->kind,
                       .owner = field->owner->id,
                       .name = field->name,
                       .descriptor = field->descriptor,
                       .type = field->type};
}

bool class_is_library(const Class *klass)
{
    return klass->hidden || string_starts(klass->name, "java/") || string_starts(klass->name, "jdk/") ||
           string_starts(klass->name, "sun/");
}
