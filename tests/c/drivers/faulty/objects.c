/* Wraps each of PoCL's objects, so that a loader dispatches to this driver and leaks can be counted. */
#include "internal.h"

#include <stdlib.h>
#include <string.h>

enum {
    BUCKETS = 4093
};

typedef struct Object Object;
struct Object {
    const cl_icd_dispatch *dispatch;
    Kind kind;
    void *real_handle;
    int64_t references;
    size_t device_bytes;
    Object *next; /* in its bucket */
};

static const char *const kind_names[KIND_COUNT] = {"contexts", "queues",  "buffers",
                                                   "programs", "kernels", "events"};

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static Object *buckets[BUCKETS];
static int64_t live[KIND_COUNT];
static int64_t live_bytes;
static int64_t misuses;

/* Never reads through handle, which may be stale or any number. */
static Object **find(const void *handle)
{
    Object **link = &buckets[(uintptr_t)handle % BUCKETS];
    while (*link && *link != handle)
        link = &(*link)->next;
    return link;
}

void *wrap(Kind kind, void *real_handle, size_t device_bytes)
{
    if (!real_handle)
        return NULL;
    Object *object = malloc(sizeof *object);
    if (!object)
        abort();
    *object = (Object){&dispatch, kind, real_handle, 1, device_bytes, NULL};
    pthread_mutex_lock(&mutex);
    *find(object) = object;
    live[kind]++;
    live_bytes += (int64_t)device_bytes;
    pthread_mutex_unlock(&mutex);
    return object;
}

/* Returns PoCL's handle. */
static void *use(Kind kind, const void *handle, int references_added, bool must_be_live)
{
    pthread_mutex_lock(&mutex);
    Object **link = find(handle);
    Object *object = *link && (*link)->kind == kind ? *link : NULL;
    void *real_handle = object ? object->real_handle : NULL;
    misuses += !object && must_be_live;
    if (object && (object->references += references_added) == 0) {
        *link = object->next;
        live[kind]--;
        live_bytes -= (int64_t)object->device_bytes;
        free(object);
    }
    pthread_mutex_unlock(&mutex);
    return real_handle;
}

void *unwrap(Kind kind, const void *handle)
{
    return use(kind, handle, 0, true);
}

void *unwrap_if_live(Kind kind, const void *handle)
{
    return use(kind, handle, 0, false);
}

int64_t count_objects(const char *name)
{
    pthread_mutex_lock(&mutex);
    int64_t all = 0;
    int64_t count = strcmp(name, "bytes") == 0 ? live_bytes : strcmp(name, "misuses") == 0 ? misuses : -1;
    for (size_t kind = 0; kind < KIND_COUNT; kind++) {
        all += live[kind];
        if (strcmp(name, kind_names[kind]) == 0)
            count = live[kind];
    }
    pthread_mutex_unlock(&mutex);
    return strcmp(name, "live") == 0 ? all : count;
}

void zero_misuses(void)
{
    pthread_mutex_lock(&mutex);
    misuses = 0;
    pthread_mutex_unlock(&mutex);
}

#define COUNTED_TYPES(X) \
    X(Context, cl_context, KIND_CONTEXT) \
    X(CommandQueue, cl_command_queue, KIND_QUEUE) \
    X(MemObject, cl_mem, KIND_BUFFER) \
    X(Program, cl_program, KIND_PROGRAM) \
    X(Kernel, cl_kernel, KIND_KERNEL) \
    X(Event, cl_event, KIND_EVENT)

#define DEFINE(Name, Type, kind) \
    static cl_int retain_##Type(Type handle) \
    { \
        cl_int code = enter(CALL_clRetain##Name).code; \
        return code != CL_SUCCESS ? code : real->clRetain##Name(use(kind, handle, 1, true)); \
    } \
    static cl_int release_##Type(Type handle) \
    { \
        Verdict verdict = enter(CALL_clRelease##Name); \
        return leave(verdict, real->clRelease##Name(use(kind, handle, -1, true))); \
    }
COUNTED_TYPES(DEFINE)

void add_object_functions(void)
{
#define ADD(Name, Type, kind) \
    dispatch.clRetain##Name = retain_##Type; \
    dispatch.clRelease##Name = release_##Type;
    COUNTED_TYPES(ADD)
}
