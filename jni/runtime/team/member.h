/* What one device needs to run parts of a split launch. For the member's own thread. */
#ifndef MERAPI_RUNTIME_TEAM_MEMBER_H
#define MERAPI_RUNTIME_TEAM_MEMBER_H

#include "base/os.h"
#include "runtime/team/team.h"
#include "runtime/trace/journal.h"

/* The arguments in a form that any thread may use. Starts zeroed but for pinning. */
typedef struct SharedArgs {
    LaunchArg *args;
    uint8_t *heap;
    Author author;
    OsMutex pinning; /* where a pin is a copy of the whole array, which would undo the others' results */
} SharedArgs;

typedef struct GuardedHost {
    ArrayHost host;
    ArrayHost *inner;
    OsMutex *pinning;
    unsigned pins;
} GuardedHost;

/* Starts zeroed, and stays where it is. */
typedef struct Member {
    Launch launch; /* of the whole range */
    uint64_t build_ns;
    ArrayHost *attached;
    GuardedHost guarded;
    Fitting fitting;
    LaunchArg *args;
} Member;

/* On the launching thread. Call shared_args_close whatever it returns. */
MUST_CHECK Status shared_args_open(SharedArgs *shared, const TeamLaunch *job, Error *err);
void shared_args_close(SharedArgs *shared, const TeamLaunch *job);

/* Builds the program if need be. Call member_close whatever it returns. */
MUST_CHECK Status member_open(Member *member, const TeamLaunch *job, size_t index, SharedArgs *shared,
                              Error *err);
void member_close(Member *member, const TeamLaunch *job, uint64_t kernel_ns);

#endif
