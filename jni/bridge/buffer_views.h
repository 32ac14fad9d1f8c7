/* The native side of the class BufferSurvey. A buffer's view depends on which other buffers of the launch it
 * overlaps, so the survey must have seen them all before a view counts. */
#ifndef MERAPI_BRIDGE_BUFFER_VIEWS_H
#define MERAPI_BRIDGE_BUFFER_VIEWS_H

#include "bridge/binding.h"

bool buffer_views_planned(const Plan *plan);

/* Starts the thread's survey afresh. */
MUST_CHECK Status buffer_views_forget(JNIEnv *env, Error *err);

/* Whether a view that the survey has given out may be outdated. */
MUST_CHECK Status buffer_views_outdated(JNIEnv *env, bool *outdated, Error *err);

/* Starts afresh, and shows the survey each buffer that the binding's variant would use. The variant's classes
 * are held. Uses binding->nodes for scratch. */
MUST_CHECK Status buffer_views_survey(const Binding *binding, Error *err);

#endif
