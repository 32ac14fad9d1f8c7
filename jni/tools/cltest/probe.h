/* The two things that cltest does with drivers, each in a child process. */
#ifndef MERAPI_TOOLS_CLTEST_PROBE_H
#define MERAPI_TOOLS_CLTEST_PROBE_H

#include "tools/cltest/child.h"
#include "tools/cltest/speed.h"

typedef struct Listing {
    const Discovery *found; /* a copy whose devices have no state; NULL if the process did not get that far */
    bool overdue;
    const char *failure; /* why found is NULL */
} Listing;

MUST_CHECK Status probe_list(const DiscoveryOptions *options, Words *words, Listing *listing, Error *err);

typedef struct Checkup {
    const char *failure; /* NULL if the test kernel passed and the speed was measured */
    Speed speed;
} Checkup;

/* The device is from a listing with the same options. */
MUST_CHECK Status probe_check(const DiscoveryOptions *options, const Device *device, Words *words,
                              Checkup *checkup, Error *err);

#endif
