/* An OpenCL function has no parameter that could say whose table it came from. So each table that is wrapped
 * takes a slot, and each slot has functions of its own that pass the table on. */
#include "runtime/trace/interpose.h"

#include "runtime/trace/call_log.h"
#include "runtime/trace/queue_times.h"

#include <string.h>

/* clang-format off */
#define EACH_SLOT(X, layer, function) \
    X(layer, function, 0) X(layer, function, 1) X(layer, function, 2) X(layer, function, 3) \
    X(layer, function, 4) X(layer, function, 5) X(layer, function, 6) X(layer, function, 7) \
    X(layer, function, 8) X(layer, function, 9) X(layer, function, 10) X(layer, function, 11)
/* clang-format on */

enum {
    SLOT_COUNT = 12
};

typedef struct Slots {
    ClApi tables[SLOT_COUNT];
    size_t count;
} Slots;

static OsMutex lock = OS_MUTEX_INIT;
static Slots logged_slots;
static Slots timed_slots;

#define DEFINE_ENTRY(layer, function, slot) \
    static RESULT(function) CL_API_CALL layer##_##function##_##slot(PARAMETERS(function)) \
    { \
        return layer##_##function(&layer##_slots.tables[slot] AND_ARGUMENTS(function)); \
    }
#define NAME_ENTRY(layer, function, slot) layer##_##function##_##slot,
#define DEFINE_ENTRIES(layer, function) \
    EACH_SLOT(DEFINE_ENTRY, layer, function) \
    static __typeof__(cl##function) *const layer##_##function##_entries[SLOT_COUNT] = { \
        EACH_SLOT(NAME_ENTRY, layer, function)};

#define DEFINE_LOGGED(function) DEFINE_ENTRIES(logged, function)
#define DEFINE_TIMED(function) DEFINE_ENTRIES(timed, function)
CL_ALL_FUNCTIONS(DEFINE_LOGGED)
TIMED_FUNCTIONS(DEFINE_TIMED)

static void warn(const char *text)
{
    journal_write(journal_author(), (Happening){.kind = HAPPENING_WARNING}, text);
}

static bool take_slot(Slots *slots, const ClApi *api, size_t *slot)
{
    os_lock(&lock);
    size_t index = 0;
    while (index < slots->count && memcmp(&slots->tables[index], api, sizeof *api) != 0)
        index++;
    if (index == slots->count && index < SLOT_COUNT)
        slots->tables[slots->count++] = *api;
    os_unlock(&lock);
    if (index == SLOT_COUNT)
        warn("There are too many OpenCL libraries to trace them all; name one with -Dmerapi.opencl.library");
    *slot = index;
    return index < SLOT_COUNT;
}

static void interpose_log(ClApi *api)
{
    size_t slot = 0;
    if (!take_slot(&logged_slots, api, &slot))
        return;
#define REPLACE(function) api->function = api->function ? logged_##function##_entries[slot] : NULL;
    CL_ALL_FUNCTIONS(REPLACE)
#undef REPLACE
}

static void interpose_times(ClApi *api)
{
    size_t slot = 0;
    if (!api->RetainEvent || !api->GetEventProfilingInfo) {
        warn(
            "An OpenCL driver lacks clGetEventProfilingInfo or clRetainEvent, so its commands are not timed");
    } else if (take_slot(&timed_slots, api, &slot)) {
#define REPLACE(function) api->function = timed_##function##_entries[slot];
        TIMED_FUNCTIONS(REPLACE)
#undef REPLACE
    }
}

void interpose(ClApi *api)
{
    if (journal_wants(TOPIC_CALLS))
        interpose_log(api);
    if (journal_wants(TOPIC_TIMES))
        interpose_times(api);
}
