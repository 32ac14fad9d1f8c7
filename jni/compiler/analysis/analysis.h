/* Partial evaluation of the kernel over its shape: which code can run, which method each call reaches, and
 * which objects each reference can be. It is an abstract interpretation of method IR, with a context for each
 * call, repeated until nothing grows. Every obstacle in the language is found here. */
#ifndef MERAPI_COMPILER_ANALYSIS_ANALYSIS_H
#define MERAPI_COMPILER_ANALYSIS_ANALYSIS_H

#include "compiler/diagnostic.h"
#include "compiler/ir/ir.h"

typedef enum ObjectKind {
    OBJECT_NULL,
    OBJECT_UNKNOWN, /* the result of something refused; whatever is done to it is accepted in silence */
    OBJECT_OPAQUE,  /* the WorkItem or a Class: it can be passed about, but has no state */
    OBJECT_NODE,    /* one object of the shape */
    OBJECT_HEAP,    /* any object of one class in the device heap, reached from one root */
    OBJECT_PLACED,  /* the array of a Placement, or any of its rows or AtomicIntegers at one level */
    /* The rest are made by the kernel, and stand for every object made at one place in one context. */
    OBJECT_VALUE,    /* an instance or an array of references, held in variables */
    OBJECT_DEFERRED, /* a string or an exception, held as the operands of its Recipe */
    OBJECT_PRIVATE,  /* a primitive array of one work item */
    OBJECT_LOCAL     /* a primitive array of one group */
} ObjectKind;

typedef struct Object Object;

/* Immutable, and sorted by id. */
typedef struct ObjectSet {
    uint32_t count;
    Object **items;
} ObjectSet;

/* NOLINTBEGIN(bugprone-macro-parentheses): the argument is declared */
#define EACH_OBJECT(object, set) \
    for (Object **object##_at = (set).items, *object; \
         object##_at && object##_at < (set).items + (set).count && (object = *object##_at); object##_at++)
/* NOLINTEND(bugprone-macro-parentheses) */

typedef enum Certainty {
    FACT_NONE, /* no value gets here, so far */
    FACT_CONSTANT,
    FACT_VARYING
} Certainty;

/* What is known of a value. A reference is FACT_VARYING, with its objects. */
typedef struct Fact {
    Certainty certainty;
    uint64_t bits;
    ObjectSet objects;
} Fact;

/* An array field, static or of the kernel's own object, that a directive moves to local or private memory. */
typedef struct Placement {
    const Field *field;
    bool is_local;
    Object *array;
    const Object *initial; /* the node that a private array starts as a copy of, or the null object */
    JavaType element;
    uint32_t size; /* elements, in all dimensions together */
    Input *input;  /* set by lowering */
} Placement;

struct Object {
    ObjectKind kind;
    uint32_t id;
    uint32_t tag; /* tells the kinds of object apart at run time; the same for a whole heap class */
    Object *self; /* so that a set of one needs no memory */
    Class *klass;
    const char *class_name; /* if klass is loaded only on demand */
    Class *mirrored;        /* what a Class object stands for */

    NodeId node;           /* for OBJECT_HEAP its root, or NODE_NONE if it was reached from a new object */
    bool in_heap;          /* a node that stands as an OBJECT_HEAP wherever it is read */
    bool has_fixed_length; /* a node in a static final field */
    bool root_written;     /* of such a node */

    Placement *placement;
    Object *inner; /* the elements of a placed array of references */

    Fact *slots; /* fields, or operands, or one for all elements */
    const Recipe *recipe;
    uint32_t length;
    uint32_t constructors_running;
    uint32_t escape_visit;
    uint32_t throw_visit;
    bool in_loop;       /* several may exist at once */
    bool escapes;       /* may be copied to the heap */
    bool identity_open; /* a box or a lambda: Java may or may not reuse one */

    /* Set by lowering. */
    Memory *storage;  /* of an array */
    uint32_t nesting; /* levels of made objects, itself included */
};

struct HeapClass {
    Class *klass;
    uint32_t tag;
    bool allocated;
    bool elements_written;
    uint32_t size; /* set with the Plan */
};

typedef struct FieldUse {
    Field *field;
    Class *declared; /* of a reference field */
    bool evaluated;
    Fact constant; /* of a static final primitive */
    bool read_in_value;
    bool may_be_read_in_heap;
    bool written_in_node;
    bool written_in_heap;
    bool read_in_heap;
    /* Set with the Plan. */
    bool in_layout;
    uint32_t heap_offset;
} FieldUse;

typedef struct Context Context;

typedef struct Target {
    Method *method;
    ObjectSet receivers;
    Context *callee;
    Context *own; /* the callee when it cannot be a shared one */
} Target;

typedef VEC(Target) TargetList;

typedef struct InsnFacts {
    Fact fact;
    bool completes; /* it is reached, and does not always throw */
    union {
        Object *made;
        TargetList *targets;
    };
} InsnFacts;

/* A method as one call sees it. Calls that pass no object made by the kernel, and return a primitive or
 * nothing, share a context, which can become an OpenCL function. */
struct Context {
    Method *method;
    Func *func;
    InsnFacts *insns; /* by id; the parameters come first */
    bool *reached;    /* by block */
    Fact result;
    bool returns;
    bool may_throw;
    bool uses_group; /* it has a barrier or local memory, which must be in the kernel function itself */
    bool shared;
    bool in_loop;       /* within its nearest shared context */
    uint32_t size;      /* instructions, with those of the callees that are inlined */
    uint32_t full_size; /* with those of all callees */
    uint32_t round;
};

typedef struct MethodUse {
    VEC(Context *) shared;
    bool sizes_arrays; /* with a length that its callers may make constant */
    bool recursive;
} MethodUse;

/* A context being interpreted. */
typedef struct Activation {
    Context *context;
    Trace trace;
    const struct Activation *caller;
    uint32_t depth;
} Activation;

typedef struct Analysis {
    Compiler *c;
    Context *entry;
    Activation *active;
    uint32_t round;
    bool changed;
    bool restart; /* a node moved into the heap, which outdates every fact */
    uint64_t context_insns;
    uint64_t steps;

    VEC(Object *) objects;
    Object *null, *unknown, *work_item;
    VEC(Object *) nodes; /* by NodeId; the null object, or the first node that is the same */
    VEC(HeapClass *) heap_classes;
    VEC(FieldUse *) fields;
    VEC(MethodUse *) methods;
    VEC(Placement *) placements;
    Map node_index, heap_class_index, heap_object_index, field_index, method_index, subtypes, admitted,
        mirrors;
} Analysis;

/* analysis.c */
Analysis *analyse(Compiler *c, Class *root, Method *entry);
Context *context_new(Analysis *a, Method *method);
void interpret(Analysis *a, Context *context);
Fact fact_of(const Analysis *a, const Context *context, const Insn *value);
/* Of an operand of the instruction being interpreted. */
ObjectSet operand_objects(const Analysis *a, const Insn *insn, uint32_t index);
/* These return true, for an instruction that completes. */
bool yield_fact(Analysis *a, const Insn *insn, Fact fact);
bool yield_unknown(Analysis *a, const Insn *insn);
void note_throw(Analysis *a);
/* Notes a possible NullPointerException. False if the operand comes from something refused. */
bool dereference(Analysis *a, ObjectSet objects);

/* objects.c */
Object *object_new(Analysis *a, ObjectKind kind, Class *klass);
Class *object_class(Analysis *a, Object *object);
bool object_is_made(const Object *object);
bool object_is_array(const Object *object);
bool object_is_made_instance(const Object *object);
uint32_t object_slot_count(const Object *object);
JavaType object_slot_type(const Object *object, uint32_t slot);
Fact *object_slot(const Object *object, uint32_t slot);
bool is_subtype(Analysis *a, Class *klass, Class *target);
bool can_store(Analysis *a, const Object *array, Object *value);
ObjectSet set_of(Object *object);
ObjectSet set_union(Compiler *c, ObjectSet left, ObjectSet right);
bool set_equals(ObjectSet left, ObjectSet right);
bool set_has(ObjectSet set, const Object *object);
bool set_has_made(ObjectSet set);
uint32_t set_common_count(ObjectSet left, ObjectSet right);
ObjectSet set_of_kind(Compiler *c, ObjectSet set, ObjectKind kind);
ObjectSet set_instances(Analysis *a, ObjectSet set, Class *klass);
/* TYPE_VOID: arrays of anything. TYPE_BYTE: of boolean too. */
ObjectSet set_arrays(Analysis *a, ObjectSet set, JavaType element);
Fact fact_constant(uint64_t bits);
Fact fact_objects(ObjectSet objects);
Fact fact_varying(void);
/* Whether into grew. */
bool fact_join(Analysis *a, Fact *into, Fact fact);

/* shape.c */
void shape_begin(Analysis *a, Class *root);
/* The node in a reference field of parent (NULL: a static), or the null object. */
Object *shape_follow(Analysis *a, const Object *parent, const Field *field);
/* The nearest of candidates from which node was reached, or NULL. */
Object *shape_ancestor(const Analysis *a, const Object *node, ObjectSet candidates);
/* What stands for a node in a set. */
Object *shape_value(Analysis *a, Object *node);
FieldUse *field_use(Analysis *a, Field *field);
/* FACT_CONSTANT if the host gives a value for a static final primitive. */
Fact static_fact(Analysis *a, Field *field);

/* placements.c. holder is a node, or NULL for a static. */
bool is_item_field(Analysis *a, const Object *holder, Field *field);
/* NULL unless the field has a Placement. */
Object *placed_array(Analysis *a, const Object *holder, const Field *field);
void check_item_fields(Analysis *a);

/* heap.c */
HeapClass *heap_class_find(Analysis *a, const Class *klass);
HeapClass *heap_class_add(Analysis *a, Class *klass);
Object *object_in_heap(Analysis *a, Class *klass, NodeId root);
/* What a reference in the heap can be. */
ObjectSet heap_field_values(Analysis *a, Field *field, NodeId root);
ObjectSet heap_element_values(Analysis *a, const Object *array);
void heap_note_write(Analysis *a, const Object *object);
void heap_receive(Analysis *a, ObjectSet stored);
void heap_take_node(Analysis *a, Object *node);
void heap_take_changing_nodes(Analysis *a);

/* fields.c, arrays.c, references.c, calls.c, buffers.c: each returns whether the instruction can complete. */
bool visit_new(Analysis *a, const Insn *insn);
bool visit_field(Analysis *a, const Insn *insn);
bool visit_static(Analysis *a, const Insn *insn, Field *field);
bool visit_new_array(Analysis *a, const Insn *insn);
bool visit_length(Analysis *a, const Insn *insn);
bool visit_element(Analysis *a, const Insn *insn);
bool visit_defer(Analysis *a, const Insn *insn);
bool visit_type_test(Analysis *a, const Insn *insn);
bool visit_class_object(Analysis *a, const Insn *insn);
bool visit_same(Analysis *a, const Insn *insn);
bool visit_invoke(Analysis *a, const Insn *insn);
bool visit_buffer_view(Analysis *a, const Insn *insn, const Field *view);

/* The object that this instruction makes in the active context. */
Object *made_object(Analysis *a, const Insn *insn, ObjectKind kind, Class *klass);
Fact value_slot_fact(Analysis *a, Object *value, uint32_t slot);
void refuse_stateless(Analysis *a, Object *object);
bool has_constant_length(const Object *array);
/* What OP_CLASS_OBJECT gives for an operand, which is NULL if it has none. */
Object *class_object_of(Analysis *a, const Insn *insn, Object *operand);
/* What a slot can hold in any of these objects of one layout; nothing, if it is never read. */
ObjectSet held_objects(Analysis *a, ObjectSet owners, uint32_t slot);
/* The host reads every field of what is thrown. */
void note_thrown(Analysis *a, ObjectSet objects);
JavaType accessed_element(const Insn *insn);
/* The pseudo-field that stands for a call which the host makes, or NULL. */
Field *host_called_field(Analysis *a, const Insn *invoke);
bool is_inlined(const Context *callee);

#endif
