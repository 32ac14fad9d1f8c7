/* One launch on several devices, which the API calls a group: here that word is taken by work-groups. The
 * first member is the lead. It runs on the launching thread, and runs whatever is not split. */
#ifndef MERAPI_RUNTIME_TEAM_TEAM_H
#define MERAPI_RUNTIME_TEAM_TEAM_H

#include "runtime/tailor.h"
#include "runtime/team/ledger.h"

/* Lets other threads reach the host's arrays. The first member of the implementation's own state. */
typedef struct TeamHost TeamHost;
struct TeamHost {
    /* On the launching thread: a reference that any thread may use until unshare. NULL if memory runs out. */
    HostArray *(*share)(TeamHost *host, HostArray *array);
    void (*unshare)(TeamHost *host, HostArray *shared);
    /* On a member's own thread, around its work. */
    Status (*attach)(TeamHost *host, ArrayHost **arrays, Error *err);
    void (*detach)(TeamHost *host, ArrayHost *arrays);
};

typedef struct Team {
    size_t count; /* at least 1 */
    const Device *members[MAX_MEMBERS];
    bool always_splits; /* for tests: wherever that is right, whether or not it pays */
    TeamHost *host;
} Team;

typedef struct TeamLaunch {
    const Team *team;
    const Launch *launch; /* as the lead would run it alone */
    const Plan *plan;
    const Fitting *fitting; /* from which launch was made */
    Range asked;            /* for which that was fitted */
    Ledger *ledger;         /* the Plan's */
} TeamLaunch;

/* Starts zeroed. Whoever declares one clears its failures. */
typedef struct TeamResult {
    uint64_t items[MAX_MEMBERS]; /* that each ran to the end */
    Error failures[MAX_MEMBERS]; /* of those that dropped out */
    uint64_t build_ns;           /* the longest of the other members' builds */
    char reason[256];            /* why the lead was left alone; empty if it was not */
} TeamResult;

/* As launch_run. After a failure without host_changed the whole launch may run again elsewhere. */
MUST_CHECK Status team_run(const TeamLaunch *job, LaunchResult *result, TeamResult *shares, Error *err);

#endif
