/* A launch on the devices that the Java class Team lists, which also learns who ran what. */
#ifndef MERAPI_BRIDGE_TEAM_LAUNCH_H
#define MERAPI_BRIDGE_TEAM_LAUNCH_H

#include "bridge/report.h"
#include "runtime/team/team.h"

/* job lacks only its team. Adds the other members' builds to the report. */
MUST_CHECK Status team_launch(JNIEnv *env, jobject team, TeamLaunch job, LaunchResult *result, Report *report,
                              Error *err);

#endif
