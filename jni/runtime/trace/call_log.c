#include "runtime/trace/call_log.h"

#include "runtime/cl_error.h"
#include "runtime/trace/journal.h"

#include <inttypes.h>

enum {
    MOST_BYTES_SHOWN = 32
};

typedef struct Call Call;
struct Call {
    Call *next; /* among those that are running */
    const char *function;
    const Author *author;
    uint64_t start_ns;
    uint64_t end_ns;
    bool is_noted;
    cl_int code;
    size_t count; /* of the array parameters that follow */
    Text line;
};

static OsMutex running_lock = OS_MUTEX_INIT;
static Call *running;

static void begin_call(Call *call, const char *function)
{
    os_lock(&running_lock);
    *call = (Call){.next = running, .function = function, .author = journal_author()};
    call->start_ns = os_nanoseconds();
    running = call;
    os_unlock(&running_lock);
}

static void end_call(Call *call, cl_int code)
{
    call->end_ns = os_nanoseconds();
    call->code = code;
    os_lock(&running_lock);
    Call **link = &running;
    while (*link != call)
        link = &(*link)->next;
    *link = call->next;
    os_unlock(&running_lock);
}

static void write_line(const Call *call, uint64_t end_ns, Text *line)
{
    Happening happening = {.kind = HAPPENING_CALL, .start_ns = call->start_ns, .end_ns = end_ns};
    journal_write(call->author, happening, line->failed ? call->function : text_string(line));
    text_free(line);
}

void call_log_note_unfinished(uint64_t patience_ns)
{
    os_lock(&running_lock);
    uint64_t now = os_nanoseconds();
    for (Call *call = running; call; call = call->next) {
        if (call->is_noted || now - call->start_ns < patience_ns)
            continue;
        call->is_noted = true;
        Text line = {0};
        text_printf(&line, "%s has not returned", call->function);
        write_line(call, now, &line);
    }
    os_unlock(&running_lock);
}

static Text *label(Call *call, const char *name)
{
    text_printf(&call->line, "%s%s=", call->line.length > 0 ? ", " : "", name);
    return &call->line;
}

static void show_number(Call *call, const char *name, uint64_t value)
{
    text_printf(label(call, name), "%" PRIu64, value);
}

static void show_hex(Call *call, const char *name, uint64_t value)
{
    text_printf(label(call, name), "0x%" PRIx64, value);
}

static void put_pointer(Text *line, const void *pointer)
{
    if (pointer)
        text_printf(line, "0x%" PRIxPTR, (uintptr_t)pointer);
    else
        text_puts(line, "NULL");
}

static void show_pointer(Call *call, const char *name, const void *value)
{
    put_pointer(label(call, name), value);
}

static void show_count(Call *call, const char *name, size_t value)
{
    call->count = value;
    show_number(call, name, value);
}

static void show_string(Call *call, const char *name, const char *value)
{
    text_printf(label(call, name), value ? "\"%s\"" : "%s", value ? value : "NULL");
}

/* As one number, highest byte first, so that a handle looks as it did when it was made. */
static void show_bytes(Call *call, const char *name, const void *value)
{
    if (!value || call->count == 0 || call->count > MOST_BYTES_SHOWN) {
        show_pointer(call, value ? "address" : name, value);
        return;
    }
    const uint8_t *bytes = value;
    size_t top = call->count - 1;
    while (top > 0 && bytes[top] == 0)
        top--;
    show_hex(call, name, bytes[top]);
    while (top > 0)
        text_printf(&call->line, "%02x", bytes[--top]);
}

static void put_size(Text *line, size_t size)
{
    text_printf(line, "%zu", size);
}

#define DEFINE_SHOW_ARRAY(how, Type, put) \
    static void show_##how(Call *call, const char *name, const Type *values) \
    { \
        text_puts(label(call, name), values ? "{" : "NULL"); \
        for (size_t i = 0; values && i < call->count; i++) { \
            text_puts(&call->line, i > 0 ? ", " : ""); \
            put(&call->line, values[i]); \
        } \
        text_puts(&call->line, values ? "}" : ""); \
    }
DEFINE_SHOW_ARRAY(sizes, size_t, put_size)
DEFINE_SHOW_ARRAY(events, cl_event, put_pointer)
DEFINE_SHOW_ARRAY(devices, cl_device_id, put_pointer)

/* What a call gives back is undefined unless it succeeded. */
#define DEFINE_SHOW_OUT(how, Type, show) \
    static void show_##how(Call *call, const char *name, const Type *value) \
    { \
        if (value && call->code == CL_SUCCESS) \
            show(call, name, *value); \
    }
DEFINE_SHOW_OUT(size_out, size_t, show_number)
DEFINE_SHOW_OUT(count_out, cl_uint, show_number)
DEFINE_SHOW_OUT(event_out, cl_event, show_pointer)

#define show_nothing(call, name, value)

/* It is shown as the result. */
static void show_code(Call *call, const char *name, const cl_int *value)
{
    (void)name;
    call->code = value ? *value : CL_SUCCESS;
}

static void put_code(Text *line, cl_int code)
{
    const char *name = code == CL_SUCCESS ? "CL_SUCCESS" : NULL;
    for (size_t i = 0; !name && i < cl_error_count; i++)
        name = cl_error_words[i].code == code ? cl_error_words[i].name : NULL;
    text_puts(line, name ? name : "an unknown error");
    if (code != CL_SUCCESS)
        text_printf(line, " (%d)", (int)code);
}

/* made is NULL for a function that returns a code. */
static void write_call(Call *call, const void *made)
{
    Text line = {0};
    text_printf(&line, "%s(%s) = ", call->function, text_string(&call->line));
    text_free(&call->line);
    if (made && call->code == CL_SUCCESS)
        put_pointer(&line, made);
    else
        put_code(&line, call->code);
    write_line(call, call->end_ns, &line);
}

/* A function either returns its code, or returns an object and has the code as a parameter. */
#define CODE_OF(result) _Generic((result), cl_int : (result), default : CL_SUCCESS)
#define OBJECT_OF(result) _Generic((result), cl_int : NULL, default : (result))
#define SHOW(Type, name, how) show_##how(&call, #name, name);
#define DEFINE(function) \
    RESULT(function) logged_##function(const ClApi *api AND_PARAMETERS(function)) \
    { \
        Call call; \
        begin_call(&call, "cl" #function); \
        RESULT(function) result = api->function(ARGUMENTS(function)); \
        end_call(&call, CODE_OF(result)); \
        function##_(SHOW) write_call(&call, OBJECT_OF(result)); \
        return result; \
    }
CL_ALL_FUNCTIONS(DEFINE)

cl_int logged_list_platforms(__typeof__(clGetPlatformIDs) *list, const char *library, cl_uint capacity,
                             cl_platform_id *platforms, cl_uint *found)
{
    if (!journal_wants(TOPIC_CALLS))
        return list(capacity, platforms, found);
    Call call;
    begin_call(&call, "clGetPlatformIDs");
    end_call(&call, list(capacity, platforms, found));
    show_string(&call, "library", library);
    show_number(&call, "capacity", capacity);
    show_count_out(&call, "found", found);
    write_call(&call, NULL);
    return call.code;
}

cl_int logged_arg_info(ClArgInfo *ask AND_PARAMETERS(GetKernelArgInfo))
{
    if (!journal_wants(TOPIC_CALLS))
        return ask(ARGUMENTS(GetKernelArgInfo));
    Call call;
    begin_call(&call, "clGetKernelArgInfo");
    end_call(&call, ask(ARGUMENTS(GetKernelArgInfo)));
    GetKernelArgInfo_(SHOW) write_call(&call, NULL);
    return call.code;
}
