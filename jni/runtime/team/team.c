/* Decides whether a launch may be split, and runs it on the lead if it may not or that does not pay. */
#include "runtime/team/team.h"

#include "base/os.h"
#include "runtime/hash.h"
#include "runtime/streaming.h"
#include "runtime/team/split.h"
#include "runtime/team/undo.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    /* How many times the lead's time one grain may take another member. A grain fills few of a CPU's cores.
     */
    CPU_SLOWDOWN = 8192,
    OTHER_SLOWDOWN = 128,
    /* A copy at 4 bytes a nanosecond then costs 3% of the launch. */
    NEGLIGIBLE_COPY_NS_PER_BYTE = 8,
    FIRST_LAUNCH_NS = 150 * 1000 * 1000 /* with its build */
};

/* Why the launch belongs to one device whatever its items touch, or NULL. */
static const char *bond_of(const TeamLaunch *job)
{
    const Launch *launch = job->launch;
    if (launch->passes)
        return "each pass needs all the results of the one before";
    for (const LaunchArg *arg = launch->args; arg < launch->args + launch->arg_count; arg++) {
        if (arg->kind == LAUNCH_BLOCK && (arg->download_bytes > 0 || arg->tail))
            return "the kernel writes fields, objects or the rows of a nested array";
        if (arg->kept)
            return "the kernel uses data that is kept on the first member";
    }
    return NULL;
}

static bool computes_alike(const Device *a, const Device *b)
{
    return strcmp(a->name, b->name) == 0 && strcmp(a->version, b->version) == 0 &&
           strcmp(a->driver_version, b->driver_version) == 0;
}

static double bytes_touched(const Launch *launch)
{
    double bytes = 0;
    for (size_t i = 0; i < launch->arg_count; i++) {
        const Footprint *whole = &launch->reach->whole[i];
        double elements =
            (double)(whole->read.end - whole->read.start) + whole->written.end - whole->written.start;
        bytes += elements * launch->args[i].element_bytes + (double)launch->args[i].upload_bytes;
    }
    return bytes;
}

/* Along the dimension that is tried first. */
static int32_t grain_count(const TeamLaunch *job)
{
    int32_t count = 1;
    for (uint32_t d = job->launch->range.dimensions; count == 1 && d-- > 0;)
        count = grains_along(&job->launch->range, &job->plan->merging, d).count;
    return count;
}

static Prospect prospect_of(const TeamLaunch *job)
{
    const Device *lead = job->team->members[0];
    Prospect prospect = {.able = ONLY_THE_LEAD,
                         .peers = ONLY_THE_LEAD,
                         .items = range_item_count(&job->launch->range),
                         .bytes = bytes_touched(job->launch)};
    for (size_t i = 1; i < job->team->count; i++) {
        const Device *other = job->team->members[i];
        bool is_peer = other->type == lead->type && other->shares_host_memory == lead->shares_host_memory &&
                       other->is_remote == lead->is_remote;
        prospect.able |= (MemberSet)(!job->plan->approximates || computes_alike(lead, other)) << i;
        prospect.peers |= (MemberSet)is_peer << i;
        double slowdown =
            other->type == DEVICE_CPU && lead->type != DEVICE_CPU ? CPU_SLOWDOWN : OTHER_SLOWDOWN;
        prospect.probe = fmax(prospect.probe, is_peer ? 0 : slowdown / grain_count(job));
    }
    return prospect;
}

static uint64_t key_of(const TeamLaunch *job)
{
    int magnitude = ilogb(range_item_count(&job->launch->range));
    uint64_t hash = hash_more(HASH_START, &magnitude, sizeof magnitude);
    for (size_t i = 0; i < job->team->count; i++)
        hash = hash_more(hash, &job->team->members[i]->index, sizeof(size_t));
    return hash | 1;
}

/* Finds a dimension in which the halves of the range leave each other's elements alone. Without one, grains
 * has a count of 0, and contested names an array if that is the cause. */
static Status find_grains(const TeamLaunch *job, Grains *grains, const char **contested, Error *err)
{
    const Launch *launch = job->launch;
    Footprint *room = malloc(3 * launch->arg_count * sizeof(Footprint));
    if (!room)
        return fail(err, STATUS_NO_MEMORY, "out of memory splitting a launch");
    memcpy(room, launch->reach->whole, launch->arg_count * sizeof(Footprint));
    Part front = {.footprints = room + launch->arg_count};
    Part back = {.footprints = room + 2 * launch->arg_count};
    *contested = NULL;
    for (uint32_t d = launch->range.dimensions; grains->count == 0 && d-- > 0;) {
        Grains tried = grains_along(&launch->range, &job->plan->merging, d);
        if (tried.count < 2)
            continue;
        const LaunchArg *array =
            part_cut(launch, tried, &(Part){0, tried.count, room}, tried.count / 2, &front, &back);
        *contested = !array ? NULL : array->name ? array->name : "an array";
        if (!array)
            *grains = tried;
    }
    free(room);
    return STATUS_OK;
}

/* If the whole does, so does any part. Otherwise a refusal might come after some parts had changed the host.
 */
static bool fits_the_lead(const Launch *launch, const Device *lead)
{
    Transfer *transfers = malloc(launch->arg_count * sizeof(Transfer));
    if (!transfers)
        return false;
    for (size_t i = 0; i < launch->arg_count; i++)
        transfer_describe(&transfers[i], launch, i);
    Flight flight = {.device = lead,
                     .transfers = transfers,
                     .transfers_end = transfers + launch->arg_count,
                     .launch = launch,
                     .plan.count = 1};
    Error ignored = {0}; /* the lead's own launch says it again */
    bool fits = streaming_plan(&flight, 1, &ignored) == STATUS_OK;
    error_clear(&ignored);
    free(flight.plan.footprints);
    free(transfers);
    return fits;
}

static Lineup lead_alone(const char *reason)
{
    return (Lineup){ONLY_THE_LEAD, reason, false};
}

/* After the first, only a launch that is to be split is examined, which takes as long as a small one runs. */
static Status line_up(SplitOrder *order, Lineup *lineup, Error *err)
{
    const TeamLaunch *job = order->job;
    const Team *team = job->team;
    Account *account = order->account;
    Prospect prospect = prospect_of(job);
    order->peers = prospect.peers;
    if (prospect.able == ONLY_THE_LEAD) {
        *lineup = lead_alone(team->count == 1 ? "no other member is left"
                                              : "the kernel uses @FastMath or functions such as sin, whose "
                                                "last bits differ between unlike devices");
        return STATUS_OK;
    }
    *lineup = team->always_splits ? (Lineup){.members = prospect.able} : account_choose(account, &prospect);
    if (lineup->members == ONLY_THE_LEAD && account->spent_ns > 0)
        return STATUS_OK;
    TRY(find_grains(job, &order->grains, &account->contested, err));
    int32_t filling = team->always_splits || order->grains.count == 0
                          ? 1
                          : split_filling(team->members[0], &job->launch->range, order->grains);
    if (order->grains.count < 2 * (int64_t)filling)
        *lineup = lead_alone("the range has too few items to fill several devices");
    else if (lineup->members != ONLY_THE_LEAD && !fits_the_lead(job->launch, team->members[0]))
        *lineup = lead_alone("the data is too large for the first member");
    return STATUS_OK;
}

static void explain(TeamResult *shares, const char *reason)
{
    size_t length = strlen(reason);
    length = length < sizeof shares->reason ? length : sizeof shares->reason - 1;
    memcpy(shares->reason, reason, length);
    shares->reason[length] = '\0';
}

/* Saves what a failure could spoil, unless that would slow the launch noticeably. */
static Status run_alone(const Launch *launch, const Account *account, LaunchResult *result, Error *err)
{
    const Footprint *whole = launch->reach->whole;
    double last_ns = account->alone.ns_per_item[0] * range_item_count(&launch->range);
    double copy_ns = (double)undo_bytes(launch, whole) * NEGLIGIBLE_COPY_NS_PER_BYTE;
    if (copy_ns > (last_ns > 0 ? last_ns : FIRST_LAUNCH_NS))
        return launch_run(launch, result, err);
    Undo undo = {0};
    Status status = undo_save(&undo, launch, whole, err);
    if (status == STATUS_OK)
        status = launch_run(launch, result, err);
    if (status != STATUS_OK && result->host_changed)
        result->host_changed = !undo_restore(&undo, launch, whole);
    free(undo.memory);
    return status;
}

Status team_run(const TeamLaunch *job, LaunchResult *result, TeamResult *shares, Error *err)
{
    const Launch *launch = job->launch;
    const char *bond = bond_of(job);
    if (bond) {
        explain(shares, bond);
        return launch_run(launch, result, err);
    }
    *result = (LaunchResult){0};
    Account account = ledger_read(job->ledger, key_of(job));
    SplitOrder order = {.job = job, .account = &account};
    Lineup lineup;
    TRY(line_up(&order, &lineup, err));
    order.members = lineup.members;
    if (account.contested)
        (void)snprintf(shares->reason, sizeof shares->reason,
                       "one device's items might write elements of %.160s that another's read or write",
                       account.contested);
    else if (lineup.members == ONLY_THE_LEAD)
        explain(shares, lineup.reason);

    uint64_t began = os_nanoseconds();
    TRY(lineup.members == ONLY_THE_LEAD ? run_alone(launch, &account, result, err)
                                        : split_run(&order, result, shares, err));
    if (!result->stopped && result->fault.site == 0)
        account_settle(&account, lineup, range_item_count(&launch->range),
                       (double)(os_nanoseconds() - began + 1));
    ledger_write(job->ledger, &account);
    return STATUS_OK;
}
