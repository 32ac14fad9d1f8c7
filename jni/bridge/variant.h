/* One translation of a kernel class: a Plan or a refusal for one shape, linked to the JVM's fields. */
#ifndef MERAPI_BRIDGE_VARIANT_H
#define MERAPI_BRIDGE_VARIANT_H

#include "base/os.h"
#include "bridge/class_table.h"
#include "bridge/member.h"
#include "runtime/tailor.h"
#include "runtime/team/ledger.h"

#include <stdatomic.h>

/* What to run. */
typedef struct Entry {
    jobject target;
    const char *method;
    bool fast_math;
    const char *directives;
} Entry;

typedef struct LinkedNode {
    Member member;
    NodeId previous_alike; /* the last earlier node of the same class that is no alias, or NODE_NONE */
    bool may_be_shared;    /* it has an ARG_HANDLE_IF_SHARED */
} LinkedNode;

typedef struct LinkedField {
    Member member;
    jclass declared; /* of a reference that the kernel may set */
} LinkedField;

typedef struct LinkedClass {
    const PlanHeapClass *planned;
    jclass type;
    jclass component; /* of an array of references that the kernel may create */
    LinkedField *fields;
    bool written; /* an existing instance may change */
} LinkedClass;

/* Shared between threads, and constant but for its last members. Its jclasses are the weak ones of classes.
 */
typedef struct Variant {
    Arena arena;
    const char *method;
    bool fast_math;
    const char *directives;
    Plan *plan;
    const char *refusal; /* the diagnostics; NULL if it runs */
    size_t stack_bytes;  /* that the translation had to work with */
    /* If there are any, the refusal holds only for a heap in which all these classes are met. */
    ClassTable refused_classes;
    ClassTable classes;
    LinkedNode *nodes; /* these four parallel the Plan's */
    Member *args;
    Member *cells;
    LinkedClass *heap_classes;
    bool has_heap;
    bool has_buffers; /* of java.nio */

    atomic_uint users;
    Tailor *tailor; /* NULL if it is refused */
    Ledger ledger;
    atomic_uint_least64_t most_allocated; /* bytes, by any launch so far */
    atomic_uint_least64_t allocated_per_item;
} Variant;

/* Translates for the target's present shape and a heap that may hold the classes of seen and of met.
 * A refusal is STATUS_OK. The caller releases *variant. */
MUST_CHECK Status variant_translate(JNIEnv *env, const Entry *entry, const ClassTable *seen,
                                    const ClassTable *met, Variant **variant, Error *err);

void variant_retain(Variant *variant);
void variant_release(JNIEnv *env, Variant *variant);

#endif
