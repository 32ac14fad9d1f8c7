/* A kernel with footprints, and the plain loop that it must agree with. The mock driver runs it too. */
#ifndef MERAPI_TESTS_RUNTIME_BLEND_H
#define MERAPI_TESTS_RUNTIME_BLEND_H

#include "drivers/mock_blend.h"
#include "support/runtime_fixture.h"

enum {
    BLEND_MARGIN = 1000 /* elements of in and out beyond those that any item touches */
};

/* Set range, rule and the optional members, call blend_prepare, and in the end blend_free. */
typedef struct Blend {
    Reach reach;
    Range range;
    BlendRule rule; /* its width is set from the range */
    bool can_fail;
    Passes *passes;
    Watcher *watcher;
    const FaultJudge *judge;
    Kept *kept_out;

    HostArray in;
    HostArray out;
    HostArray tally;
    HostArray old_out;
    HostArray new_out;
    HostArray new_tally;
    Footprint whole[BLEND_ARG_COUNT];
    LaunchArg args[BLEND_ARG_COUNT];
    LaunchResult result;
} Blend;

Program *blend_program(const Device *device);

void blend_prepare(Blend *blend);
void blend_free(const Blend *blend);

/* Gives the arrays new contents, and works out what that many passes make of them. */
void blend_refill(Blend *blend, int passes);

Status blend_launch(Blend *blend, Program *program, FakeHeap *heap, Error *err);

void blend_expect_done(const Blend *blend);
void blend_expect_untouched(const Blend *blend);

/* Each element of out holds its old value or its new one. Returns how many have changed. */
size_t blend_expect_old_or_new(const Blend *blend);

/* Refills, launches, and expects the loop's results. */
void blend_check(Blend *blend, Program *program, FakeHeap *heap);

#endif
