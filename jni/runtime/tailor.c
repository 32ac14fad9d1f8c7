#include "runtime/tailor.h"

#include "runtime/merging.h"
#include "runtime/plan_programs.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum {
    REMEMBERED_FITTINGS = 16,
    MANY_ITEMS = 1 << 16 /* enough to be worth a program of their own */
};

typedef struct Remembered {
    const Device *device; /* NULL if unused */
    Range asked;
    Fitting fitting; /* with givens and footprints of its own */
} Remembered;

struct Tailor {
    const Plan *plan;
    PlanPrograms programs;
    _Atomic(Prover *) spare_prover;
    OsMutex lock;
    Arena arena;
    uint32_t newest;
    Remembered remembered[REMEMBERED_FITTINGS];
};

typedef struct Attempt {
    const Device *device;
    const Range *asked; /* NULL when preparing */
    Fitting *fitting;
    Proof proof;
    uint8_t *settings;
    uint64_t *build_ns;
} Attempt;

Tailor *tailor_new(const Plan *plan)
{
    Tailor *tailor = malloc(sizeof *tailor);
    if (tailor)
        *tailor =
            (Tailor){.plan = plan, .programs = {.plan = plan, .lock = OS_MUTEX_INIT}, .lock = OS_MUTEX_INIT};
    return tailor;
}

void tailor_free(Tailor *tailor)
{
    if (!tailor)
        return;
    plan_programs_free(&tailor->programs);
    prover_free(atomic_load(&tailor->spare_prover));
    arena_free(&tailor->arena);
    free(tailor);
}

static bool take_prover(Fitting *fitting)
{
    Tailor *tailor = fitting->tailor;
    if (!fitting->prover)
        fitting->prover = atomic_exchange(&tailor->spare_prover, NULL);
    if (!fitting->prover)
        fitting->prover = prover_new(&tailor->plan->outline, tailor->plan->arg_count);
    return fitting->prover != NULL;
}

void fitting_close(Fitting *fitting, uint64_t kernel_ns)
{
    if (fitting->tailor)
        plan_programs_note_launch(&fitting->tailor->programs, fitting->is_makeshift, kernel_ns);
    if (fitting->prover)
        prover_free(atomic_exchange(&fitting->tailor->spare_prover, fitting->prover));
    fitting->prover = NULL;
}

static void reach_of_box(Reach *reach, const Box *box, Footprint *footprints)
{
    Fitting *fitting = (Fitting *)reach;
    bool proves = take_prover(fitting);
    if (proves)
        prove(fitting->prover, fitting->givens, box, &(Proof){.footprints = footprints});
    for (uint32_t i = 0; i < fitting->tailor->plan->arg_count; i++) {
        const Footprint *whole = &reach->whole[i];
        Footprint part = proves ? footprints[i] : (Footprint){.read = whole->read, .written = whole->written};
        part.read = span_overlap(part.read, whole->read);
        part.written = span_overlap(part.written, whole->written);
        part.overwritten = fitting->cannot_fail ? span_overlap(part.overwritten, part.written) : (Span){0};
        footprints[i] = part;
    }
}

static void give_sizes(const Outline *outline, const Range *range, int64_t *givens)
{
    for (uint32_t i = 0; i < outline->given_count; i++) {
        const Given *given = &outline->givens[i];
        if (given->kind == GIVEN_GLOBAL_SIZE)
            givens[i] = given->index < range->dimensions ? range->size[given->index] : 1;
        else if (given->kind == GIVEN_GROUP_SIZE)
            givens[i] = range->group[given->index];
    }
}

static void prove_for(Attempt *attempt, const int32_t end[3])
{
    Box box = {.end = {end[0], end[1], end[2]}};
    prove(attempt->fitting->prover, attempt->fitting->givens, &box, &attempt->proof);
}

static uint64_t gains_of(const Attempt *attempt)
{
    uint64_t gains = !attempt->proof.parts_merged_items;
    for (uint32_t i = 0; i < attempt->fitting->tailor->plan->arg_count; i++)
        gains +=
            attempt->proof.footprints[i].overwritten.end - attempt->proof.footprints[i].overwritten.start;
    return gains;
}

/* Users round a range up and guard it. Without the idle items the guard always holds, which may show that an
 * array is overwritten or that items can be merged. */
static void prove_without_idle_items(Attempt *attempt)
{
    int32_t *size = attempt->fitting->range.size;
    prove_for(attempt, size);
    int32_t active[3];
    memcpy(active, attempt->proof.active_end, sizeof active);
    if (active[0] == 0 || memcmp(active, size, sizeof active) == 0)
        return;
    uint64_t gains = gains_of(attempt);
    prove_for(attempt, active);
    if (gains_of(attempt) > gains)
        memcpy(size, active, sizeof active);
    else
        prove_for(attempt, size);
}

static bool has_whole_tiles(const Range *range)
{
    for (uint32_t d = 0; d < 3; d++)
        if (range->size[d] % range_tile(range, d) != 0)
            return false;
    return true;
}

static bool has_many_items(const Range *range)
{
    return range_item_count(range) >= MANY_ITEMS;
}

static void choose_settings(const Plan *plan, Attempt *attempt)
{
    Range *range = &attempt->fitting->range;
    const Proof *proof = &attempt->proof;
    if (attempt->asked && !proof->can_fail && !proof->parts_merged_items)
        merging_choose(&plan->merging, attempt->device, range);
    bool merges = range->merged[0] > 1 || range->merged[1] > 1;
    /* A way out for some items keeps a CPU's driver from using vectors. */
    bool test_is_costly =
        merges || (attempt->device->type == DEVICE_CPU && !plan->uses_groups && has_many_items(range));
    uint8_t *settings = attempt->settings;
    /* A CPU's driver cuts a kernel up at its barriers, and is not trusted with the jumps of failed items. */
    settings[SETTING_PLAIN_BARRIERS] =
        plan->has_plain_barriers && (!proof->can_fail || attempt->device->type != DEVICE_CPU);
    settings[SETTING_CAN_FAIL] = proof->can_fail || !settings[SETTING_PLAIN_BARRIERS];
    settings[SETTING_WHOLE_TILES] = test_is_costly && has_whole_tiles(range);
    settings[SETTING_MERGED_X] = (uint8_t)range->merged[0];
    settings[SETTING_MERGED_Y] = (uint8_t)range->merged[1];
    for (uint32_t fact = 1; fact <= plan->outline.fact_count; fact++)
        settings[SETTING_FACTS + fact] = proof->verdicts[fact] != VERDICT_OPEN;
}

static uint32_t count_kept_checks(const Outline *outline, const uint8_t *settings)
{
    uint32_t kept = 0;
    for (const Step *step = outline->steps; step < outline->steps + outline->step_count; step++)
        kept += step->kind == STEP_CHECK && !settings[SETTING_FACTS + step->fact];
    return kept;
}

static bool is_empty(const Range *range)
{
    return range->size[0] == 0 || range->size[1] == 0 || range->size[2] == 0;
}

static Grouping grouping_of(const Plan *plan)
{
    if (plan->uses_groups)
        return GROUPING_SEEN;
    return plan->outline.loop_count > 1 ? GROUPING_FREE : GROUPING_FREE_AND_BRIEF;
}

/* With no items to go by, the first group stands for all. */
static Status fit_with_limit(Attempt *attempt, size_t group_limit, Error *err)
{
    Fitting *fitting = attempt->fitting;
    const Plan *plan = fitting->tailor->plan;
    Range *range = &fitting->range;
    *range = attempt->asked ? *attempt->asked : (Range){.dimensions = 1, .size = {1}};
    TRY(range_shape_group(range, attempt->device, group_limit, grouping_of(plan), plan->private_bytes, err));
    range->merged[0] = range->merged[1] = range->merged[2] = 1;
    give_sizes(&plan->outline, range, fitting->givens);
    if (attempt->asked && !is_empty(range))
        prove_without_idle_items(attempt);
    else
        prove_for(attempt, plan->uses_groups ? range->group : (const int32_t[]){1, 1, 1});
    choose_settings(plan, attempt);

    ProgramWish wish = {attempt->device, attempt->settings, attempt->proof.verdicts, has_many_items(range)};
    ProgramChoice choice;
    TRY(plan_programs_get(&fitting->tailor->programs, &wish, &choice, attempt->build_ns, err));
    fitting->program = choice.program;
    fitting->is_makeshift = choice.is_makeshift;
    fitting->cannot_fail = !attempt->proof.can_fail;
    fitting->checks_kept = count_kept_checks(&plan->outline, choice.settings);
    range->merged[0] = choice.settings[SETTING_MERGED_X];
    range->merged[1] = choice.settings[SETTING_MERGED_Y];
    return STATUS_OK;
}

/* The group decides what is proved and so the program, whose limit may in turn rule the group out. */
static Status fit_until_the_group_runs(Attempt *attempt, Error *err)
{
    Fitting *fitting = attempt->fitting;
    const Plan *plan = fitting->tailor->plan;
    const int32_t *group = fitting->range.group;
    bool is_chosen_here = !attempt->asked || attempt->asked->group[0] == 0;
    size_t limit = attempt->device->max_group_items;
    do {
        TRY(fit_with_limit(attempt, limit, err));
        limit = range_group_limit(fitting->program, plan->private_bytes);
    } while (is_chosen_here && (size_t)group[0] * (size_t)group[1] * (size_t)group[2] > limit);
    return range_choose_group(&fitting->range, fitting->program, plan->uses_groups, plan->private_bytes, err);
}

static Status fit_afresh(Attempt *attempt, Error *err)
{
    const Plan *plan = attempt->fitting->tailor->plan;
    uint8_t *room = malloc(2 * (size_t)plan->setting_count);
    attempt->settings = room;
    attempt->proof.verdicts = room ? room + plan->setting_count : NULL;
    Status status = room && take_prover(attempt->fitting)
                        ? fit_until_the_group_runs(attempt, err)
                        : fail(err, STATUS_NO_MEMORY, "out of memory proving a kernel's bounds");
    free(room);
    return status;
}

static void copy_results(const Plan *plan, Fitting *to, const Fitting *from)
{
    memcpy(to->givens, from->givens, plan->outline.given_count * sizeof(int64_t));
    memcpy(to->footprints, from->footprints, plan->arg_count * sizeof(Footprint));
    to->program = from->program;
    to->range = from->range;
    to->cannot_fail = from->cannot_fail;
    to->is_makeshift = from->is_makeshift;
    to->checks_kept = from->checks_kept;
}

static bool has_same_givens(const Outline *outline, const int64_t *a, const int64_t *b)
{
    for (uint32_t i = 0; i < outline->given_count; i++)
        if (a[i] != b[i] && outline->givens[i].kind > GIVEN_GROUP_SIZE)
            return false;
    return true;
}

static bool recall(Tailor *tailor, const Device *device, const Range *asked, Fitting *fitting)
{
    bool found = false;
    os_lock(&tailor->lock);
    for (uint32_t age = 0; !found && age < REMEMBERED_FITTINGS; age++) {
        const Remembered *known = &tailor->remembered[(tailor->newest - age) % REMEMBERED_FITTINGS];
        found = known->device == device && memcmp(&known->asked, asked, sizeof *asked) == 0 &&
                has_same_givens(&tailor->plan->outline, fitting->givens, known->fitting.givens) &&
                (!known->fitting.is_makeshift || plan_programs_are_patient(&tailor->programs));
        if (found)
            copy_results(tailor->plan, fitting, &known->fitting);
    }
    os_unlock(&tailor->lock);
    return found;
}

/* Without the memory for it, the next launch merely works it out again. */
static void remember(Tailor *tailor, const Device *device, const Range *asked, const Fitting *fitting)
{
    os_lock(&tailor->lock);
    Remembered *oldest = &tailor->remembered[++tailor->newest % REMEMBERED_FITTINGS];
    Fitting *kept = &oldest->fitting;
    if (!kept->givens)
        kept->givens = ARENA_ARRAY(&tailor->arena, int64_t, tailor->plan->outline.given_count);
    if (!kept->footprints)
        kept->footprints = ARENA_ARRAY(&tailor->arena, Footprint, tailor->plan->arg_count);
    if (kept->givens && kept->footprints) {
        oldest->device = device;
        oldest->asked = *asked;
        copy_results(tailor->plan, kept, fitting);
    }
    os_unlock(&tailor->lock);
}

Status tailor_fit(Tailor *tailor, const Device *device, const Range *range, Fitting *fitting,
                  uint64_t *build_ns, Error *err)
{
    fitting->reach = (Reach){fitting->footprints, reach_of_box};
    fitting->tailor = tailor;
    fitting->prover = NULL;
    fitting->is_makeshift = false;
    if (range && recall(tailor, device, range, fitting))
        return STATUS_OK;
    Attempt attempt = {.device = device,
                       .asked = range,
                       .fitting = fitting,
                       .proof.footprints = fitting->footprints,
                       .build_ns = build_ns};
    TRY(fit_afresh(&attempt, err));
    if (range)
        remember(tailor, device, range, fitting);
    return STATUS_OK;
}
