/* The items and passes of a launch, from the Java record Work. */
#ifndef MERAPI_BRIDGE_WORK_H
#define MERAPI_BRIDGE_WORK_H

#include "bridge/java.h"
#include "runtime/launch.h"

typedef struct JavaWatcher {
    Watcher watcher;
    JNIEnv *env;
    jobject object; /* a SliceWatcher, or NULL */
} JavaWatcher;

/* Its references are local ones of the native method. */
typedef struct Work {
    Passes passes; /* a Launch's only if there is a gate */
    JNIEnv *env;
    jobject gate;
    JavaWatcher watcher;
    Range range;
    bool group_is_hint;
    jobject team; /* a Team, or NULL for one device */
    jobject kept; /* a Loan */
} Work;

MUST_CHECK Status work_read(JNIEnv *env, jobject record, jobject kept, Work *work, Error *err);

/* For Launch.watcher. */
static inline Watcher *work_watcher(Work *work)
{
    return work->watcher.object ? &work->watcher.watcher : NULL;
}

#endif
