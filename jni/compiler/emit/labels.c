/* What a kernel's inputs are called. The JVM names a lambda's fields arg$1, arg$2 and so on; they are the
 * first parameters of the method that holds its body, and have their names there. */
#include "compiler/emit/emit.h"

#include <string.h>

#define CAPTURE "arg$"
#define INNER_CAPTURE "val$"

/* A buffer's memory is a field of its view, which the user has never seen. */
static const PlanField *naming_field(const PlanNode *nodes, NodeId id)
{
    const PlanNode *holder = nodes[id].parent == NODE_NONE ? NULL : &nodes[nodes[id].parent];
    bool is_in_view = holder && holder->parent != NODE_NONE && holder->field.kind == FIELD_STATIC_CALL;
    return &nodes[is_in_view ? holder->parent : id].field;
}

static const char *field_name(const Emitter *e, const Input *input)
{
    return input->field ? input->field->name : naming_field(e->c->nodes.items, input->node->node)->name;
}

/* NULL unless the input is a field of a lambda. */
static const Field *find_capture(const Emitter *e, const Input *input)
{
    const char *name = input->kind == INPUT_QUERY || input->kind == INPUT_LOCAL ? NULL : field_name(e, input);
    if (!name || !string_starts(name, CAPTURE))
        return NULL;
    const Class *owner = input->field
                             ? input->field->owner
                             : class_by_id(e->c, naming_field(e->c->nodes.items, input->node->node)->owner);
    for (uint32_t i = 0; owner->hidden && i < owner->fields.count; i++)
        if (string_equals(owner->fields.items[i].name, name))
            return &owner->fields.items[i];
    return NULL;
}

/* NULL for a method reference. */
static const Method *find_body(const Class *lambda)
{
    for (uint32_t i = 0; i < lambda->pool_count; i++) {
        const Symbol *symbol = lambda->pool[i].symbol;
        if (symbol && symbol->method && strstr(symbol->name, "lambda$"))
            return symbol->method;
    }
    return NULL;
}

/* NULL if the class file does not say. */
static const char *variable_name(const Field *capture)
{
    uint32_t slot = 0;
    for (const Field *earlier = capture->owner->fields.items; earlier < capture; earlier++)
        if (earlier->kind == FIELD_INSTANCE)
            slot += earlier->type == TYPE_LONG || earlier->type == TYPE_DOUBLE ? 2 : 1;
    const Method *body = find_body(capture->owner);
    for (uint32_t i = 0; body && i < body->parameter_names.count; i++)
        if (body->parameter_names.items[i].slot == slot)
            return body->parameter_names.items[i].name;
    return NULL;
}

const char *input_label(const Emitter *e, const Input *input)
{
    static const char *const queries[] = {"global_id",  "local_id",   "group_id", "global_size",
                                          "local_size", "num_groups", "pass"};
    if (input->kind == INPUT_QUERY)
        return queries[input->query];
    if (input->kind == INPUT_LOCAL)
        return "local";
    const Field *capture = find_capture(e, input);
    const char *variable = capture ? variable_name(capture) : NULL;
    const char *name = variable ? variable : field_name(e, input);
    if (!name)
        return "this";
    return string_starts(name, INNER_CAPTURE) ? name + strlen(INNER_CAPTURE) : name;
}

const char *input_description(const Emitter *e, const Input *input)
{
    const Field *capture = input->kind == INPUT_BUFFER ? find_capture(e, input) : NULL;
    if (!capture || variable_name(capture))
        return input_label(e, input);
    bool is_array = capture->descriptor[0] == '[';
    uint32_t number = 1;
    for (const Field *earlier = capture->owner->fields.items; earlier < capture; earlier++)
        number += string_starts(earlier->descriptor, is_array ? "[" : "Ljava/nio/");
    if (!is_array)
        return compiler_format(e->c, "captured buffer %u", number);
    return compiler_format(e->c, "captured array %u (%s[])", number, java_type_name(input->type));
}
