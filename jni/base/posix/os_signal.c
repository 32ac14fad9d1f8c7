/* Saving and restoring signal handlers on POSIX. */
#define _GNU_SOURCE
#include "base/os.h"
#include "base/posix/variant.h"

#include <signal.h>
#include <stdlib.h>

enum {
    LAST_STANDARD_SIGNAL = 31
};

struct OsSignals {
    struct sigaction actions[LAST_STANDARD_SIGNAL + 1];
    bool known[LAST_STANDARD_SIGNAL + 1];
    stack_t stack; /* on which the saving thread handles signals */
    bool stack_known;
    /* The code of the library that handles memory faults. Found ahead, since restoring must be quick. */
    CodeSegment owner;
};

static bool is_owners(const OsSignals *saved, const struct sigaction *action)
{
    return (uintptr_t)action->sa_handler - saved->owner.start < saved->owner.bytes;
}

OsSignals *os_signals_save(void)
{
    OsSignals *saved = calloc(1, sizeof *saved);
    if (!saved)
        return NULL;
    for (int number = 1; number <= LAST_STANDARD_SIGNAL; number++)
        saved->known[number] = sigaction(number, NULL, &saved->actions[number]) == 0;
    saved->owner = variant_segment_around((uintptr_t)saved->actions[SIGSEGV].sa_handler);
    saved->stack_known = sigaltstack(NULL, &saved->stack) == 0;
    return saved;
}

static bool is_replaced(const OsSignals *saved, int number, struct sigaction *current)
{
    return saved->known[number] && sigaction(number, NULL, current) == 0 &&
           current->sa_handler != saved->actions[number].sa_handler;
}

static bool put_back(const OsSignals *saved, int number)
{
    return sigaction(number, &saved->actions[number], NULL) == 0;
}

bool os_signals_restore(const OsSignals *saved)
{
    /* Running threads raise these two at any moment, so they go first and without further questions. */
    struct sigaction current;
    bool fault_handler_replaced = is_replaced(saved, SIGSEGV, &current) && put_back(saved, SIGSEGV);
    if (is_replaced(saved, SIGFPE, &current))
        (void)put_back(saved, SIGFPE);
    for (int number = 1; number <= LAST_STANDARD_SIGNAL; number++)
        if (is_replaced(saved, number, &current) && !is_owners(saved, &current))
            (void)put_back(saved, number); /* cannot fail for a signal whose handler could be replaced */
    if (saved->stack_known)
        (void)sigaltstack(&saved->stack, NULL); /* fails only inside a handler */
    return fault_handler_replaced;
}

void os_signals_free(OsSignals *saved)
{
    free(saved);
}
