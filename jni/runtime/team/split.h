/* Runs a launch on several members at once, each on a thread of its own. */
#ifndef MERAPI_RUNTIME_TEAM_SPLIT_H
#define MERAPI_RUNTIME_TEAM_SPLIT_H

#include "runtime/team/part.h"
#include "runtime/team/team.h"

typedef struct SplitOrder {
    const TeamLaunch *job;
    Grains grains;
    MemberSet members;
    MemberSet peers;
    Account *account; /* gets the members' speeds */
} SplitOrder;

/* The fewest grains that keep all of the device's compute units busy; at least 1. */
int32_t split_filling(const Device *device, const Range *range, Grains grains);

/* As team_run. */
MUST_CHECK Status split_run(const SplitOrder *order, LaunchResult *result, TeamResult *shares, Error *err);

#endif
