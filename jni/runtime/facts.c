#include "runtime/facts.h"

#include "runtime/device.h"

#include <stdlib.h>
#include <string.h>

#define UNKNOWN "unknown"

enum {
    MAX_STRING_BYTES = 64 * 1024 * 1024,
    MAX_NAME_CHARS = 200,
    MAX_DIMENSIONS = 32
};

/* About the device if there is one, else the platform. The first failure is sticky. */
typedef struct Inquiry {
    const ClApi *api;
    cl_platform_id platform;
    cl_device_id device;
    Arena *arena;
    cl_int failure;
    bool out_of_memory;
} Inquiry;

static cl_int query(const Inquiry *inquiry, cl_uint property, size_t size, void *value, size_t *needed)
{
    return inquiry->device ? inquiry->api->GetDeviceInfo(inquiry->device, property, size, value, needed)
                           : inquiry->api->GetPlatformInfo(inquiry->platform, property, size, value, needed);
}

static bool require(Inquiry *inquiry, cl_uint property, size_t size, void *value, size_t *needed)
{
    cl_int code = query(inquiry, property, size, value, needed);
    if (inquiry->failure == CL_SUCCESS)
        inquiry->failure = code;
    return code == CL_SUCCESS;
}

static const char *tidy(char *string)
{
    size_t length = strlen(string);
    for (size_t i = 0; i < length; i++) {
        unsigned char c = (unsigned char)string[i];
        if (c < ' ')
            string[i] = ' ';
        else if (c > '~')
            string[i] = '?';
    }
    while (length > 0 && string[length - 1] == ' ')
        string[--length] = '\0';
    return string + strspn(string, " ");
}

/* NULL if the driver has none to give. The caller frees it. */
static char *ask_whole_string(Inquiry *inquiry, cl_uint property)
{
    size_t size = 0;
    if (!require(inquiry, property, 0, NULL, &size) || size == 0 || size > MAX_STRING_BYTES)
        return NULL;
    char *string = calloc(size + 1, 1);
    inquiry->out_of_memory |= !string;
    if (string && require(inquiry, property, size, string, NULL))
        return string;
    free(string);
    return NULL;
}

static const char *ask_string(Inquiry *inquiry, cl_uint property)
{
    char *whole = ask_whole_string(inquiry, property);
    const char *tidied = whole ? tidy(whole) : "";
    size_t length = strlen(tidied);
    const char *name = UNKNOWN;
    if (length > 0)
        name = arena_strndup(inquiry->arena, tidied, length < MAX_NAME_CHARS ? length : MAX_NAME_CHARS);
    free(whole);
    inquiry->out_of_memory |= !name;
    return name ? name : UNKNOWN;
}

static cl_uint ask_uint(Inquiry *inquiry, cl_uint property)
{
    cl_uint value = 0;
    return require(inquiry, property, sizeof value, &value, NULL) ? value : 0;
}

static cl_ulong ask_ulong(Inquiry *inquiry, cl_uint property)
{
    cl_ulong value = 0;
    return require(inquiry, property, sizeof value, &value, NULL) ? value : 0;
}

/* For properties that not every version of OpenCL has. */
static cl_uint ask_uint_or(const Inquiry *inquiry, cl_uint property, cl_uint otherwise)
{
    cl_uint value = 0;
    return query(inquiry, property, sizeof value, &value, NULL) == CL_SUCCESS ? value : otherwise;
}

static Status finish(const Inquiry *inquiry, Error *err)
{
    return inquiry->out_of_memory ? fail(err, STATUS_NO_MEMORY, "out of memory listing OpenCL devices")
                                  : STATUS_OK;
}

Status facts_of_platform(Platform *platform, const LoadedPlatform *loaded, Arena *arena, Error *err)
{
    Inquiry inquiry = {.api = &loaded->api, .platform = loaded->id, .arena = arena};
    platform->name = ask_string(&inquiry, CL_PLATFORM_NAME);
    platform->vendor = ask_string(&inquiry, CL_PLATFORM_VENDOR);
    platform->version = ask_string(&inquiry, CL_PLATFORM_VERSION);
    platform->library = loaded->library;
    return finish(&inquiry, err);
}

/* A simulator claims every type at once, and must not outrank real hardware. */
static DeviceType type_of(cl_device_type bits)
{
    if (bits & CL_DEVICE_TYPE_CPU)
        return DEVICE_CPU;
    if (bits & CL_DEVICE_TYPE_GPU)
        return DEVICE_GPU;
    return bits & CL_DEVICE_TYPE_ACCELERATOR ? DEVICE_ACCELERATOR : DEVICE_OTHER;
}

static bool has_word(const char *list, const char *word)
{
    size_t length = strlen(word);
    for (const char *at = strstr(list, word); at; at = strstr(at + length, word))
        if ((at == list || at[-1] == ' ') && (at[length] == '\0' || at[length] == ' '))
            return true;
    return false;
}

static void ask_limits(Inquiry *inquiry, Device *device)
{
    device->compute_units = ask_uint(inquiry, CL_DEVICE_MAX_COMPUTE_UNITS);
    device->clock_mhz = ask_uint_or(inquiry, CL_DEVICE_MAX_CLOCK_FREQUENCY, 0);
    device->memory_bytes = ask_ulong(inquiry, CL_DEVICE_GLOBAL_MEM_SIZE);
    device->max_buffer_bytes = ask_ulong(inquiry, CL_DEVICE_MAX_MEM_ALLOC_SIZE);
    device->local_memory_bytes = ask_ulong(inquiry, CL_DEVICE_LOCAL_MEM_SIZE);
    require(inquiry, CL_DEVICE_MAX_WORK_GROUP_SIZE, sizeof(size_t), &device->max_group_items, NULL);
    size_t sizes[MAX_DIMENSIONS] = {0};
    require(inquiry, CL_DEVICE_MAX_WORK_ITEM_SIZES, sizeof sizes, sizes, NULL);
    for (size_t d = 0; d < 3; d++)
        device->max_group_size[d] = sizes[d] > 0 ? sizes[d] : 1;
}

static void ask_abilities(Inquiry *inquiry, Device *device)
{
    char *whole = ask_whole_string(inquiry, CL_DEVICE_EXTENSIONS);
    const char *extensions = whole ? tidy(whole) : "";
    cl_device_fp_config floats = ask_ulong(inquiry, CL_DEVICE_SINGLE_FP_CONFIG);
    device->doubles = has_word(extensions, "cl_khr_fp64");
    device->long_atomics = has_word(extensions, "cl_khr_int64_base_atomics");
    free(whole);
    device->float_denormals = (floats & CL_FP_DENORM) != 0;
    device->exact_float_divide = (floats & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT) != 0;
    device->is_remote = strstr(device->version, "pocl-remote") != NULL; /* repeats what its server says */
    device->shares_host_memory =
        !device->is_remote && ask_uint_or(inquiry, CL_DEVICE_HOST_UNIFIED_MEMORY, device->type == DEVICE_CPU);
    bool is_pocl_cpu = device->type == DEVICE_CPU && device->shares_host_memory &&
                       strcmp(device->platform->name, "Portable Computing Language") == 0;
    bool is_nvidia = strncmp(device->platform->name, "NVIDIA", strlen("NVIDIA")) == 0;
    device->state->quirks = (Quirks){
        .simulator = strcmp(device->platform->name, "Oclgrind") == 0,
        .never_copies_shared_memory = is_pocl_cpu,
        .understates_group_limit = is_nvidia,
        .spins_while_waiting = is_nvidia,
        .aborts_on_wider_grids =
            device->type == DEVICE_CPU && strcmp(device->platform->name, "Portable Computing Language") == 0,
    };
}

static bool is_at_least_1_2(const char *version)
{
    static const char prefix[] = "OpenCL ";
    if (strncmp(version, prefix, strlen(prefix)) != 0)
        return false;
    char *end = NULL;
    long major = strtol(version + strlen(prefix), &end, 10);
    return major > 1 || (major == 1 && *end == '.' && strtol(end + 1, NULL, 10) >= 2);
}

static Status check_usable(Inquiry *inquiry, const Device *device, Error *why)
{
    bool available = ask_uint(inquiry, CL_DEVICE_AVAILABLE);
    bool compiles = ask_uint(inquiry, CL_DEVICE_COMPILER_AVAILABLE);
    bool little_endian = ask_uint(inquiry, CL_DEVICE_ENDIAN_LITTLE);
    const char *profile = ask_string(inquiry, CL_DEVICE_PROFILE);
    if (inquiry->failure != CL_SUCCESS)
        return fail_cl(why, inquiry->failure, "clGetDeviceInfo", device->name);
    if (strcmp(device->version, UNKNOWN) == 0)
        return fail(why, STATUS_UNSUPPORTED, "its driver does not say which version of OpenCL it offers");
    if (!is_at_least_1_2(device->version))
        return fail(why, STATUS_UNSUPPORTED, "it offers %s, and Merapi needs OpenCL 1.2", device->version);
    if (!available)
        return fail(why, STATUS_UNSUPPORTED, "its driver says that it is not available");
    if (!compiles || device->type == DEVICE_OTHER)
        return fail(why, STATUS_UNSUPPORTED, "it has no compiler for OpenCL C");
    if (!little_endian)
        return fail(why, STATUS_UNSUPPORTED, "it is big-endian");
    if (!has_word(profile, "FULL_PROFILE"))
        return fail(why, STATUS_UNSUPPORTED, "it offers only %s, whose arithmetic is not Java's", profile);
    if (device->max_group_items == 0 || device->max_buffer_bytes == 0)
        return fail(why, STATUS_UNSUPPORTED, "its driver reports no room for work items or buffers");
    return STATUS_OK;
}

Status facts_of_device(Device *device, Arena *arena, Error *err)
{
    Inquiry inquiry = {.api = device->state->api, .device = device->state->id, .arena = arena};
    device->name = ask_string(&inquiry, CL_DEVICE_NAME);
    device->vendor = ask_string(&inquiry, CL_DEVICE_VENDOR);
    device->version = ask_string(&inquiry, CL_DEVICE_VERSION);
    device->driver_version = ask_string(&inquiry, CL_DRIVER_VERSION);
    device->type = type_of(ask_ulong(&inquiry, CL_DEVICE_TYPE));
    device->vendor_id = ask_uint_or(&inquiry, CL_DEVICE_VENDOR_ID, 0);
    ask_limits(&inquiry, device);
    ask_abilities(&inquiry, device);
    Error why = {0};
    if (check_usable(&inquiry, device, &why) != STATUS_OK) {
        device->unusable = arena_strdup(arena, error_message(&why));
        inquiry.out_of_memory |= !device->unusable;
    }
    error_clear(&why);
    return finish(&inquiry, err);
}
