/* What a launch tells the journal. Where nothing is traced, each costs one test of a flag. */
#ifndef MERAPI_RUNTIME_TRACE_LAUNCH_NOTES_H
#define MERAPI_RUNTIME_TRACE_LAUNCH_NOTES_H

#include "runtime/flight.h"
#include "runtime/trace/queue_times.h"

void launch_notes_write_arrays(const Flight *flight);
void launch_notes_write_copy(const Transfer *transfer, Direction direction, size_t bytes, uint64_t start_ns);

/* Before the command that moves it. */
static inline void note_move(const Move *move)
{
    if (journal_wants(TOPIC_TIMES))
        queue_times_name_array(move->transfer ? move->transfer->arg->name : NULL);
}

/* Before the command that runs it. */
static inline void note_slice(const Flight *flight, uint32_t slice)
{
    if (journal_wants(TOPIC_TIMES))
        queue_times_name_slice(slice, flight->plan.count, flight->pass);
}

/* After a launch that has succeeded. */
static inline void note_arrays(const Flight *flight)
{
    if (journal_wants(TOPIC_ARRAYS))
        launch_notes_write_arrays(flight);
}

#endif
