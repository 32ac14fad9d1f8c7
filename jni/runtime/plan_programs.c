#include "runtime/plan_programs.h"

#include "base/proof.h"

#include <stdlib.h>
#include <string.h>

enum {
    PROGRAMS_FOR_EACH_DEVICE = 8, /* and the one that is right for any launch */
    LONG_SOURCE = 160 * 1024,     /* takes seconds to build, so a small launch starts with the general one */
    LEAST_BUILD_NS = 100 * 1000 * 1000 /* the last may have come from a cache, or been left unfinished */
};

struct BuiltProgram {
    BuiltProgram *next;
    const Device *device;
    const uint8_t *settings;
    Program *program;
    const char *refusal; /* why there will never be a program */
};

static atomic_bool always_rebuilds;

void plan_programs_always_rebuild(void)
{
    atomic_store(&always_rebuilds, true);
}

bool plan_programs_are_patient(PlanPrograms *programs)
{
    return atomic_load(&programs->patience_ns) > 0 && !atomic_load(&always_rebuilds);
}

/* PoCL does most of a build in the program's first launch. */
void plan_programs_note_launch(PlanPrograms *programs, bool was_makeshift, uint64_t kernel_ns)
{
    if (kernel_ns > 0 && atomic_load(&programs->has_unused_program) &&
        atomic_exchange(&programs->has_unused_program, false))
        atomic_fetch_add(&programs->patience_ns, (int64_t)kernel_ns);
    else if (was_makeshift)
        atomic_fetch_sub(&programs->patience_ns, (int64_t)kernel_ns);
}

static bool makes_do(PlanPrograms *programs, const ProgramWish *wish, uint32_t count)
{
    if (wish->is_urgent || atomic_load(&always_rebuilds))
        return false;
    return count > 0 ? plan_programs_are_patient(programs) : strlen(programs->plan->source) > LONG_SOURCE;
}

static bool merges(const uint8_t *settings)
{
    return settings[SETTING_MERGED_X] > 1 || settings[SETTING_MERGED_Y] > 1;
}

/* How much of the wish these settings miss; UINT32_MAX if they would be wrong. */
static uint32_t shortfall(const Plan *plan, const uint8_t *settings, const ProgramWish *wish)
{
    const uint8_t *wished = wish->settings;
    bool merges_alike = settings[SETTING_MERGED_X] == wished[SETTING_MERGED_X] &&
                        settings[SETTING_MERGED_Y] == wished[SETTING_MERGED_Y];
    if (settings[SETTING_CAN_FAIL] < wished[SETTING_CAN_FAIL] ||
        settings[SETTING_WHOLE_TILES] > wished[SETTING_WHOLE_TILES] || (merges(settings) && !merges_alike))
        return UINT32_MAX;
    uint32_t missed = (uint32_t)!merges_alike +
                      (settings[SETTING_PLAIN_BARRIERS] != wished[SETTING_PLAIN_BARRIERS]) +
                      (settings[SETTING_CAN_FAIL] != wished[SETTING_CAN_FAIL]) +
                      (settings[SETTING_WHOLE_TILES] != wished[SETTING_WHOLE_TILES]);
    for (uint32_t fact = 1; fact <= plan->outline.fact_count; fact++) {
        if (settings[SETTING_FACTS + fact] > wished[SETTING_FACTS + fact])
            return UINT32_MAX;
        missed += settings[SETTING_FACTS + fact] < wished[SETTING_FACTS + fact] &&
                  wish->verdicts[fact] == VERDICT_PROVED;
    }
    return missed;
}

typedef struct Search {
    const BuiltProgram *best; /* NULL if none is right */
    uint32_t missed;
    uint32_t count; /* on the device */
} Search;

static Search search(PlanPrograms *programs, const ProgramWish *wish)
{
    Search found = {.missed = UINT32_MAX};
    os_lock(&programs->lock);
    for (const BuiltProgram *built = programs->built; built; built = built->next) {
        if (built->device != wish->device)
            continue;
        found.count++;
        uint32_t missed = shortfall(programs->plan, built->settings, wish);
        if (missed < found.missed)
            found = (Search){built, missed, found.count};
    }
    os_unlock(&programs->lock);
    return found;
}

/* With settings NULL, as it stands. The caller frees it. */
static char *source_with(const Plan *plan, const uint8_t *settings)
{
    size_t size = strlen(plan->source) + 1;
    char *source = malloc(size);
    if (!source)
        return NULL;
    memcpy(source, plan->source, size);
    for (uint32_t i = 0; settings && i < plan->setting_count; i++)
        source[plan->setting_offsets[i]] = (char)('0' + settings[i]);
    return source;
}

static bool add(PlanPrograms *programs, const Device *device, const char *source, Program *program,
                const Error *refusal)
{
    const Plan *plan = programs->plan;
    os_lock(&programs->lock);
    uint8_t *settings = ARENA_ARRAY(&programs->arena, uint8_t, plan->setting_count);
    const char *reason = program ? NULL : arena_strdup(&programs->arena, error_message(refusal));
    BuiltProgram *added =
        settings && (program || reason) ? ARENA_ARRAY(&programs->arena, BuiltProgram, 1) : NULL;
    if (added) {
        for (uint32_t i = 0; i < plan->setting_count; i++)
            settings[i] = (uint8_t)(source[plan->setting_offsets[i]] - '0');
        *added = (BuiltProgram){programs->built, device, settings, program, reason};
        programs->built = added;
    }
    os_unlock(&programs->lock);
    return added != NULL;
}

/* Threads that race here each add their own hold on the one program that the runtime builds for them. */
static Status build(PlanPrograms *programs, const Device *device, const uint8_t *settings, Error *err)
{
    const Plan *plan = programs->plan;
    char *source = source_with(plan, settings);
    if (!source)
        return fail(err, STATUS_NO_MEMORY, "out of memory for a program");
    const char *options = NULL;
    Program *program = NULL;
    Status status = program_options(device, &plan->needs, plan->fast_math, &options, err);
    if (status == STATUS_OK)
        status = program_acquire(device, source, plan->kernel_name, options, &program, err);
    if (status == STATUS_OK || status == STATUS_UNSUPPORTED) {
        status = STATUS_OK;
        if (!add(programs, device, source, program, err)) {
            program_release(program);
            status = fail(err, STATUS_NO_MEMORY, "out of memory for a program");
        }
    }
    free(source);
    return status;
}

Status plan_programs_get(PlanPrograms *programs, const ProgramWish *wish, ProgramChoice *choice,
                         uint64_t *build_ns, Error *err)
{
    for (;;) {
        Search found = search(programs, wish);
        bool has_room = found.count < PROGRAMS_FOR_EACH_DEVICE;
        bool waits = makes_do(programs, wish, found.count);
        if (found.best && (found.missed == 0 || waits || !has_room)) {
            *choice =
                (ProgramChoice){found.best->program, found.best->settings, found.missed > 0 && has_room};
            return choice->program ? STATUS_OK : fail(err, STATUS_UNSUPPORTED, "%s", found.best->refusal);
        }
        uint64_t start = os_nanoseconds();
        TRY(build(programs, wish->device, has_room && !waits ? wish->settings : NULL, err));
        uint64_t spent = os_nanoseconds() - start;
        *build_ns += spent;
        atomic_store(&programs->patience_ns, spent > LEAST_BUILD_NS ? (int64_t)spent : LEAST_BUILD_NS);
        atomic_store(&programs->has_unused_program, true);
    }
}

void plan_programs_free(PlanPrograms *programs)
{
    for (const BuiltProgram *built = programs->built; built; built = built->next)
        program_release(built->program);
    arena_free(&programs->arena);
}
