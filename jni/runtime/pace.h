/* How long a kernel's recent launches took. Those with the same range, scalars and lengths are expected to
 * take the same time. */
#ifndef MERAPI_RUNTIME_PACE_H
#define MERAPI_RUNTIME_PACE_H

#include "runtime/launch.h"

enum {
    REMEMBERED_PACES = 4
};

typedef enum PaceCertainty {
    PACE_UNKNOWN,
    PACE_GUESSED, /* from the last launch, which was different */
    PACE_MEASURED
} PaceCertainty;

typedef struct Pace {
    PaceCertainty certainty;
    uint64_t pass_ns;
} Pace;

/* Starts zeroed. */
typedef struct Paces {
    uint64_t signatures[REMEMBERED_PACES];
    uint64_t pass_ns[REMEMBERED_PACES];
    size_t next;
    double last_ns_per_item;
    uint64_t recalled_signature;
} Paces;

Pace pace_recall(Paces *paces, const Launch *launch);

/* Of the launch that was recalled last. */
void pace_record(Paces *paces, const Launch *launch, uint64_t pass_ns);

#endif
