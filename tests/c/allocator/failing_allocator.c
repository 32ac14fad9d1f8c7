/* Linked into a copy of libmerapi.so with the linker's --wrap, so it meets only Merapi's own allocations.
 * While it is armed, each place that allocates fails once; a place is the innermost few frames of the stack.
 * These are the native methods of io.merapi.drivers.AllocationSweep. */
#define _GNU_SOURCE
#include "base/arena.h"
#include "base/os.h"
#include "runtime/diagnosis/diagnosis.h"
#include "runtime/hash.h"

#include <dlfcn.h>
#include <errno.h>
#include <execinfo.h>
#include <jni.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define NATIVE(Result, name) JNIEXPORT Result JNICALL Java_io_merapi_drivers_AllocationSweep_##name
#define WRAP(Result, name, ...) \
    Result __real_##name(__VA_ARGS__); \
    Result __wrap_##name(__VA_ARGS__)

enum {
    FRAMES = 5, /* of which two are this file's */
    PLACE_SLOTS = 1 << 16,
    BUCKETS = 4093
};

typedef struct Block Block;
struct Block {
    const void *start;
    const void *caller;
    Block *next;
};

static OsMutex mutex = OS_MUTEX_INIT;
static bool is_armed;
static bool is_exhausted; /* after the first failure, all fail */
static bool exhausts;
static jint failures;
static uint64_t places[PLACE_SLOTS];
static Block *buckets[BUCKETS];

void *__real_malloc(size_t size);
void __real_free(void *start);

static bool is_new(uint64_t place)
{
    size_t slot = place % PLACE_SLOTS;
    while (places[slot] != 0 && places[slot] != place)
        slot = (slot + 1) % PLACE_SLOTS;
    bool was_empty = places[slot] == 0;
    places[slot] = place;
    return was_empty;
}

__attribute__((noinline)) static bool fails(void)
{
    os_lock(&mutex);
    bool failing = is_exhausted;
    if (is_armed && !failing) {
        void *frames[FRAMES] = {0};
        (void)backtrace(frames, FRAMES);
        failing = is_new(hash_more(HASH_START, frames, sizeof frames) | 1);
        failures += failing;
        is_exhausted = failing && exhausts;
    }
    os_unlock(&mutex);
    return failing;
}

static void *remember(void *start, const void *caller)
{
    Block *block = start ? __real_malloc(sizeof *block) : NULL;
    if (block) {
        os_lock(&mutex);
        *block = (Block){start, caller, buckets[(uintptr_t)start % BUCKETS]};
        buckets[(uintptr_t)start % BUCKETS] = block;
        os_unlock(&mutex);
    }
    return start;
}

/* The C library hands out memory too, which is not listed. */
static void forget(const void *start)
{
    os_lock(&mutex);
    Block **link = &buckets[(uintptr_t)start % BUCKETS];
    while (*link && (*link)->start != start)
        link = &(*link)->next;
    Block *block = *link;
    if (block)
        *link = block->next;
    os_unlock(&mutex);
    __real_free(block);
}

WRAP(void *, malloc, size_t size)
{
    return fails() ? NULL : remember(__real_malloc(size), __builtin_return_address(0));
}

WRAP(void *, calloc, size_t count, size_t size)
{
    return fails() ? NULL : remember(__real_calloc(count, size), __builtin_return_address(0));
}

WRAP(void *, realloc, void *start, size_t size)
{
    if (fails())
        return NULL;
    forget(start);
    return remember(__real_realloc(start, size), __builtin_return_address(0));
}

WRAP(void, free, void *start)
{
    forget(start);
    __real_free(start);
}

/* Any of these may be the one that needs a new chunk. */
WRAP(void *, arena_alloc, Arena *arena, size_t count, size_t size)
{
    return fails() ? NULL : __real_arena_alloc(arena, count, size);
}

WRAP(char *, arena_strdup, Arena *arena, const char *string)
{
    return fails() ? NULL : __real_arena_strdup(arena, string);
}

WRAP(char *, arena_strndup, Arena *arena, const char *chars, size_t length)
{
    return fails() ? NULL : __real_arena_strndup(arena, chars, length);
}

WRAP(int, pthread_create, pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *),
     void *argument)
{
    return fails() ? EAGAIN : __real_pthread_create(thread, attributes, run, argument);
}

NATIVE(void, arm)(JNIEnv *env, jclass type, jboolean for_good)
{
    (void)env, (void)type;
    (void)backtrace(&(void *){NULL}, 1); /* the first call loads the unwinder */
    os_lock(&mutex);
    is_armed = true;
    exhausts = for_good;
    failures = 0;
    os_unlock(&mutex);
}

NATIVE(jint, disarm)(JNIEnv *env, jclass type)
{
    (void)env, (void)type;
    os_lock(&mutex);
    is_armed = is_exhausted = false;
    jint count = failures;
    os_unlock(&mutex);
    return count;
}

static Status describe_machine(Text *text, Error *err)
{
    Discovery *found = NULL;
    TRY(discovery_run(NULL, &found, err));
    text_printf(text, "%zu devices, %zu notes\n", found->device_count, found->note_count);
    for (size_t i = 0; i < found->device_count; i++)
        text_printf(text, "%s, doubles: %d\n", found->devices[i].name, found->devices[i].doubles);
    Status status = diagnosis_in_short(found, NULL, text, err);
    discovery_free(found);
    return status == STATUS_OK && text->failed ? fail(err, STATUS_NO_MEMORY, "out of memory") : status;
}

NATIVE(jstring, describeMachine)(JNIEnv *env, jclass type)
{
    (void)type;
    Text text = {0};
    Error err = {0};
    Status status = describe_machine(&text, &err);
    jstring description =
        (*env)->NewStringUTF(env, status == STATUS_OK ? text_string(&text) : error_message(&err));
    text_free(&text);
    error_clear(&err);
    return description;
}

NATIVE(void, unload)(JNIEnv *env, jclass type)
{
    (void)type;
    JavaVM *vm = NULL;
    if ((*env)->GetJavaVM(env, &vm) == JNI_OK)
        JNI_OnUnload(vm, NULL);
}

NATIVE(jstring, listBlocks)(JNIEnv *env, jclass type)
{
    (void)type;
    char list[4096] = "";
    os_lock(&mutex);
    for (size_t i = 0; i < BUCKETS; i++) {
        for (const Block *block = buckets[i]; block; block = block->next) {
            Dl_info library = {0};
            (void)dladdr(block->caller, &library);
            size_t used = strlen(list);
            (void)snprintf(list + used, sizeof list - used, " %#tx",
                           (const char *)block->caller - (const char *)library.dli_fbase);
        }
    }
    os_unlock(&mutex);
    return (*env)->NewStringUTF(env, list);
}
