/* A launch copies whole arrays and fields back, so two at once that write one object would undo each other's
 * work. Each therefore claims what it may write, and waits for other threads that have any of it. What the
 * heap holds is not yet known, so there it claims all objects of each class that it may write. */
#ifndef MERAPI_BRIDGE_CLAIM_H
#define MERAPI_BRIDGE_CLAIM_H

#include "bridge/binding.h"
#include "runtime/launch.h"

/* Starts zeroed. Whoever declares one calls claim_release, whether or not claim_take succeeded. */
typedef struct Claim {
    JNIEnv *env;      /* which also tells the thread */
    jobject *objects; /* global references: classes, then single objects */
    size_t class_count;
    size_t count;
    struct Claim *next;
} Claim;

MUST_CHECK Status claim_take(Claim *claim, const Binding *binding, Error *err);
/* The same for hand-written code. */
MUST_CHECK Status claim_take_arrays(Claim *claim, JNIEnv *env, const LaunchArg *args, size_t count,
                                    Error *err);
void claim_release(Claim *claim);

#endif
