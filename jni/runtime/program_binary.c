#include "runtime/program_binary.h"

#include "runtime/device.h"
#include "runtime/disk_cache.h"

#include <stdlib.h>
#include <string.h>

/* Through these, drivers take further options from the environment. */
static const char *const OPTION_VARIABLES[] = {"POCL_EXTRA_BUILD_FLAGS", "AMD_OCL_BUILD_OPTIONS",
                                               "AMD_OCL_BUILD_OPTIONS_APPEND"};

/* With one of these, the text alone does not say what is built. */
static const char *const OUTSIDE_WORDS[] = {"include",  "include_next", "__has_include", "__has_include_next",
                                            "import",   "embed",        "__has_embed",   "__DATE__",
                                            "__TIME__", "__TIMESTAMP__"};

static const char *skip_line_joins(const char *next)
{
    while (*next == '\\') {
        const char *end = next + 1 + strspn(next + 1, " \t");
        if (*end != '\n' && *end != '\r')
            break;
        next = end + strspn(end, "\r\n");
    }
    return next;
}

static bool is_word_character(char c)
{
    return c == '_' || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9');
}

static bool starts_with_word(const char *next, const char *word)
{
    for (; *word && *next == *word; word++)
        next = skip_line_joins(next + 1);
    return !*word && !is_word_character(*next);
}

/* Comments are searched too, which at worst costs a build. */
static bool source_looks_outside(const char *source)
{
    if (strstr(source, "?\?/")) /* a trigraph that joins lines */
        return true;
    bool in_word = false;
    for (const char *next = source; *next; next++) {
        for (size_t i = 0; !in_word && i < COUNT_OF(OUTSIDE_WORDS); i++)
            if (starts_with_word(next, OUTSIDE_WORDS[i]))
                return true;
        in_word = is_word_character(*next);
    }
    return false;
}

/* Such as -I, -include and -imacros. */
static bool options_look_outside(const char *options)
{
    for (const char *dash = strchr(options, '-'); dash; dash = strchr(dash + 1, '-'))
        if ((dash == options || !is_word_character(dash[-1])) && (dash[1] == 'I' || dash[1] == 'i'))
            return true;
    return false;
}

static void add_part(Text *key, const char *part)
{
    text_append(key, part, strlen(part) + 1);
}

bool program_binary_key(const Device *device, const char *source, const char *options, Text *key)
{
    if (strstr(options, "-cl-kernel-arg-info")) /* a binary need not describe its parameters */
        return false;
    if (device->state->quirks.simulator) /* its reports and its debugger need the source */
        return false;
    if (!disk_cache_is_on() || source_looks_outside(source) || options_look_outside(options))
        return false;
    const Platform *platform = device->platform;
    const char *const parts[] = {platform->name,         platform->vendor, platform->version,
                                 device->name,           device->vendor,   device->version,
                                 device->driver_version, options,          source};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        add_part(key, parts[i]);
    for (size_t i = 0; i < COUNT_OF(OPTION_VARIABLES); i++) {
        const char *value = os_variable(OPTION_VARIABLES[i]);
        if (value && options_look_outside(value))
            return false;
        add_part(key, value ? value : "");
    }
    return !key->failed;
}

static cl_program build_binary(const Device *device, const Text *binary, const char *options)
{
    const DeviceState *state = device->state;
    const unsigned char *bytes = (const unsigned char *)binary->chars;
    cl_int code = CL_SUCCESS;
    cl_program made = state->api->CreateProgramWithBinary(state->context, 1, &state->id, &binary->length,
                                                          &bytes, NULL, &code);
    if (!made || code != CL_SUCCESS)
        return NULL;
    Error ignored = {0}; /* it is built from source then */
    if (device_build(device, made, options, &code, &ignored) == STATUS_OK)
        return made;
    error_clear(&ignored);
    release_program(device, made);
    return NULL;
}

cl_program program_binary_load(const Device *device, const Text *key, const char *options)
{
    Text binary = {0};
    cl_program built = disk_cache_load(key, &binary) ? build_binary(device, &binary, options) : NULL;
    text_free(&binary);
    return built;
}

/* The context has one device, so the program has one binary. */
void program_binary_store(const Device *device, const Text *key, cl_program built)
{
    const ClApi *api = device->state->api;
    size_t bytes = 0;
    if (api->GetProgramInfo(built, CL_PROGRAM_BINARY_SIZES, sizeof bytes, &bytes, NULL) != CL_SUCCESS ||
        bytes == 0 || bytes > DISK_CACHE_MAX_ENTRY_BYTES)
        return;
    char *binary = calloc(bytes, 1);
    if (binary && api->GetProgramInfo(built, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL) == CL_SUCCESS)
        disk_cache_store(key, binary, bytes);
    free(binary);
}
