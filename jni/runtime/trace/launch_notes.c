#include "runtime/trace/launch_notes.h"

#include <stdio.h>

/* 0 for what could not stay on the device. */
static uint64_t identity_of(const Transfer *transfer)
{
    const LaunchArg *arg = transfer->arg;
    if (arg->kind != LAUNCH_ARRAY || arg->kept || transfer->streamed_bytes != 0)
        return 0;
    if (arg->memory)
        return (uintptr_t)arg->memory;
    ArrayHost *host = transfer->host;
    return host->fingerprint ? host->fingerprint(host, arg->array) : 0;
}

void launch_notes_write_arrays(const Flight *flight)
{
    EACH_TRANSFER (transfer, flight) {
        if (transfer->route == ROUTE_NONE || transfer->route == ROUTE_SHARED)
            continue;
        const LaunchArg *arg = transfer->arg;
        Happening moved = {.kind = arg->kind == LAUNCH_BLOCK ? HAPPENING_OBJECTS : HAPPENING_ARRAY,
                           .values = {transfer_bytes(transfer, UP),
                                      flight->result->discarded ? 0 : transfer_bytes(transfer, DOWN),
                                      identity_of(transfer)}};
        char position[sizeof "argument 4294967295"];
        (void)snprintf(position, sizeof position, "argument %u", (unsigned)(transfer - flight->transfers));
        if (moved.values[0] + moved.values[1] > 0)
            journal_write(journal_author(), moved, arg->name ? arg->name : position);
    }
}

void launch_notes_write_copy(const Transfer *transfer, Direction direction, size_t bytes, uint64_t start_ns)
{
    Happening copy = {
        .kind = HAPPENING_HOST_COPY, .start_ns = start_ns, .end_ns = os_nanoseconds(), .values = {bytes}};
    char text[SUBJECT_BYTES];
    (void)snprintf(text, sizeof text, "copy %s %s", direction == UP ? "from" : "to",
                   transfer->arg->name ? transfer->arg->name : "an array"); /* a long name may be cut */
    if (bytes > 0)
        journal_write(journal_author(), copy, text);
}
