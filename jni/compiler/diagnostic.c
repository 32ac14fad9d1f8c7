#include "compiler/diagnostic.h"

#include "compiler/classes/class.h"

enum {
    MAX_DIAGNOSTICS_SHOWN = 100,
    FRAMES_SHOWN_AT_EACH_END = 12
};

static const DiagnosticKind kinds[] = {
    [REFUSE_NO_CLASS] = {"M101", "class file not available",
                         "put the class where its loader can return it as a resource"},
    [REFUSE_MALFORMED] = {"M102", "malformed class file", "compile the class again, for Java 8 or later"},
    [REFUSE_LINKAGE] = {"M103", "cannot be linked",
                        "compile the kernel against the classes that it runs with, and mend any static "
                        "initialiser that throws"},
    [REFUSE_RECURSION] = {"M201", "recursion",
                          "write a loop, with a local array of constant length as its stack"},
    [REFUSE_CATCH] = {"M202", "catch or finally",
                      "test for the condition first, or catch the exception around execute"},
    [REFUSE_SYNCHRONIZED] = {"M203", "synchronized", "use Atomics, AtomicInteger or AtomicLong"},
    [REFUSE_STRING] = {"M204", "string",
                       "pass a char[] or a byte[]; a string can only be an exception's message"},
    [REFUSE_SYSTEM] = {"M205", "I/O or system service",
                       "call it before or after execute, and pass the values in fields or arrays"},
    [REFUSE_NATIVE] = {"M206", "native method", "write it in Java; for StrictMath, use Math"},
    [REFUSE_ESCAPE] = {"M207", "escaping allocation",
                       "allocate it before execute, and fill it in the kernel"},
    [REFUSE_ARRAY_LENGTH] = {"M208", "array length is not constant",
                             "give the array a static final length, or use a slice of a field's array"},
    [REFUSE_SHARED_REFERENCE] = {"M209", "write to a shared reference",
                                 "keep the reference in a local variable, or store it in an array element"},
    [REFUSE_LINKED_OBJECTS] = {"M210", "linked objects",
                               "keep the items in a local array, and link them by index"},
    [REFUSE_LOCAL_MEMORY] = {"M211", "local memory",
                             "ask for each local array once, outside loops and alternative branches, with a "
                             "length made of constants, fields, array lengths and sizes"},
    [REFUSE_REFLECTION] = {"M212", "reflection or dynamic linking", "use instanceof and direct calls"},
    [REFUSE_IDENTITY] = {"M213", "identity of a value", "compare the primitive values, or use equals"},
    [REFUSE_BUFFER] = {"M214", "use of a buffer",
                       "keep a direct buffer in a field or a captured variable, and call only its absolute "
                       "get and put methods and those that describe it"},
    [REFUSE_CODE_SIZE] = {"M301", "too much code",
                          "let large methods take and return primitives, so that they are not inlined, or "
                          "split the kernel"},
    [REFUSE_CALL_DEPTH] = {"M302", "calls nested too deeply", "flatten the chain of calls"},
    [REFUSE_PRIVATE_MEMORY] = {"M303", "too much private memory",
                               "use a slice of a field's array for each work item"},
};

const DiagnosticKind *diagnostic_kind(size_t index)
{
    return index < COUNT_OF(kinds) ? &kinds[index] : NULL;
}

/* One call into the JDK can meet many obstacles of a kind, but the user has one line to mend. */
static bool is_first_report(Compiler *c, Refusal refusal)
{
    const Trace *trace = c->trace;
    while (trace && trace->caller && class_is_library(trace->method->owner))
        trace = trace->caller;
    if (!trace)
        return true;
    int32_t line = method_line(trace->method, trace->pc);
    uint64_t place = line >= 0 ? (uint64_t)line : trace->pc;
    return (*map_slot(c, &c->reported, (uintptr_t)trace->method, place << 8 | refusal))++ == 0;
}

static void write_frame(Compiler *c, const Trace *trace)
{
    const Class *owner = trace->method->owner;
    int32_t line = method_line(trace->method, trace->pc);
    text_printf(&c->diagnostics, "\n    at %s.%s(%s", class_java_name(c, owner->name), trace->method->name,
                owner->source_file ? owner->source_file : "Unknown Source");
    if (line >= 0)
        text_printf(&c->diagnostics, ":%d", line);
    text_puts(&c->diagnostics, ")");
}

static void write_call_chain(Compiler *c)
{
    uint32_t count = 0;
    for (const Trace *trace = c->trace; trace; trace = trace->caller)
        count += !trace->method->owner->hidden;
    uint32_t index = 0;
    for (const Trace *trace = c->trace; trace; trace = trace->caller) {
        if (trace->method->owner->hidden)
            continue;
        if (index < FRAMES_SHOWN_AT_EACH_END || count - index <= FRAMES_SHOWN_AT_EACH_END)
            write_frame(c, trace);
        else if (index == FRAMES_SHOWN_AT_EACH_END)
            text_printf(&c->diagnostics, "\n    ... %u more", count - 2 * FRAMES_SHOWN_AT_EACH_END);
        index++;
    }
}

static void report(Compiler *c, Refusal refusal, const char *format, va_list args)
{
    if (++c->diagnostic_count > MAX_DIAGNOSTICS_SHOWN) {
        text_puts(&c->diagnostics, "\nand more obstacles");
        return;
    }
    const DiagnosticKind *kind = &kinds[refusal];
    text_printf(&c->diagnostics, "%s%s %s: ", c->diagnostic_count > 1 ? "\n" : "", kind->code, kind->title);
    text_vprintf(&c->diagnostics, format, args);
    write_call_chain(c);
    text_printf(&c->diagnostics, "\n    instead: %s", kind->remedy);
}

void refuse(Compiler *c, Refusal refusal, const char *format, ...)
{
    if (!is_first_report(c, refusal))
        return;
    va_list args;
    va_start(args, format);
    report(c, refusal, format, args);
    va_end(args);
    if (c->diagnostic_count > MAX_DIAGNOSTICS_SHOWN)
        compiler_abandon(c, STATUS_UNSUPPORTED);
}

void refuse_now(Compiler *c, Refusal refusal, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    report(c, refusal, format, args);
    va_end(args);
    compiler_abandon(c, STATUS_UNSUPPORTED);
}

void abandon_if_refused(Compiler *c)
{
    if (c->diagnostic_count > 0)
        compiler_abandon(c, STATUS_UNSUPPORTED);
}

void require_host(Compiler *c, Status status, Refusal refusal, const char *subject)
{
    if (status == STATUS_NO_MEMORY)
        compiler_abandon(c, status);
    if (status != STATUS_OK)
        refuse_now(c, refusal, "%s: %s", class_java_name(c, subject), error_message(&c->host_error));
}
