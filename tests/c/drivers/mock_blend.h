/* What item i of the kernel "blend" does, for the mock driver and for the tests' own loop. */
#ifndef MERAPI_TESTS_MOCK_BLEND_H
#define MERAPI_TESTS_MOCK_BLEND_H

#include <stdint.h>

/* Each array is followed by its shift, in bytes; blend_item takes those in elements. */
enum {
    BLEND_IN = 0,
    BLEND_OUT = 2,
    BLEND_TALLY = 4,
    BLEND_WIDTH = 6,
    BLEND_HALO,
    BLEND_FIRST,
    BLEND_MODE,
    BLEND_TALLY_COUNT,
    BLEND_SLICE,
    BLEND_FAULT,
    BLEND_ARG_COUNT
};

typedef enum BlendMode {
    BLEND_OVERWRITES,
    BLEND_ACCUMULATES,
    BLEND_SKIPS_SOME
} BlendMode;

typedef struct BlendRule {
    int32_t width;
    int32_t halo;
    int32_t first; /* item 0's index in both arrays */
    int32_t mode;
    int32_t tally_count; /* all items count into that many elements */
} BlendRule;

/* An input of UINT32_MAX is a fault, and the item then writes nothing. */
static inline void blend_item(const BlendRule *rule, int32_t i, const uint32_t *in, int64_t in_shift,
                              uint32_t *out, int64_t out_shift, uint32_t *tally, int64_t tally_shift,
                              uint32_t *fault)
{
    int32_t at = rule->first + i;
    uint32_t value = in[in_shift + at];
    if (value == UINT32_MAX) {
        *fault = 1;
        return;
    }
    if (rule->tally_count > 0)
        tally[tally_shift + i % rule->tally_count]++;
    value += 7 * in[in_shift + at + rule->halo];
    if (rule->mode == BLEND_ACCUMULATES)
        value += 3 * out[out_shift + at];
    if (rule->mode != BLEND_SKIPS_SOME || i % 3 != 0)
        out[out_shift + at] = value;
}

#endif
