/* What tracing knows of a thread, for another that makes a call in its place. */
#ifndef MERAPI_RUNTIME_TRACE_VOICE_H
#define MERAPI_RUNTIME_TRACE_VOICE_H

#include "runtime/trace/queue_times.h"

typedef struct Voice {
    Author author;
    NextCommand next;
} Voice;

static inline void voice_lend(Voice *voice)
{
    if (journal_topics == 0)
        return;
    voice->author = *journal_author();
    queue_times_hand_over(&voice->next);
}

/* The voice must last as long as the call. */
static inline void voice_adopt(const Voice *voice)
{
    if (journal_topics == 0)
        return;
    journal_act_as(&voice->author);
    queue_times_take_over(&voice->next);
}

#endif
