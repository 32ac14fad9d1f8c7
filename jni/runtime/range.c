#include "runtime/range.h"

#include "runtime/device.h"
#include "runtime/program_internal.h"

enum {
    USUAL_GROUP_ITEMS = 256,
    SMALL_GPU_GROUP_ITEMS = 64,
    SMALL_CPU_GROUP_ITEMS = 8,
    GROUPS_TO_BALANCE_A_CPU = 4, /* for each of its threads */
    ROW_ITEMS = 32               /* neighbours in x, whose accesses a GPU merges */
};

static size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* A CPU driver runs a whole group on one thread, with every item's private arrays on that thread's stack. */
static size_t items_that_fit_the_stack(const Device *device, uint32_t private_bytes)
{
    if (device->type != DEVICE_CPU || private_bytes == 0)
        return SIZE_MAX;
    return os_default_stack_size() / 2 / private_bytes;
}

double range_item_count(const Range *range)
{
    return (double)range->size[0] * range->size[1] * range->size[2];
}

int32_t range_tile(const Range *range, uint32_t dimension)
{
    return range->group[dimension] * (range->merged[dimension] > 1 ? range->merged[dimension] : 1);
}

size_t range_group_limit(const Program *program, uint32_t private_bytes)
{
    return smaller(program->max_group_items, items_that_fit_the_stack(program->device, private_bytes));
}

static Status check_group(const Range *range, const Device *device, size_t program_limit, size_t stack_items,
                          Error *err)
{
    size_t items = 1;
    for (uint32_t d = 0; d < 3; d++) {
        if (range->group[d] < 1)
            return fail(err, STATUS_INVALID, "the group's size in dimension %u is %d", d, range->group[d]);
        if ((size_t)range->group[d] > device->max_group_size[d])
            return fail(err, STATUS_UNSUPPORTED, "the group has %d items in dimension %u, but %s allows %zu",
                        range->group[d], d, device->name, device->max_group_size[d]);
        items *= (size_t)range->group[d];
    }
    size_t limit = device->state->quirks.understates_group_limit ? device->max_group_items : program_limit;
    limit = smaller(limit, stack_items);
    if (items > limit)
        return fail(err, STATUS_UNSUPPORTED, "the group has %zu items, but %s allows this kernel %zu", items,
                    device->name, limit);
    return STATUS_OK;
}

/* The kernel can see this choice, so it is the same on every device that allows it. */
static void choose_dividing_group(Range *range, const Device *device, size_t limit)
{
    for (uint32_t d = 0; d < range->dimensions; d++) {
        int32_t items = (int32_t)smaller(limit, device->max_group_size[d]);
        while (items > 1 && range->size[d] % items != 0)
            items--;
        range->group[d] = items;
        limit /= (size_t)items;
    }
}

/* Smaller groups spread a small range over the device, but a CPU takes longer to wake its threads than to run
 * brief items. Only two sizes, since PoCL compiles once for each. */
static size_t wanted_items(const Range *range, const Device *device, Grouping grouping)
{
    double groups_per_unit = range_item_count(range) / USUAL_GROUP_ITEMS / device->compute_units;
    if (device->type != DEVICE_CPU)
        return groups_per_unit >= 1 ? USUAL_GROUP_ITEMS : SMALL_GPU_GROUP_ITEMS;
    bool is_balanced = groups_per_unit >= GROUPS_TO_BALANCE_A_CPU;
    return is_balanced || grouping == GROUPING_FREE_AND_BRIEF ? USUAL_GROUP_ITEMS : SMALL_CPU_GROUP_ITEMS;
}

/* Doubles the group in dimension d up to longest, while that covers more of the range. */
static void grow(Range *range, const Device *device, uint32_t d, size_t longest, size_t *room)
{
    longest = smaller(longest, device->max_group_size[d]);
    while (*room >= 2 && (size_t)range->group[d] * 2 <= longest && range->group[d] < range->size[d]) {
        range->group[d] *= 2;
        *room /= 2;
    }
}

/* Powers of two, so that no id of the rounded-up range exceeds INT32_MAX. A thin range gets a thin group. */
static void choose_rounding_group(Range *range, const Device *device, size_t room)
{
    range->group[0] = range->group[1] = range->group[2] = 1;
    grow(range, device, 0, ROW_ITEMS, &room);
    grow(range, device, 1, SIZE_MAX, &room);
    grow(range, device, 2, SIZE_MAX, &room);
    grow(range, device, 0, SIZE_MAX, &room);
}

Status range_shape_group(Range *range, const Device *device, size_t program_limit, Grouping grouping,
                         uint32_t private_bytes, Error *err)
{
    if (range->dimensions < 1 || range->dimensions > 3)
        return fail(err, STATUS_INVALID, "a range has 1 to 3 dimensions, not %u", range->dimensions);
    for (uint32_t d = range->dimensions; d < 3; d++)
        range->size[d] = range->group[d] = 1;
    size_t stack_items = items_that_fit_the_stack(device, private_bytes);
    if (stack_items == 0)
        return fail(err, STATUS_UNSUPPORTED,
                    "a work item needs %u bytes of private arrays, but %s has room for %zu", private_bytes,
                    device->name, os_default_stack_size() / 2);
    if (range->group[0] != 0)
        return check_group(range, device, program_limit, stack_items, err);
    size_t limit = smaller(USUAL_GROUP_ITEMS, smaller(program_limit, stack_items));
    if (limit == 0)
        return fail(err, STATUS_UNSUPPORTED, "%s has no room for even one work item of this kernel",
                    device->name);
    if (grouping == GROUPING_SEEN)
        choose_dividing_group(range, device, limit);
    else
        choose_rounding_group(range, device, smaller(limit, wanted_items(range, device, grouping)));
    return STATUS_OK;
}

Status range_choose_group(Range *range, const Program *program, bool uses_groups, uint32_t private_bytes,
                          Error *err)
{
    return range_shape_group(range, program->device, program->max_group_items,
                             uses_groups ? GROUPING_SEEN : GROUPING_FREE, private_bytes, err);
}
