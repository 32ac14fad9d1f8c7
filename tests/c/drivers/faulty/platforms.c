/* What a loader sees: the entry points, the platforms and the devices, all of which are PoCL's first. */
#define _GNU_SOURCE
#include "internal.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    HUGE_BYTES = 8 * 1024 * 1024,
    TEXT_BYTES = 4096
};

struct _cl_platform_id {
    const cl_icd_dispatch *dispatch;
};

struct _cl_device_id {
    const cl_icd_dispatch *dispatch;
};

/* Where the answer to a query goes. */
typedef struct Reply {
    size_t capacity;
    void *out;
    size_t *needed;
} Reply;

typedef union Address {
    void *object;
    void *(*find_extension)(const char *name);
    clIcdGetPlatformIDsKHR_fn list_platforms;
    __typeof__(clGetPlatformInfo) *platform_info;
} Address;

cl_icd_dispatch dispatch;
const cl_icd_dispatch *real;
cl_device_id real_device;

static cl_platform_id real_platform;
static struct _cl_platform_id platforms[MAX_FAULTY_PLATFORMS];
static struct _cl_device_id devices[MAX_FAULTY_PLATFORMS];

static void load_pocl(void)
{
    void *library = dlopen("libpocl.so.2", RTLD_LAZY | RTLD_LOCAL);
    Address find = {.object = library ? dlsym(library, "clGetExtensionFunctionAddress") : NULL};
    Address list = {.object = find.object ? find.find_extension("clIcdGetPlatformIDsKHR") : NULL};
    if (!list.object || list.list_platforms(1, &real_platform, NULL) != CL_SUCCESS) {
        (void)fprintf(stderr, "the faulty driver needs PoCL (libpocl.so.2)\n");
        abort();
    }
    real = real_platform->dispatch;
}

/* Apart from loading, because this is when PoCL takes the signal handlers. */
static void start_pocl(void)
{
    if (real->clGetDeviceIDs(real_platform, CL_DEVICE_TYPE_ALL, 1, &real_device, NULL) != CL_SUCCESS)
        real_device = NULL;
}

static cl_int answer(Reply reply, const void *value, size_t size)
{
    if (reply.needed)
        *reply.needed = size;
    if (reply.out && reply.capacity < size)
        return CL_INVALID_VALUE;
    if (reply.out)
        memcpy(reply.out, value, size);
    return CL_SUCCESS;
}

#define ANSWER(Type, ...) answer(reply, (Type[]){__VA_ARGS__}, sizeof((Type[]){__VA_ARGS__}))

static cl_int answer_huge(Reply reply, const char *text)
{
    char *huge = malloc(HUGE_BYTES);
    if (!huge)
        abort();
    memset(huge, 'x', HUGE_BYTES - 1);
    huge[HUGE_BYTES - 1] = '\0';
    huge[sprintf(huge, "%s", text)] = ' ';
    cl_int code = answer(reply, huge, HUGE_BYTES);
    free(huge);
    return code;
}

static cl_int answer_text(Reply reply, Spoiling spoiling, const char *text)
{
    char binary[2 * TEXT_BYTES];
    switch (spoiling) {
    case SPOIL_EMPTY:
        return answer(reply, "", 0);
    case SPOIL_HUGE:
        return answer_huge(reply, text);
    case SPOIL_ENDLESS:
        return answer(reply, text, SIZE_MAX);
    case SPOIL_UNTERMINATED:
        return answer(reply, text, strlen(text));
    case SPOIL_BINARY:
        return answer(reply, binary,
                      1 + (size_t)sprintf(binary, "%s \xff\xc0\x80\xed\xa0\x1b\"%%n\xf0", text));
    default:
        return answer(reply, text, strlen(text) + 1);
    }
}

static cl_int describe_platform(int index, cl_uint property, Reply reply)
{
    Offer offer = current_offer();
    char name[TEXT_BYTES];
    switch (property) {
    case CL_PLATFORM_NAME:
        (void)sprintf(name, "Faulty %d", index);
        return answer_text(reply, offer.names, name);
    case CL_PLATFORM_VENDOR:
        return answer_text(reply, offer.names, "Merapi's tests");
    case CL_PLATFORM_VERSION:
        return answer_text(reply, offer.other_strings, "OpenCL 1.2 faulty");
    case CL_PLATFORM_PROFILE:
        return answer_text(reply, offer.other_strings, "FULL_PROFILE");
    /* These two are the loader's, whose soundness is not under test. */
    case CL_PLATFORM_EXTENSIONS:
        return answer_text(reply, SPOIL_NOTHING, "cl_khr_icd");
    case CL_PLATFORM_ICD_SUFFIX_KHR:
        return answer_text(reply, SPOIL_NOTHING, "FAULTY");
    default:
        return CL_INVALID_VALUE;
    }
}

static cl_int platform_info(cl_platform_id platform, cl_uint property, size_t capacity, void *out,
                            size_t *needed)
{
    int index = (int)(platform - platforms);
    Verdict verdict = enter_about(CALL_clGetPlatformInfo, index);
    return verdict.forwards
               ? leave(verdict, describe_platform(index, property, (Reply){capacity, out, needed}))
               : verdict.code;
}

static cl_device_type type_of(PlatformKind kind)
{
    return kind == PLATFORM_GPU ? CL_DEVICE_TYPE_GPU : CL_DEVICE_TYPE_CPU;
}

static cl_int device_ids(cl_platform_id platform, cl_device_type type, cl_uint capacity, cl_device_id *ids,
                         cl_uint *count)
{
    static pthread_once_t started = PTHREAD_ONCE_INIT;
    int index = (int)(platform - platforms);
    Verdict verdict = enter_about(CALL_clGetDeviceIDs, index);
    if (!verdict.forwards)
        return verdict.code;
    PlatformKind kind = current_offer().platforms[index];
    bool wanted = kind != PLATFORM_EMPTY && (type & (type_of(kind) | CL_DEVICE_TYPE_DEFAULT));
    bool found = wanted && pthread_once(&started, start_pocl) == 0 && real_device;
    if (count)
        *count = found;
    if (found && ids && capacity > 0)
        ids[0] = &devices[index];
    return leave(verdict, found ? CL_SUCCESS : CL_DEVICE_NOT_FOUND);
}

static cl_int answer_extensions(Reply reply, const Offer *offer)
{
    static const char doubles[] = "cl_khr_fp64";
    char extensions[TEXT_BYTES] = {0};
    cl_int code = real->clGetDeviceInfo(real_device, CL_DEVICE_EXTENSIONS, TEXT_BYTES - 1, extensions, NULL);
    char *word = strstr(extensions, doubles);
    if (word && offer->no_doubles)
        memset(word, ' ', strlen(doubles));
    return code != CL_SUCCESS ? code : answer_text(reply, offer->other_strings, extensions);
}

static cl_int describe_device(int index, cl_uint property, Reply reply)
{
    Offer offer = current_offer();
    bool is_gpu = offer.platforms[index] == PLATFORM_GPU;
    char name[TEXT_BYTES];
    switch (property) {
    case CL_DEVICE_NAME:
        (void)sprintf(name, "Faulty %s %d", is_gpu ? "GPU" : "CPU", index);
        return answer_text(reply, offer.names, name);
    case CL_DEVICE_VENDOR:
        return answer_text(reply, offer.names, "Merapi's tests");
    case CL_DRIVER_VERSION:
        return answer_text(reply, offer.names, "1.0");
    case CL_DEVICE_VERSION:
        return answer_text(reply, offer.other_strings,
                           offer.remote ? "OpenCL 1.2 faulty pocl-remote" : "OpenCL 1.2 faulty");
    case CL_DEVICE_AVAILABLE:
        return ANSWER(cl_bool, !has_vanished());
    case CL_DEVICE_PROFILE:
        return answer_text(reply, offer.other_strings, "FULL_PROFILE");
    case CL_DEVICE_EXTENSIONS:
        return answer_extensions(reply, &offer);
    case CL_DEVICE_PLATFORM:
        return ANSWER(cl_platform_id, &platforms[index]);
    case CL_DEVICE_TYPE:
        return ANSWER(cl_device_type, type_of(offer.platforms[index]));
    case CL_DEVICE_VENDOR_ID:
        return ANSWER(cl_uint, offer.vendor);
    case CL_DEVICE_HOST_UNIFIED_MEMORY:
        return ANSWER(cl_bool, !is_gpu);
    default:
        break;
    }
    if (property == CL_DEVICE_GLOBAL_MEM_SIZE && offer.memory_bytes)
        return ANSWER(cl_ulong, offer.memory_bytes);
    if (property == CL_DEVICE_MAX_MEM_ALLOC_SIZE && offer.memory_bytes)
        return ANSWER(cl_ulong, offer.memory_bytes / 4);
    if (property == CL_DEVICE_MAX_WORK_GROUP_SIZE && offer.group_items)
        return ANSWER(size_t, offer.group_items);
    if (property == CL_DEVICE_MAX_WORK_ITEM_SIZES && offer.group_items)
        return ANSWER(size_t, offer.group_items, offer.group_items, offer.group_items);
    if (property == CL_DEVICE_DOUBLE_FP_CONFIG && offer.no_doubles)
        return ANSWER(cl_device_fp_config, 0);
    return real->clGetDeviceInfo(real_device, property, reply.capacity, reply.out, reply.needed);
}

static cl_int device_info(cl_device_id device, cl_uint property, size_t capacity, void *out, size_t *needed)
{
    int index = (int)(device - devices);
    Verdict verdict = enter_about(CALL_clGetDeviceInfo, index);
    return verdict.forwards ? leave(verdict, describe_device(index, property, (Reply){capacity, out, needed}))
                            : verdict.code;
}

static cl_int platform_ids(cl_uint capacity, cl_platform_id *ids, cl_uint *count)
{
    static pthread_once_t loaded = PTHREAD_ONCE_INIT;
    Verdict verdict = enter(CALL_clIcdGetPlatformIDsKHR);
    if (!verdict.forwards)
        return verdict.code;
    size_t offered = current_offer().platform_count;
    if (offered > 0)
        pthread_once(&loaded, load_pocl);
    if (count)
        *count = (cl_uint)offered;
    for (size_t i = 0; ids && i < offered && i < capacity; i++)
        ids[i] = &platforms[i];
    return leave(verdict, offered > 0 ? CL_SUCCESS : CL_PLATFORM_NOT_FOUND_KHR);
}

EXPORTED void *clGetExtensionFunctionAddress(const char *name)
{
    Address address = {0};
    if (strcmp(name, "clIcdGetPlatformIDsKHR") == 0)
        address.list_platforms = platform_ids;
    else if (strcmp(name, "clGetPlatformInfo") == 0)
        address.platform_info = platform_info;
    return address.object;
}

__attribute__((constructor)) static void load(void)
{
    dispatch.clGetPlatformInfo = platform_info;
    dispatch.clGetDeviceIDs = device_ids;
    dispatch.clGetDeviceInfo = device_info;
    add_object_functions();
    add_program_functions();
    add_command_functions();
    for (size_t i = 0; i < MAX_FAULTY_PLATFORMS; i++)
        platforms[i].dispatch = devices[i].dispatch = &dispatch;
    read_orders_file();
    enter(CALL_dlopen);
}
