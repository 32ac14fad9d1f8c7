#include "runtime/merging.h"

#include <stdatomic.h>

enum {
    MOST_ALONG_X = 4,
    MOST_ALONG_Y = 8,
    MOST_LIVE_WORDS = 96, /* more would spill, or leave a GPU too few items at a time */
    ITEMS_FOR_EACH_UNIT = 240,
    LIGHT_ITEMS_MERGED = 4,
    LIGHT_ITEMS_FOR_EACH_UNIT = 4 * 2048, /* four times what a GPU's unit holds at once */
    LARGEST_SIZE = 1 << 30                /* so that no id in a tile overflows */
};

static _Atomic(MergePolicy) policy_of_process;

void merging_set_policy(MergePolicy policy)
{
    atomic_store(&policy_of_process, policy);
}

int32_t merging_most_along(const PlanMerging *merging, uint32_t dimension)
{
    if (dimension >= COUNT_OF(merging->is_possible) || !merging->is_possible[dimension])
        return 1;
    return dimension == 0 ? MOST_ALONG_X : MOST_ALONG_Y;
}

static uint32_t copies_of(const uint32_t by_dependence[4], uint32_t x, uint32_t y)
{
    return by_dependence[0] + by_dependence[1] * x + by_dependence[2] * y + by_dependence[3] * x * y;
}

static bool suits(const PlanMerging *merging, const Device *device, const Range *range, uint32_t x,
                  uint32_t y)
{
    return (x == 1 || merging->is_possible[0]) && (y == 1 || merging->is_possible[1]) &&
           copies_of(merging->carried, x, y) + copies_of(merging->loads, x, y) <= MOST_LIVE_WORDS &&
           range_item_count(range) >= (double)x * y * ITEMS_FOR_EACH_UNIT * device->compute_units &&
           (x == 1 || range->size[0] >= range->group[0] * (int32_t)x) &&
           (y == 1 || range->size[1] >= range->group[1] * (int32_t)y);
}

static bool merge_to_share_loads(const PlanMerging *merging, const Device *device, Range *range)
{
    double fewest_loads = 0.5 * copies_of(merging->loads, 1, 1);
    bool found = false;
    for (uint32_t x = 1; x <= MOST_ALONG_X; x *= 2) {
        for (uint32_t y = 1; y <= MOST_ALONG_Y; y *= 2) {
            double loads = (double)copies_of(merging->loads, x, y) / (x * y);
            if (loads >= fewest_loads || !suits(merging, device, range, x, y))
                continue;
            fewest_loads = loads;
            range->merged[0] = (int32_t)x;
            range->merged[1] = (int32_t)y;
            found = true;
        }
    }
    return found;
}

/* A GPU spends much of a brief item's life starting it and waiting for its first load. */
static void merge_light_items(const PlanMerging *merging, const Device *device, Range *range)
{
    if (device->type == DEVICE_CPU ||
        range_item_count(range) < (double)LIGHT_ITEMS_FOR_EACH_UNIT * device->compute_units)
        return;
    if (suits(merging, device, range, 1, LIGHT_ITEMS_MERGED))
        range->merged[1] = LIGHT_ITEMS_MERGED;
    else if (suits(merging, device, range, LIGHT_ITEMS_MERGED, 1))
        range->merged[0] = LIGHT_ITEMS_MERGED;
}

void merging_choose(const PlanMerging *merging, const Device *device, Range *range)
{
    MergePolicy policy = atomic_load(&policy_of_process);
    if (policy == MERGE_NEVER || range->size[0] > LARGEST_SIZE || range->size[1] > LARGEST_SIZE)
        return;
    if (policy == MERGE_ALWAYS) {
        int32_t along_x = range->dimensions == 1 ? LIGHT_ITEMS_MERGED : 2;
        range->merged[0] = merging->is_possible[0] ? along_x : 1;
        range->merged[1] = merging->is_possible[1] ? 4 : 1;
    } else if (!merge_to_share_loads(merging, device, range)) {
        merge_light_items(merging, device, range);
    }
}
