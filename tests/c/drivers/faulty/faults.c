/* Counts calls, and decides which of them go wrong. */
#define _GNU_SOURCE
#include "internal.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    MAX_FAULTS = 16,
    MAX_GATES = 64,
    EXIT_STATUS = 3
};

#define NAME(name) #name,
static const char *const function_names[] = {FUNCTIONS(NAME) "any"};

typedef struct Gate {
    cl_context context;
    cl_event event;
} Gate;

/* All that a resume forgets. */
typedef struct Trouble {
    size_t fault_count;
    Fault faults[MAX_FAULTS];
    int64_t calls_met;
    const char *first_met;
    cl_int lost_code;
    bool stalled;
    bool vanished;
    size_t gate_count;
    Gate gates[MAX_GATES];
} Trouble;

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t resumed = PTHREAD_COND_INITIALIZER;
static Trouble trouble;
static int64_t calls[CALL_ANY + 1];
static int64_t resumes;
static int64_t hanging;

bool find_function(const char *name, Function *function)
{
    for (size_t i = 0; name && i < COUNT_OF(function_names); i++) {
        if (strcmp(name, function_names[i]) == 0) {
            *function = (Function)i;
            return true;
        }
    }
    return false;
}

bool add_fault(Fault fault)
{
    pthread_mutex_lock(&mutex);
    bool fits = trouble.fault_count < MAX_FAULTS;
    if (fits)
        trouble.faults[trouble.fault_count++] = fault;
    pthread_mutex_unlock(&mutex);
    return fits;
}

void drop_faults(void)
{
    pthread_mutex_lock(&mutex);
    Trouble ended = trouble;
    trouble = (Trouble){0};
    resumes++;
    pthread_cond_broadcast(&resumed);
    pthread_mutex_unlock(&mutex);
    for (size_t i = 0; i < ended.gate_count; i++) {
        real->clSetUserEventStatus(ended.gates[i].event, CL_COMPLETE);
        real->clReleaseEvent(ended.gates[i].event);
    }
}

void zero_counts(void)
{
    pthread_mutex_lock(&mutex);
    memset(calls, 0, sizeof calls);
    pthread_mutex_unlock(&mutex);
}

bool has_vanished(void)
{
    pthread_mutex_lock(&mutex);
    bool vanished = trouble.vanished;
    pthread_mutex_unlock(&mutex);
    return vanished;
}

static bool strikes(Fault *fault, Function function, int platform)
{
    if ((fault->function != function && (fault->function != CALL_ANY || function == CALL_dlopen)) ||
        (fault->platform != NO_PLATFORM && fault->platform != platform))
        return false;
    fault->calls_left--;
    return fault->calls_left == 0 || (fault->calls_left < 0 && fault->repeats);
}

static void hang(void)
{
    hanging++;
    for (int64_t before = resumes; resumes == before;)
        pthread_cond_wait(&resumed, &mutex);
    hanging--;
}

static void apply(Fault fault, Verdict *verdict)
{
    switch (fault.action) {
    case ACTION_FAIL:
    case ACTION_FAIL_LATE:
        *verdict = (Verdict){.code = fault.code, .forwards = fault.action == ACTION_FAIL_LATE};
        break;
    case ACTION_LOSE:
        trouble.lost_code = fault.code;
        break;
    case ACTION_HANG:
        hang();
        break;
    case ACTION_STALL:
        trouble.stalled = true;
        break;
    case ACTION_LINGER:
        verdict->lingers = true;
        break;
    case ACTION_VANISH:
        trouble.vanished = true;
        break;
    case ACTION_CRASH:
        (void)signal(SIGSEGV, SIG_DFL);
        (void)raise(SIGSEGV);
        break;
    case ACTION_EXIT:
        _exit(EXIT_STATUS);
    }
}

Verdict enter_about(Function function, int platform)
{
    Verdict verdict = {.forwards = true};
    pthread_mutex_lock(&mutex);
    calls[function]++;
    calls[CALL_ANY] += function != CALL_dlopen;
    for (size_t i = 0; i < trouble.fault_count; i++) {
        if (!strikes(&trouble.faults[i], function, platform))
            continue;
        if (trouble.calls_met++ == 0)
            trouble.first_met = function_names[function];
        apply(trouble.faults[i], &verdict);
    }
    /* Waits still wait: a device that is gone writes to the host's memory no more. */
    if (trouble.lost_code != CL_SUCCESS && function >= CALL_clCreateContext)
        verdict = (Verdict){.code = trouble.lost_code,
                            .forwards = function == CALL_clFinish || function == CALL_clWaitForEvents};
    pthread_mutex_unlock(&mutex);
    return verdict;
}

Verdict enter(Function function)
{
    return enter_about(function, NO_PLATFORM);
}

cl_int leave(Verdict verdict, cl_int code)
{
    return verdict.code != CL_SUCCESS ? verdict.code : code;
}

bool may_make(Function function, cl_int *code)
{
    cl_int verdict = enter(function).code;
    if (code)
        *code = verdict;
    return verdict == CL_SUCCESS;
}

static cl_event gate_of(cl_context context)
{
    for (size_t i = 0; i < trouble.gate_count; i++)
        if (trouble.gates[i].context == context)
            return trouble.gates[i].event;
    cl_event event = real->clCreateUserEvent(context, NULL);
    if (!event || trouble.gate_count == MAX_GATES)
        abort();
    trouble.gates[trouble.gate_count++] = (Gate){context, event};
    return event;
}

cl_event stall_gate(cl_context real_context, Verdict verdict)
{
    pthread_mutex_lock(&mutex);
    cl_event gate = (trouble.stalled || verdict.lingers) && real_context ? gate_of(real_context) : NULL;
    if (gate)
        real->clRetainEvent(gate);
    pthread_mutex_unlock(&mutex);
    return gate;
}

EXPORTED int64_t faulty_driver_count(const char *name)
{
    Function function = CALL_ANY;
    pthread_mutex_lock(&mutex);
    int64_t count = find_function(name, &function) ? calls[function]
                    : strcmp(name, "faults") == 0  ? trouble.calls_met
                    : strcmp(name, "hanging") == 0 ? hanging
                                                   : -1;
    pthread_mutex_unlock(&mutex);
    return count >= 0 ? count : count_objects(name);
}

EXPORTED const char *faulty_driver_first_fault(void)
{
    pthread_mutex_lock(&mutex);
    const char *name = trouble.first_met;
    pthread_mutex_unlock(&mutex);
    return name;
}
