/* How many grains a member takes next, so that all end together. */
#ifndef MERAPI_RUNTIME_TEAM_PORTION_H
#define MERAPI_RUNTIME_TEAM_PORTION_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct Runner {
    bool is_present; /* it takes part, and has not failed */
    bool is_peer;
    double speed;        /* grains a nanosecond; 0 if unknown */
    int32_t filling;     /* fewer grains leave the device partly idle, and so take no less time */
    int32_t last_grains; /* of its last part in this launch, or 0 */
    uint64_t last_ns;    /* that its last part took */
    uint64_t free_at_ns; /* when its present part should end */
} Runner;

typedef struct Field {
    const Runner *runners;
    size_t count;
    int32_t all; /* grains */
    int32_t left;
    uint64_t now_ns;
} Field;

/* At most left. It is 0 if the others will end sooner without this one, but never for the first present. */
int32_t portion_for(const Field *field, size_t runner);

#endif
