/* Which launches merge their items, and how many. */
#include "runtime/merging.h"
#include "support/runtime_fixture.h"

enum {
    UNITS = 100,
    FILLS_FOUR_TIMES = UNITS * 2048 * 4
};

static const Device GPU = {.type = DEVICE_GPU, .compute_units = UNITS};
static const Device CPU = {.type = DEVICE_CPU, .compute_units = UNITS};
static const PlanMerging WITHOUT_LOOPS = {.is_possible = {true, true}};

static Range line(int32_t length)
{
    return (Range){.dimensions = 1, .size = {length, 1, 1}, .group = {256, 1, 1}};
}

static Range square(int32_t side)
{
    return (Range){.dimensions = 2, .size = {side, side, 1}, .group = {32, 8, 1}};
}

static void expect_merged(const PlanMerging *merging, const Device *device, Range range, int32_t x, int32_t y)
{
    merging_choose(merging, device, &range);
    assert_int_equal(range_tile(&range, 0), x * range.group[0]);
    assert_int_equal(range_tile(&range, 1), y * range.group[1]);
}

static void brief_items_merge_where_they_fill_a_gpu_four_times(void **state)
{
    (void)state;
    expect_merged(&WITHOUT_LOOPS, &GPU, line(FILLS_FOUR_TIMES), 4, 1);
    expect_merged(&WITHOUT_LOOPS, &GPU, square(1024), 1, 4);
    expect_merged(&WITHOUT_LOOPS, &GPU, line(FILLS_FOUR_TIMES - 256), 1, 1);
    expect_merged(&WITHOUT_LOOPS, &CPU, line(FILLS_FOUR_TIMES), 1, 1);
}

static void only_a_possible_dimension_merges(void **state)
{
    (void)state;
    expect_merged(&(PlanMerging){.is_possible = {true, false}}, &GPU, square(1024), 4, 1);
    expect_merged(&(PlanMerging){0}, &GPU, square(1024), 1, 1);
}

static void items_that_share_loads_merge_while_the_device_stays_full(void **state)
{
    (void)state;
    const PlanMerging product = {.is_possible = {true, true}, .loads = {0, 1, 1, 0}, .carried = {1, 0, 0, 1}};
    expect_merged(&product, &GPU, square(4096), 4, 8);
    expect_merged(&product, &GPU, square(640), 4, 4);
    expect_merged(&product, &GPU, square(128), 1, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(brief_items_merge_where_they_fill_a_gpu_four_times),
        cmocka_unit_test(only_a_possible_dimension_merges),
        cmocka_unit_test(items_that_share_loads_merge_while_the_device_stays_full),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
