#include "runtime/team/member.h"

#include <stdlib.h>
#include <string.h>

static Status out_of_memory(Error *err)
{
    fail(err, STATUS_NO_MEMORY, "out of memory splitting a launch");
    return STATUS_NO_MEMORY;
}

/* A copier works only on the launching thread. */
static Status copy_heap(SharedArgs *shared, LaunchArg *block, Error *err)
{
    shared->heap = malloc(block->upload_bytes);
    if (!shared->heap)
        return out_of_memory(err);
    TRY(block->copier->fill(block->copier, 0, block->upload_bytes, shared->heap, err));
    block->copier = NULL;
    block->block = shared->heap;
    return STATUS_OK;
}

Status shared_args_open(SharedArgs *shared, const TeamLaunch *job, Error *err)
{
    TeamHost *host = job->team->host;
    shared->author = *journal_author();
    shared->args = calloc(job->launch->arg_count, sizeof(LaunchArg));
    if (!shared->args)
        return out_of_memory(err);
    for (size_t i = 0; i < job->launch->arg_count; i++) {
        LaunchArg *arg = &shared->args[i];
        *arg = job->launch->args[i];
        if (arg->array) {
            arg->array = host->share(host, arg->array);
            if (!arg->array)
                return out_of_memory(err);
        }
        if (arg->kind == LAUNCH_BLOCK && arg->copier)
            TRY(copy_heap(shared, arg, err));
    }
    return STATUS_OK;
}

void shared_args_close(SharedArgs *shared, const TeamLaunch *job)
{
    for (size_t i = 0; shared->args && i < job->launch->arg_count; i++)
        if (shared->args[i].array)
            job->team->host->unshare(job->team->host, shared->args[i].array);
    free(shared->args);
    free(shared->heap);
}

static void end_pin(GuardedHost *guarded)
{
    if (--guarded->pins == 0)
        os_unlock(guarded->pinning);
}

static uint8_t *pin_in_turn(ArrayHost *host, HostArray *array)
{
    GuardedHost *guarded = (GuardedHost *)host;
    if (guarded->pins++ == 0)
        os_lock(guarded->pinning);
    uint8_t *elements = guarded->inner->pin(guarded->inner, array);
    if (!elements)
        end_pin(guarded);
    return elements;
}

static void unpin_in_turn(ArrayHost *host, HostArray *array, uint8_t *elements, bool changed)
{
    GuardedHost *guarded = (GuardedHost *)host;
    guarded->inner->unpin(guarded->inner, array, elements, changed);
    end_pin(guarded);
}

static ArrayHost *guard(GuardedHost *guarded, ArrayHost *inner, OsMutex *pinning)
{
    if (!inner->pins_copy)
        return inner;
    *guarded = (GuardedHost){.host = {.pins_copy = true,
                                      .forced_slices = inner->forced_slices,
                                      .pin = pin_in_turn,
                                      .unpin = unpin_in_turn},
                             .inner = inner,
                             .pinning = pinning};
    return &guarded->host;
}

static Status fit_range(Member *member, const TeamLaunch *job, const Device *device, const Range *asked,
                        Error *err)
{
    Fitting *fitting = &member->fitting;
    memcpy(fitting->givens, job->fitting->givens, job->plan->outline.given_count * sizeof(int64_t));
    return tailor_fit(job->fitting->tailor, device, asked, fitting, &member->build_ns, err);
}

static bool has_the_leads_cuts(const Range *own, const Range *lead)
{
    for (uint32_t d = 0; d < 3; d++)
        if (own->size[d] != lead->size[d] || lead->group[d] % own->group[d] != 0)
            return false;
    return true;
}

/* With the lead's group, a kernel sees the same ids and the parts end at tiles. One that does not look at its
 * group may have a fraction of it. */
static Status fit(Member *member, const TeamLaunch *job, const Device *device, Error *err)
{
    Fitting *fitting = &member->fitting;
    const Range *lead = &job->launch->range;
    Range asked = job->asked;
    memcpy(asked.group, lead->group, sizeof asked.group);
    Status status = fit_range(member, job, device, &asked, err);
    if (status == STATUS_UNSUPPORTED && !job->plan->uses_groups && job->asked.group[0] == 0) {
        error_clear(err);
        fitting_close(fitting, 0);
        status = fit_range(member, job, device, &job->asked, err);
    }
    TRY(status);
    if (!has_the_leads_cuts(&fitting->range, lead))
        return fail(err, STATUS_UNSUPPORTED, "it would cut the range in another way");
    member->launch.program = fitting->program;
    member->launch.range = fitting->range;
    member->launch.reach = &fitting->reach;
    member->launch.cannot_fail = fitting->cannot_fail;
    return STATUS_OK;
}

static Status equip_helper(Member *member, const TeamLaunch *job, const Device *device, Error *err)
{
    size_t count = job->launch->arg_count;
    member->args = malloc(count * (sizeof(LaunchArg) + sizeof(Footprint)) +
                          job->plan->outline.given_count * sizeof(int64_t));
    if (!member->args)
        return out_of_memory(err);
    member->fitting.givens = (int64_t *)(member->args + count);
    member->fitting.footprints = (Footprint *)(member->fitting.givens + job->plan->outline.given_count);
    TRY(job->team->host->attach(job->team->host, &member->attached, err));
    /* Pages are locked for one device at a time, and that is the lead. */
    member->attached->identify = NULL;
    for (size_t i = 0; i < count; i++) {
        member->args[i] = member->launch.args[i];
        member->args[i].page_locked = false;
    }
    member->launch.args = member->args;
    member->launch.host = member->attached;
    return fit(member, job, device, err);
}

Status member_open(Member *member, const TeamLaunch *job, size_t index, SharedArgs *shared, Error *err)
{
    member->launch = *job->launch;
    member->launch.args = shared->args;
    if (index > 0) {
        journal_assist(&shared->author);
        TRY(equip_helper(member, job, job->team->members[index], err));
    }
    member->launch.host = guard(&member->guarded, member->launch.host, &shared->pinning);
    return STATUS_OK;
}

void member_close(Member *member, const TeamLaunch *job, uint64_t kernel_ns)
{
    fitting_close(&member->fitting, kernel_ns);
    if (member->attached)
        job->team->host->detach(job->team->host, member->attached);
    free(member->args);
}
