/* The macros at the head of a source, set so that it is right for any launch. */
#include "compiler/emit/emit.h"

void put_settings(Emitter *e)
{
    static const char *const named[] = {[SETTING_PLAIN_BARRIERS] = "PLAIN_BARRIERS 0",
                                        [SETTING_CAN_FAIL] = "CAN_FAIL 1",
                                        [SETTING_WHOLE_TILES] = "WHOLE_TILES 0",
                                        [SETTING_MERGED_X] = "MERGED_X 1",
                                        [SETTING_MERGED_Y] = "MERGED_Y 1"};
    uint32_t count = (uint32_t)COUNT_OF(named) + e->plan->outline.fact_count;
    uint32_t *offsets = PLAN_ARRAY(e->c, uint32_t, count);
    put(e, "/* A launch sets these to suit what it has proved of its arguments. */\n");
    for (uint32_t i = 0; i < count; i++) {
        if (i < COUNT_OF(named))
            put(e, "#define %s", named[i]);
        else
            put(e, "#define PROVED_%u 0", i - SETTING_FACTS);
        offsets[i] = (uint32_t)e->c->source.length - 1;
        put(e, "\n");
    }
    e->plan->setting_count = count;
    e->plan->setting_offsets = offsets;
}
