#include "runtime/errand.h"

#include "runtime/trace/voice.h"

#include <stdlib.h>

enum {
    IDLE_NS = 2000 * 1000 * 1000,
    DEPTHS = 12,
    DEPTH_BYTES = 16 * 1024
};

typedef enum Stage {
    STAGE_IDLE,
    STAGE_GIVEN,
    STAGE_DONE
} Stage;

/* Its thread frees it. */
struct Errand {
    OsCondition changed;
    Stage stage;
    DriverCall call;
    char *text;
    Voice voice;
    void (*ended)(DriverCall *call); /* set once it is abandoned */
    unsigned calls;
    Errand *next_idle;
};

static OsMutex mutex = OS_MUTEX_INIT;
static Errand *idle;

/* This and the next two need the mutex. */
static void make_idle(Errand *errand)
{
    free(errand->text);
    errand->text = NULL;
    errand->ended = NULL;
    errand->stage = STAGE_IDLE;
    errand->next_idle = idle;
    idle = errand;
}

static void leave_idle(const Errand *errand)
{
    Errand **link = &idle;
    while (*link != errand)
        link = &(*link)->next_idle;
    *link = errand->next_idle;
}

/* PoCL-Remote keeps a request on its caller's stack, and the thread that sent it may note the time there
 * after the call has returned. So each call is made deeper than the last, and leaves that place unused. */
static void call_at_depth(unsigned depth, void (*function)(DriverCall *call),
                          DriverCall *call) /* NOLINT(misc-no-recursion) */
{
    volatile uint8_t gap[DEPTH_BYTES];
    gap[0] = 0;
    if (depth > 0)
        call_at_depth(depth - 1, function, call);
    else
        function(call);
    (void)gap[0];
}

static void call_unlocked(Errand *errand, void (*function)(DriverCall *call))
{
    os_unlock(&mutex);
    voice_adopt(&errand->voice);
    if (errand->call.device->is_remote)
        call_at_depth(errand->calls++ % DEPTHS, function, &errand->call);
    else
        function(&errand->call);
    os_lock(&mutex);
}

static void serve(void *argument)
{
    Errand *errand = argument;
    os_lock(&mutex);
    for (uint64_t last_work = os_nanoseconds();
         errand->stage != STAGE_IDLE || os_nanoseconds() - last_work < IDLE_NS;) {
        if (errand->stage == STAGE_GIVEN) {
            call_unlocked(errand, errand->call.perform);
            errand->stage = STAGE_DONE;
            os_wake_all(&errand->changed);
            last_work = os_nanoseconds();
        } else if (errand->ended) {
            call_unlocked(errand, errand->ended);
            make_idle(errand);
        } else {
            os_wait_at_most(&errand->changed, &mutex, IDLE_NS);
        }
    }
    leave_idle(errand);
    os_unlock(&mutex);
    free(errand);
}

/* Needs the mutex, which keeps the thread from looking before it has been given a call. */
static Errand *hire(void)
{
    Errand *errand = idle;
    if (errand) {
        leave_idle(errand);
        return errand;
    }
    errand = malloc(sizeof *errand);
    if (!errand)
        return NULL;
    *errand = (Errand){.changed = OS_CONDITION_INIT};
    Error ignored = {0};
    if (os_start_thread(serve, errand, &ignored) != STATUS_OK) {
        free(errand);
        errand = NULL;
    }
    error_clear(&ignored);
    return errand;
}

Errand *errand_start(const DriverCall *call)
{
    char *text = NULL;
    if (call->text) {
        Text copy = {0};
        text_printf(&copy, "%s", call->text);
        if (!(text = text_take(&copy)))
            return NULL;
    }
    os_lock(&mutex);
    Errand *errand = hire();
    if (errand) {
        errand->call = *call;
        errand->call.text = errand->text = text;
        errand->stage = STAGE_GIVEN;
        voice_lend(&errand->voice);
        os_wake_all(&errand->changed);
    } else {
        free(text);
    }
    os_unlock(&mutex);
    return errand;
}

bool errand_await(Errand *errand, uint64_t nanoseconds, DriverCall *call)
{
    os_lock(&mutex);
    if (errand->stage != STAGE_DONE)
        os_wait_at_most(&errand->changed, &mutex, nanoseconds);
    bool ended = errand->stage == STAGE_DONE;
    if (ended) {
        errand->call.text = call->text;
        *call = errand->call;
        make_idle(errand);
    }
    os_unlock(&mutex);
    return ended;
}

void errand_abandon(Errand *errand, void (*ended)(DriverCall *call))
{
    os_lock(&mutex);
    errand->ended = ended;
    os_wake_all(&errand->changed);
    os_unlock(&mutex);
}
