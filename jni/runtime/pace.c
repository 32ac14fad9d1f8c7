#include "runtime/pace.h"

#include "runtime/hash.h"

static const double LONGEST_GUESS_NS = 1e15;

static uint64_t signature_of(const Launch *launch)
{
    uint64_t hash = hash_more(HASH_START, &launch->range, sizeof launch->range);
    for (const LaunchArg *arg = launch->args; arg < launch->args + launch->arg_count; arg++) {
        if (arg->kind == LAUNCH_SCALAR)
            hash = hash_more(hash, &arg->scalar, arg->bytes);
        else if (arg->bytes > 0)
            hash = hash_more(hash, &arg->bytes, sizeof arg->bytes);
    }
    return hash;
}

static double item_count(const Range *range)
{
    double items = 1;
    for (uint32_t d = 0; d < range->dimensions; d++)
        items *= range->size[d];
    return items;
}

static size_t find_recalled(const Paces *paces)
{
    size_t index = 0;
    while (index < REMEMBERED_PACES && paces->signatures[index] != paces->recalled_signature)
        index++;
    return index;
}

Pace pace_recall(Paces *paces, const Launch *launch)
{
    paces->recalled_signature = signature_of(launch);
    size_t index = find_recalled(paces);
    if (index < REMEMBERED_PACES)
        return (Pace){PACE_MEASURED, paces->pass_ns[index]};
    double guess = paces->last_ns_per_item * item_count(&launch->range);
    return (Pace){guess > 0 ? PACE_GUESSED : PACE_UNKNOWN,
                  (uint64_t)(guess < LONGEST_GUESS_NS ? guess : LONGEST_GUESS_NS)};
}

void pace_record(Paces *paces, const Launch *launch, uint64_t pass_ns)
{
    size_t index = find_recalled(paces);
    if (index == REMEMBERED_PACES)
        index = paces->next++ % REMEMBERED_PACES;
    paces->signatures[index] = paces->recalled_signature;
    paces->pass_ns[index] = pass_ns;
    paces->last_ns_per_item = (double)pass_ns / item_count(&launch->range);
}
