/* Has the driver time each command, and writes the times into the journal once a wait has shown that the
 * command has ended. It never waits by itself, so the commands overlap as they would without it. */
#ifndef MERAPI_RUNTIME_TRACE_QUEUE_TIMES_H
#define MERAPI_RUNTIME_TRACE_QUEUE_TIMES_H

#include "runtime/trace/journal.h"
#include "runtime/trace/signatures.h"

#define TIMED_FUNCTIONS(X) \
    X(CreateCommandQueue) \
    X(ReleaseCommandQueue) \
    X(Finish) \
    X(WaitForEvents) \
    X(GetEventInfo) \
    X(EnqueueReadBuffer) \
    X(EnqueueWriteBuffer) \
    X(EnqueueMapBuffer) \
    X(EnqueueUnmapMemObject) \
    X(EnqueueCopyBuffer) \
    X(EnqueueMarker) \
    X(EnqueueNDRangeKernel)

/* Each calls the function of api, which has the optional functions too. */
#define DECLARE(function) RESULT(function) timed_##function(const ClApi *api AND_PARAMETERS(function));
TIMED_FUNCTIONS(DECLARE)
#undef DECLARE

/* Both describe the calling thread's next command. array may be NULL. */
void queue_times_name_array(const char *array);
void queue_times_name_slice(uint32_t slice, uint32_t slice_count, int32_t pass);

/* The same, as a thread passes it to another. */
typedef struct NextCommand {
    char array[SUBJECT_BYTES];
    Happening kernel;
} NextCommand;

void queue_times_hand_over(NextCommand *next);
void queue_times_take_over(const NextCommand *next);

#endif
