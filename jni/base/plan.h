/* The Plan: what the compiler tells whoever launches its kernel. Plain, immutable data.
 * Strings that come from class files are in modified UTF-8, as JNI takes them. */
#ifndef MERAPI_BASE_PLAN_H
#define MERAPI_BASE_PLAN_H

#include "base/arena.h"
#include "base/outline.h"

#include <stdbool.h>
#include <stdint.h>

typedef enum JavaType {
    TYPE_VOID,
    TYPE_BOOLEAN,
    TYPE_BYTE,
    TYPE_CHAR,
    TYPE_SHORT,
    TYPE_INT,
    TYPE_LONG,
    TYPE_FLOAT,
    TYPE_DOUBLE,
    TYPE_REF
} JavaType;

/* Bytes of an array element. A reference is a handle of four bytes. */
uint32_t java_type_size(JavaType type);

/* The host's number for a loaded class, since one name can mean several classes. */
typedef uint32_t ClassId;
enum {
    CLASS_NONE = 0
};

typedef enum FieldKind {
    FIELD_INSTANCE,
    FIELD_STATIC,
    /* The result of a static method: without parameters, such as an enum's values(), or of the node's parent,
     * which is then a buffer. */
    FIELD_STATIC_CALL
} FieldKind;

typedef struct PlanField {
    FieldKind kind;
    ClassId owner; /* the class that declares it */
    const char *name;
    const char *descriptor; /* of the method, for FIELD_STATIC_CALL */
    JavaType type;
} PlanField;

/* The shape: the references that the kernel follows from its own object (node 0) and from statics.
 * A Plan fits an object only if every node has this class and exactly this sharing. */
typedef int32_t NodeId;
enum {
    NODE_NONE = -1,
    NODE_ROOT = 0
};

typedef struct PlanNode {
    NodeId parent; /* earlier and not null; NODE_NONE for the root and for statics */
    PlanField field;
    ClassId class_id; /* CLASS_NONE: the reference is null */
    NodeId same_as;   /* the first node that is the same object, or NODE_NONE; only that one is used */
} PlanNode;

/* The device heap: one buffer that holds every array of references and all that it reaches.
 * A reference is a 32-bit handle, the object's byte offset divided by HEAP_UNIT; 0 is null.
 * An object starts with its class's tag (uint32). An array's length (int32) follows the tag and its
 * elements start at HEAP_ARRAY_DATA. Fields and cells narrower than int are stored as int32. */
enum {
    HEAP_UNIT = 8,
    HEAP_ARRAY_LENGTH = 4,
    HEAP_ARRAY_DATA = 8
};

/* The heap's first bytes. The cells follow, then the objects. */
typedef struct HeapHeader {
    uint32_t null_object[2]; /* zero */
    uint32_t next_free;      /* handle; the kernel allocates upwards from it, and may push it past end */
    uint32_t end;            /* handle; at most INT32_MAX */
} HeapHeader;

typedef struct PlanHeapField {
    PlanField field;
    uint32_t offset;
    bool read;    /* an existing object needs its value in the heap if read or written */
    bool written; /* may change in an existing object */
} PlanHeapField;

typedef struct PlanHeapClass {
    ClassId class_id;
    uint32_t tag;
    JavaType element;      /* TYPE_VOID unless it is an array class */
    bool elements_written; /* arrays only */
    uint32_t size;         /* objects only: bytes, a multiple of HEAP_UNIT */
    bool allocated;        /* the kernel may create some; then fields lists all of them, and sets all */
    uint32_t field_count;
    const PlanHeapField *fields;
} PlanHeapClass;

/* A primitive field of a node, or a static one, that lives at a fixed place in the heap. */
typedef struct PlanCell {
    NodeId node; /* NODE_NONE for a static */
    PlanField field;
    uint32_t offset;
    bool written;
} PlanCell;

/* One step of a postfix expression over int, which a launch evaluates before the kernel runs. */
typedef enum TermKind {
    TERM_CONSTANT,
    TERM_ARGUMENT,   /* value: the index of an int argument */
    TERM_GROUP_SIZE, /* value: the dimension */
    TERM_ADD,
    TERM_SUBTRACT,
    TERM_MULTIPLY,
    TERM_DIVIDE,
    TERM_SHIFT_LEFT,
    TERM_SHIFT_RIGHT,
    TERM_SHIFT_RIGHT_UNSIGNED,
    TERM_REMAINDER,
    TERM_AND,
    TERM_OR,
    TERM_MIN,
    TERM_MAX
} TermKind;

enum {
    PLAN_MAX_TERMS = 64
};

typedef struct PlanTerm {
    TermKind kind;
    int32_t value;
} PlanTerm;

typedef enum ArgKind {
    ARG_SCALAR, /* field of node (NODE_NONE: static); passed as int32 if narrower */
    ARG_BUFFER, /* the elements of the primitive array at node; may be NULL when there are none */
    ARG_SHIFT,  /* int64, after each ARG_BUFFER: the byte in that buffer at which element 0 would lie */
    ARG_LENGTH, /* int32: the length of the array at node */
    /* uint32: the handle of the object at node, which goes into the heap with all that it reaches.
     * Unless written is set, nothing is changed by way of this root. */
    ARG_HANDLE,
    /* uint32: the handle of the primitive array at node if the heap holds it anyway, else 0. If it does,
     * the kernel uses that copy and ignores the node's ARG_BUFFER, whose written flag applies to the copy. */
    ARG_HANDLE_IF_SHARED,
    ARG_LOCAL,       /* local memory for max(1, plan_local_length) elements of type */
    ARG_GLOBAL_SIZE, /* int32: the range's size in dimension (1 beyond its dimensions), never rounded up */
    ARG_PASS,        /* int32: the number of the pass */
    ARG_SLICE,       /* a SliceBounds */
    ARG_HEAP,
    ARG_FAULT /* a zeroed FaultRecord; absent when nothing can fail */
} ArgKind;

/* The part of a range that one enqueued kernel covers; the kernel ignores OpenCL's global offset. A tile is
 * the items of one OpenCL group: the group's size times the items that are merged into one. */
typedef struct SliceBounds {
    int32_t first_tile[4]; /* three dimensions and padding, as an int8 */
    int32_t end_item[4];
} SliceBounds;

typedef struct PlanArg {
    ArgKind kind;
    const char *name; /* for messages */
    JavaType type;    /* of the scalar, or of the elements */
    NodeId node;
    PlanField field;
    bool read;
    bool written;
    bool is_constant; /* an ARG_BUFFER in constant memory */
    uint32_t dimension;
    uint32_t term_count;
    const PlanTerm *terms;
} PlanArg;

/* How the host makes an object that the device only describes: an exception and its message. */
typedef enum ExprKind {
    EXPR_NULL,
    EXPR_OPERAND,   /* a primitive of type: the bits of operands[index], in the low half if 32 or fewer */
    EXPR_TEXT,      /* the String text */
    EXPR_NODE,      /* the object at node index */
    EXPR_HANDLE,    /* the heap object whose handle is operands[index] */
    EXPR_CHOICE,    /* children[operands[index]] */
    EXPR_CONCAT,    /* the String.valueOf of each child, joined */
    EXPR_CONSTRUCT, /* new class(children), by the constructor with descriptor */
    EXPR_CALL,      /* the static method class.text(children) with descriptor; it returns a String */
    EXPR_OBJECT,    /* an instance of class, made without a constructor, with fields[i] = children[i] */
    EXPR_ARRAY      /* an array of class (the element class) that holds the children */
} ExprKind;

typedef struct PlanExpr {
    ExprKind kind;
    JavaType type;
    uint32_t index;
    ClassId class_id; /* CLASS_NONE: class_name is a class of the JDK, such as java/lang/String */
    const char *class_name;
    const char *text;
    const char *descriptor;
    const PlanField *fields;
    uint32_t child_count;
    const struct PlanExpr *children;
} PlanExpr;

typedef struct PlanFrame {
    const char *class_name; /* with dots, as in a stack trace */
    const char *method;
    const char *file;               /* NULL if unknown */
    int32_t line;                   /* -1 if unknown */
    const struct PlanFrame *caller; /* NULL at the top of an OpenCL function */
} PlanFrame;

typedef enum SiteKind {
    SITE_THROW,
    SITE_CALL,     /* appears only among a fault's callers */
    SITE_HEAP_FULL /* discard every result and launch again with more free heap */
} SiteKind;

typedef struct PlanSite {
    SiteKind kind;
    const PlanFrame *frame; /* innermost first; NULL if there is none to show */
    const PlanExpr *thrown;
} PlanSite;

enum {
    FAULT_MAX_OPERANDS = 32,
    FAULT_MAX_CALLERS = 30
};

/* Filled by the first work item that fails. Its stack trace is the frames of site, then of each caller. */
typedef struct FaultRecord {
    uint32_t site; /* 0: no fault; else 1 + an index into sites */
    uint32_t caller_count;
    uint32_t callers[FAULT_MAX_CALLERS]; /* numbered like site */
    uint64_t operands[FAULT_MAX_OPERANDS];
} FaultRecord;

/* What a device must offer for Java's results. */
typedef struct PlanNeeds {
    bool doubles;
    bool long_atomics; /* cl_khr_int64_base_atomics */
    bool float_denormals;
    /* Build with -cl-fp32-correctly-rounded-divide-sqrt where the device has it. Elsewhere build with
     * -DMERAPI_DIVIDE_IN_DOUBLE, which needs doubles. */
    bool exact_float_divide;
} PlanNeeds;

/* A source starts with macros of one digit each, which a launch may set to suit what it has proved. */
typedef enum Setting {
    SETTING_PLAIN_BARRIERS,
    SETTING_CAN_FAIL,    /* matters only with plain barriers */
    SETTING_WHOLE_TILES, /* no tile reaches beyond the range */
    SETTING_MERGED_X,
    SETTING_MERGED_Y,
    SETTING_FACTS = SETTING_MERGED_Y /* plus a fact's number */
} Setting;

/* Running several items as one, so that they share loads. Right only for a launch that cannot fail. */
typedef struct PlanMerging {
    bool is_possible[2]; /* along x and y */
    /* The loads in innermost loops, by what their index depends on: 1 for x, 2 for y. */
    uint32_t loads[4];
    uint32_t carried[4]; /* words that the loops carry round, likewise */
} PlanMerging;

typedef struct Plan {
    Arena arena;        /* owns the Plan and all that it points to */
    const char *source; /* as it stands, it is right for any launch */
    const char *kernel_name;
    Outline outline;
    uint32_t setting_count;
    const uint32_t *setting_offsets; /* of each digit */
    PlanMerging merging;
    bool has_plain_barriers;
    PlanNeeds needs;
    bool fast_math;
    bool approximates;      /* its results may differ in their last bits from one kind of device to another */
    bool uses_groups;       /* if not, any group size will do, and the kernel guards a rounded-up range */
    bool allocates;         /* it has a SITE_HEAP_FULL */
    uint32_t private_bytes; /* arrays of one work item */
    uint32_t objects_start; /* bytes of heap that the header and the cells take, a multiple of HEAP_UNIT */

    uint32_t node_count;
    const PlanNode *nodes;
    uint32_t arg_count; /* in the order of the kernel's parameters */
    const PlanArg *args;
    uint32_t cell_count;
    const PlanCell *cells;
    uint32_t heap_class_count; /* an object of any other class needs a new translation */
    const PlanHeapClass *heap_classes;
    uint32_t site_count;
    const PlanSite *sites;
} Plan;

/* The length of an ARG_LOCAL. int_args has an entry for each argument, set for those that are ints.
 * The result may be negative, in which case the kernel throws. */
int32_t plan_local_length(const PlanArg *arg, const int32_t *int_args, const int32_t group_size[3]);

void plan_free(Plan *plan);

#endif
