/* Members take parts from what is left, the lead from the front and the others from the back. Each cut is
 * checked, so no part's writes meet another's reads or writes, and they may run in any order. A member that
 * fails undoes its part and leaves it to the others. */
#include "runtime/team/split.h"

#include "runtime/team/member.h"
#include "runtime/team/portion.h"
#include "runtime/team/undo.h"

#include <math.h>
#include <stdlib.h>

enum {
    FILLING_GROUPS_PER_UNIT = 4,
    MOST_UNDO_BYTES = 64 * 1024 * 1024, /* for each member, unless one grain needs more */
    WATCH_NS = 25 * 1000 * 1000
};

/* Of one that has failed: enough to count as measured, and too little to be asked again soon. */
static const double FAILED_SPEED = 1e-30;

typedef struct Split Split;

typedef struct Seat {
    Watcher watcher;
    Split *split;
    size_t index;
    Member member;
    Undo undo;
    uint64_t kernel_ns;
    /* The rest is under the mutex. */
    Part part;
    Part abandoned; /* empty unless it has failed */
    bool has_begun;
    uint64_t items_of_part; /* that are done */
    double timed_grains;
    double timed_ns;
} Seat;

struct Split {
    const SplitOrder *order;
    const TeamLaunch *job;
    SharedArgs shared;
    uint64_t items;
    int32_t longest_part;
    OsMutex mutex; /* for all below; never taken while an array is pinned */
    OsCondition changed;
    LaunchResult *result;
    TeamResult *shares;
    Part rest;
    Part spare;
    size_t running; /* parts */
    size_t threads;
    bool is_halted; /* no more parts begin */
    Error fatal;
    Runner runners[MAX_MEMBERS];
    Seat seats[];
};

int32_t split_filling(const Device *device, const Range *range, Grains grains)
{
    double groups = (double)grains.length / range->group[grains.dimension];
    for (uint32_t d = 0; d < 3; d++)
        groups *= d == grains.dimension ? 1 : ceil((double)range->size[d] / range->group[d]);
    double filling = ceil((double)device->compute_units * FILLING_GROUPS_PER_UNIT / groups);
    return (int32_t)fmin(fmax(filling, 1), grains.count);
}

static int32_t grains_in(const Part *part)
{
    return part->end - part->first;
}

static int32_t grains_left(const Split *split)
{
    int32_t left = grains_in(&split->rest);
    for (size_t i = 0; i < split->job->team->count; i++)
        left += grains_in(&split->seats[i].abandoned);
    return left;
}

static bool has_anyone(const Split *split, bool only_those_yet_to_begin)
{
    for (size_t i = 0; i < split->job->team->count; i++)
        if (split->runners[i].is_present && !(only_those_yet_to_begin && split->seats[i].has_begun))
            return true;
    return false;
}

static bool is_over(const Split *split)
{
    return split->running == 0 && (split->is_halted || grains_left(split) == 0 || !has_anyone(split, false));
}

static void halt_for(Split *split, const Error *cause)
{
    split->is_halted = true;
    if (split->fatal.status == STATUS_OK)
        fail(&split->fatal, cause->status, "%s", error_message(cause));
}

/* On the launching thread, which lets go of the mutex meanwhile. */
static void tell_watcher(Split *split)
{
    Watcher *watcher = split->job->launch->watcher;
    uint64_t done = 0;
    for (size_t i = 0; i < split->job->team->count; i++)
        done += split->shares->items[i] + split->seats[i].items_of_part;
    if (!watcher || split->is_halted || done == split->items)
        return;
    bool goes_on = true;
    Error err = {0};
    os_unlock(&split->mutex);
    Status status = watcher->progressed(watcher, done, split->items, &goes_on, &err);
    os_lock(&split->mutex);
    if (status != STATUS_OK)
        halt_for(split, &err);
    error_clear(&err);
    split->result->stopped |= !goes_on;
    split->is_halted |= !goes_on;
    if (split->is_halted)
        os_wake_all(&split->changed);
}

static Status part_progressed(Watcher *watcher, uint64_t items_done, uint64_t items, bool *goes_on,
                              Error *err)
{
    (void)items;
    (void)err;
    Seat *seat = (Seat *)watcher;
    Split *split = seat->split;
    os_lock(&split->mutex);
    seat->items_of_part = items_done;
    if (seat->index == 0)
        tell_watcher(split);
    *goes_on = !split->is_halted;
    os_unlock(&split->mutex);
    return STATUS_OK;
}

static int32_t portion_of(const Seat *seat)
{
    const Split *split = seat->split;
    const Team *team = split->job->team;
    Field field = {split->runners, team->count, split->order->grains.count, grains_left(split),
                   os_nanoseconds()};
    if (split->is_halted || !split->runners[seat->index].is_present || field.left == 0)
        return 0;
    if (team->always_splits && has_anyone(split, true))
        return seat->has_begun ? 0 : (field.all - 1) / (int32_t)(2 * team->count) + 1;
    return portion_for(&field, seat->index);
}

/* Where a cut would part items that touch the same elements, the member takes both sides. */
static void take(Seat *seat, int32_t grains)
{
    Split *split = seat->split;
    const Launch *launch = &seat->member.launch;
    Part *source = &split->rest;
    for (size_t i = 0; i < split->job->team->count; i++)
        source = grains_in(&split->seats[i].abandoned) > 0 ? &split->seats[i].abandoned : source;
    grains = grains < split->longest_part ? grains : split->longest_part;
    bool from_front = seat->index == 0;
    if (grains < grains_in(source) &&
        !part_cut(launch, split->order->grains, source,
                  from_front ? source->first + grains : source->end - grains,
                  from_front ? &seat->part : &split->spare, from_front ? &split->spare : &seat->part)) {
        part_copy(launch, source, &split->spare);
    } else {
        part_copy(launch, &seat->part, source);
        source->first = source->end;
    }
    Runner *runner = &split->runners[seat->index];
    if (runner->speed > 0)
        runner->free_at_ns = os_nanoseconds() + (uint64_t)fmin(grains_in(&seat->part) / runner->speed, 1e15);
    seat->has_begun = true;
    split->running++;
    os_wake_all(&split->changed);
}

/* A member's first part ever may include the driver's last step of compiling, so it is not timed. */
static void note_speed(Seat *seat, uint64_t ns)
{
    Account *account = seat->split->order->account;
    Runner *runner = &seat->split->runners[seat->index];
    if (members_include(account->warm, seat->index)) {
        seat->timed_grains += grains_in(&seat->part);
        seat->timed_ns += (double)ns + 1;
        runner->speed = seat->timed_grains / seat->timed_ns;
    }
    runner->last_ns = ns;
    runner->last_grains = grains_in(&seat->part);
    runner->free_at_ns = 0;
    account->warm |= (MemberSet)1 << seat->index;
}

static void note_success(Seat *seat, const LaunchResult *ended)
{
    Split *split = seat->split;
    LaunchResult *result = split->result;
    Box box = part_box(&seat->part, &seat->member.launch.range, split->order->grains);
    if (result->slices == 0)
        result->upload_ns = ended->upload_ns;
    result->download_ns = ended->download_ns;
    result->slices += ended->slices;
    result->host_changed |= ended->host_changed;
    if (result->fault.site == 0)
        result->fault = ended->fault;
    split->is_halted |= ended->fault.site != 0;
    split->shares->items[seat->index] += ended->stopped ? seat->items_of_part : box_items(&box);
    seat->kernel_ns += ended->kernel_ns;
}

/* Called with the mutex, which it lets go of meanwhile. */
static void run_part(Seat *seat)
{
    Split *split = seat->split;
    const Launch *launch = &seat->member.launch;
    Error *err = &split->shares->failures[seat->index];
    os_unlock(&split->mutex);
    uint64_t began = os_nanoseconds();
    LaunchResult ended = {0};
    Status status = undo_save(&seat->undo, launch, seat->part.footprints, err);
    if (status == STATUS_OK)
        status = part_run(launch, split->order->grains, &seat->part, launch->watcher ? &seat->watcher : NULL,
                          &ended, err);
    bool is_lost = status != STATUS_OK && ended.host_changed &&
                   !undo_restore(&seat->undo, launch, seat->part.footprints);
    uint64_t ns = os_nanoseconds() - began;
    os_lock(&split->mutex);
    split->result->bytes_up += ended.bytes_up;
    split->result->bytes_down += ended.bytes_down;
    if (status == STATUS_OK) {
        error_clear(err);
        note_success(seat, &ended);
        note_speed(seat, ns);
    } else {
        split->runners[seat->index].is_present = false;
        seat->abandoned = seat->part;
        split->result->host_changed |= is_lost;
        if (is_lost)
            halt_for(split, err);
    }
    seat->items_of_part = 0;
    split->running--;
    os_wake_all(&split->changed);
}

/* A member with nothing to do stays, in case another fails. */
static void serve(Seat *seat)
{
    Split *split = seat->split;
    Status status = member_open(&seat->member, split->job, seat->index, &split->shared,
                                &split->shares->failures[seat->index]);
    os_lock(&split->mutex);
    split->runners[seat->index].is_present = status == STATUS_OK;
    os_wake_all(&split->changed);
    while (!is_over(split)) {
        int32_t grains = portion_of(seat);
        if (grains > 0) {
            take(seat, grains);
            run_part(seat);
        } else {
            os_wait_at_most(&split->changed, &split->mutex, WATCH_NS);
        }
        if (seat->index == 0)
            tell_watcher(split);
    }
    os_unlock(&split->mutex);
    member_close(&seat->member, split->job, seat->kernel_ns);
    free(seat->undo.memory);
}

static void serve_on_own_thread(void *argument)
{
    Seat *seat = argument;
    Split *split = seat->split;
    serve(seat);
    os_lock(&split->mutex);
    split->threads--;
    os_wake_all(&split->changed);
    os_unlock(&split->mutex);
}

static void serve_with_all(Split *split)
{
    os_lock(&split->mutex);
    for (size_t i = 1; i < split->job->team->count; i++) {
        if (!split->runners[i].is_present)
            continue;
        split->runners[i].is_present =
            os_start_thread(serve_on_own_thread, &split->seats[i], &split->shares->failures[i]) == STATUS_OK;
        split->threads += split->runners[i].is_present;
    }
    os_unlock(&split->mutex);
    serve(&split->seats[0]);
    os_lock(&split->mutex);
    while (split->threads > 0)
        os_wait(&split->changed, &split->mutex);
    os_unlock(&split->mutex);
}

static double items_per_grain(const Split *split)
{
    return (double)split->items / split->order->grains.count;
}

/* room holds the footprints of a part for each member, and two more. */
static void seat_all(Split *split, Footprint *room)
{
    const SplitOrder *order = split->order;
    const Launch *launch = split->job->launch;
    const Team *team = split->job->team;
    split->spare.footprints = room;
    split->rest = (Part){0, order->grains.count, room + launch->arg_count};
    for (size_t i = 0; i < launch->arg_count; i++)
        split->rest.footprints[i] = launch->reach->whole[i];
    Box box = part_box(&split->rest, &launch->range, order->grains);
    split->items = box_items(&box);
    double undone = (double)undo_bytes(launch, launch->reach->whole);
    split->longest_part = (int32_t)ceil(order->grains.count / fmax(undone / MOST_UNDO_BYTES, 1));
    for (size_t i = 0; i < team->count; i++) {
        split->seats[i] = (Seat){.watcher = {part_progressed},
                                 .split = split,
                                 .index = i,
                                 .part.footprints = room + (i + 2) * launch->arg_count};
        split->runners[i] =
            (Runner){.is_present = members_include(order->members, i),
                     .is_peer = members_include(order->peers, i),
                     .speed = order->account->speeds[i] / items_per_grain(split),
                     .filling = split_filling(team->members[i], &launch->range, order->grains)};
        if (order->account->speeds[i] <= FAILED_SPEED)
            split->runners[i].speed = 0;
    }
}

static Status conclude(const Split *split, Error *err)
{
    const Error *failure = &split->fatal;
    for (size_t i = 0; i < split->job->team->count; i++) {
        if (!members_include(split->order->members, i))
            continue;
        const Runner *runner = &split->runners[i];
        split->order->account->speeds[i] =
            runner->is_present ? runner->speed * items_per_grain(split) : FAILED_SPEED;
        if (split->seats[i].member.build_ns > split->shares->build_ns)
            split->shares->build_ns = split->seats[i].member.build_ns;
        if (failure->status == STATUS_OK && !split->is_halted && grains_left(split) > 0)
            failure = &split->shares->failures[i];
    }
    return failure->status == STATUS_OK ? STATUS_OK
                                        : fail(err, failure->status, "%s", error_message(failure));
}

Status split_run(const SplitOrder *order, LaunchResult *result, TeamResult *shares, Error *err)
{
    const TeamLaunch *job = order->job;
    uint64_t began = os_nanoseconds();
    size_t count = job->team->count;
    Split *split = malloc(sizeof(Split) + count * sizeof(Seat) +
                          (count + 2) * job->launch->arg_count * sizeof(Footprint));
    if (!split)
        return fail(err, STATUS_NO_MEMORY, "out of memory splitting a launch");
    *split = (Split){.order = order,
                     .job = job,
                     .shared.pinning = OS_MUTEX_INIT,
                     .mutex = OS_MUTEX_INIT,
                     .changed = OS_CONDITION_INIT,
                     .result = result,
                     .shares = shares};
    Status status = shared_args_open(&split->shared, job, err);
    if (status == STATUS_OK) {
        seat_all(split, (Footprint *)(split->seats + count));
        serve_with_all(split);
        status = conclude(split, err);
    }
    shared_args_close(&split->shared, job);
    error_clear(&split->fatal);
    free(split);
    uint64_t ns = os_nanoseconds() - began;
    uint64_t ends_ns = result->upload_ns + result->download_ns;
    result->kernel_ns = ns > ends_ns ? ns - ends_ns : 0;
    return status;
}
