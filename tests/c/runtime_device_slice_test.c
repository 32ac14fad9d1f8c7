/* Footprints, slices and streaming on the best real device. */
#include "runtime/device.h"
#include "runtime/page_lock.h"
#include "support/runtime_blend.h"

#include <string.h>

enum {
    MEMORY_LIMIT = 4 << 20
};

static Discovery *found;
static Program *program;

/* LLVM, inside the drivers, never frees its own tables. The tests on the mock driver look for Merapi's leaks.
 */
int __lsan_is_turned_off(void);
int __lsan_is_turned_off(void)
{
    return 1;
}

static int set_up(void **state)
{
    (void)state;
    found = discover(NULL);
    assert_string_equal(found->why_none ? found->why_none : "", "");
    discovery_limit_memory(found, MEMORY_LIMIT);
    program = blend_program(found->best);
    return 0;
}

static int tear_down(void **state)
{
    (void)state;
    program_release(program);
    discovery_free(found);
    return 0;
}

static FakeHeap heap_for(int way, uint32_t slices)
{
    FakeHeap heap = way < WAY_COUNT ? fake_heap_forcing((TransferWay)way) : fake_heap();
    heap.host.forced_slices = slices;
    return heap;
}

static void finish(const Blend *blend)
{
    page_lock_forget_device(found->best);
    blend_free(blend);
}

static void every_way_and_cut_gives_the_loops_results_and_moves_only_footprints(void **state)
{
    (void)state;
    const Range ranges[] = {{.dimensions = 2, .size = {37, 5}, .group = {16, 4}},
                            {.dimensions = 2, .size = {1000, 3}, .group = {16, 4}},
                            {.dimensions = 2, .size = {301, 299}, .group = {16, 4}}};
    const uint32_t tiles[] = {2, 63, 75};
    const uint32_t slice_counts[] = {1, 2, 7, 100};
    for (size_t r = 0; r < COUNT_OF(ranges); r++) {
        for (int32_t mode = BLEND_OVERWRITES; mode <= BLEND_SKIPS_SOME; mode++) {
            Blend blend = {.range = ranges[r],
                           .rule = {.halo = 700, .first = 1501, .mode = mode, .tally_count = mode}};
            blend_prepare(&blend);
            size_t items = (size_t)ranges[r].size[0] * (size_t)ranges[r].size[1];
            size_t down = (items + (size_t)mode) * sizeof(uint32_t);
            size_t up = (items + 700) * sizeof(uint32_t) + (mode == BLEND_OVERWRITES ? 0 : down);
            for (int way = 0; way <= WAY_COUNT; way++) {
                for (size_t s = 0; s < COUNT_OF(slice_counts); s++) {
                    FakeHeap heap = heap_for(way, slice_counts[s]);
                    blend_check(&blend, program, &heap);
                    assert_int_equal(blend.result.slices,
                                     slice_counts[s] < tiles[r] ? slice_counts[s] : tiles[r]);
                    assert_int_equal(blend.result.bytes_up, up);
                    assert_int_equal(blend.result.bytes_down, down);
                    page_lock_forget_device(found->best);
                }
            }
            finish(&blend);
        }
    }
}

static void data_larger_than_the_device_streams_through(void **state)
{
    (void)state;
    for (int32_t mode = BLEND_OVERWRITES; mode <= BLEND_SKIPS_SOME; mode++) {
        Blend blend = {.range = {2, {1001, 1500}, {16, 4}, {0}},
                       .rule = {.halo = 2002, .first = 3, .mode = mode, .tally_count = mode}};
        blend_prepare(&blend);
        for (int way = 0; way <= WAY_COUNT; way++) {
            FakeHeap heap = heap_for(way, 0);
            blend_check(&blend, program, &heap);
            assert_true(blend.result.slices > 2);
        }
        finish(&blend);
    }
}

static void after_a_fault_each_element_is_old_or_new(void **state)
{
    (void)state;
    Blend blend = {
        .range = {2, {301, 299}, {16, 4}, {0}}, .rule = {.mode = BLEND_OVERWRITES}, .can_fail = true};
    blend_prepare(&blend);
    for (int variant = 0; variant < 2 * WAY_COUNT; variant++) {
        FakeHeap heap = heap_for(variant % WAY_COUNT, variant < WAY_COUNT ? 1 : 5);
        Error err = {0};
        blend_refill(&blend, 1);
        blend.in.values[50000] = UINT32_MAX;
        expect_ok(blend_launch(&blend, program, &heap, &err), &err);
        assert_int_equal(blend.result.fault.site, 1);
        assert_int_equal(blend_expect_old_or_new(&blend), 301 * 299 - 1);
        blend_check(&blend, program, &heap);
        page_lock_forget_device(found->best);
    }
    finish(&blend);
}

static void sharing_on_pocl_needs_no_mapping(void **state)
{
    (void)state;
    bool is_pocl = strcmp(found->best->platform->name, "Portable Computing Language") == 0;
    assert_int_equal(found->best->state->quirks.never_copies_shared_memory,
                     is_pocl && found->best->shares_host_memory);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_way_and_cut_gives_the_loops_results_and_moves_only_footprints),
        cmocka_unit_test(data_larger_than_the_device_streams_through),
        cmocka_unit_test(after_a_fault_each_element_is_old_or_new),
        cmocka_unit_test(sharing_on_pocl_needs_no_mapping),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
