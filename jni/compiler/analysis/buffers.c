/* A java.nio buffer is used through its view: a node that the host makes for it, whose memory is an array. */
#include "compiler/analysis/analysis.h"

#include <string.h>

/* The JDK gives no access to the array of a read-only buffer, of a view of a heap buffer, or of a string. */
static bool has_reachable_memory(const Class *klass)
{
    const char *name = klass->name;
    return string_starts(name, "java/nio/Direct") ||
           (string_starts(name, "java/nio/Heap") && name[strlen(name) - 1] != 'R');
}

static bool accept_buffer(Analysis *a, const Object *buffer)
{
    if (buffer->kind != OBJECT_NODE)
        refuse(a->c, REFUSE_BUFFER, "a buffer is reached through an array or a linked structure");
    else if (buffer->klass->access & ACCESS_ABSTRACT) /* only merapic's guess can be */
        refuse(a->c, REFUSE_BUFFER, "which %s this is cannot be known without the kernel's object",
               class_java_name(a->c, buffer->klass->name));
    else if (!has_reachable_memory(buffer->klass))
        refuse(a->c, REFUSE_BUFFER, "a %s is neither direct nor has an accessible array",
               class_java_name(a->c, buffer->klass->name));
    else
        return true;
    return false;
}

bool visit_buffer_view(Analysis *a, const Insn *insn, const Field *view)
{
    ObjectSet objects = operand_objects(a, insn, 0);
    bool completes = false;
    EACH_OBJECT (buffer, objects) {
        if (buffer == a->null)
            continue;
        if (buffer == a->unknown || !accept_buffer(a, buffer))
            completes = yield_unknown(a, insn);
        else
            completes = yield_fact(a, insn, fact_objects(set_of(shape_follow(a, buffer, view))));
    }
    return completes;
}
