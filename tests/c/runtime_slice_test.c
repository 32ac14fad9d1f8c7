/* How launches are cut, overlapped, stopped and streamed, on the mock driver, which counts. */
#define _GNU_SOURCE
#include "runtime/device.h"
#include "runtime/page_lock.h"
#include "support/runtime_blend.h"

#include <time.h>

enum {
    CALLS_OF_A_WAIT = 2, /* clFlush and clWaitForEvents */
    LARGE = 3 * 1024 * 1024 + 5,
    MEDIUM = 200 * 1000,
    MIB = 1024 * 1024
};

static MockDriver *mock;
static Discovery *found;
static Program *program;
static FakeHeap heap;
static Blend blend;
static Error err;

static void open_device(MockDevice device)
{
    device.name = "Card";
    mock = mock_driver_reset((MockSetup){.platform_count = 1, .devices = {device}});
    found = discover(mock_driver_path());
    program = blend_program(found->best);
    heap = fake_heap();
    heap.mock = mock;
    mock->pins = &heap.pins;
}

static void open_gpu(void)
{
    open_device((MockDevice){.type = CL_DEVICE_TYPE_GPU, .compute_units = 8});
}

static void close_device(void)
{
    program_release(program);
    discovery_free(found);
    assert_int_equal(mock->live_objects, 0);
    assert_int_equal(mock->moves_without_pin, 0);
    assert_int_equal(mock->overlapping_page_locks, 0);
    assert_int_equal(staging_memory_pinned_bytes(), 0);
}

static void prepare(int32_t items, BlendRule rule)
{
    if (blend.in.values) {
        page_lock_forget_device(found->best); /* no collection announces that the addresses are reused */
        blend_free(&blend);
    }
    blend = (Blend){.range = {.dimensions = 1, .size = {items}, .group = {64}}, .rule = rule};
    blend_prepare(&blend);
}

static void force(TransferWay way, uint32_t slices)
{
    heap.host.forces_way = true;
    heap.host.forced_way = way;
    heap.host.forced_slices = slices;
}

static void check(void)
{
    blend_check(&blend, program, &heap);
}

static int set_up(void **state)
{
    (void)state;
    open_gpu();
    return 0;
}

static int tear_down(void **state)
{
    (void)state;
    close_device();
    if (blend.in.values)
        blend_free(&blend);
    blend = (Blend){0};
    error_clear(&err);
    return 0;
}

static unsigned calls_since(const MockDriver *before)
{
    return mock->calls - before->calls - (mock->polls - before->polls);
}

static void a_small_launch_is_one_write_one_kernel_and_one_read(void **state)
{
    (void)state;
    for (int32_t mode = BLEND_OVERWRITES; mode <= BLEND_SKIPS_SOME; mode++) {
        for (int can_fail = 0; can_fail < 2; can_fail++) {
            prepare(1024, (BlendRule){.halo = 3, .first = 77, .mode = mode, .tally_count = 5});
            blend.can_fail = can_fail;
            check();
            MockDriver before = *mock;
            check();
            assert_int_equal(mock->writes - before.writes, 1);
            assert_int_equal(mock->reads - before.reads, 1);
            assert_int_equal(calls_since(&before), 3 + CALLS_OF_A_WAIT);
        }
    }
}

static void a_kept_launch_that_cannot_fail_reads_nothing_back(void **state)
{
    (void)state;
    Kept kept[2] = {0};
    prepare(1024, (BlendRule){.mode = BLEND_ACCUMULATES});
    blend.args[BLEND_IN].kept = &kept[0];
    blend.args[BLEND_OUT].kept = &kept[1];
    blend_refill(&blend, 2);
    expect_ok(blend_launch(&blend, program, &heap, &err), &err);
    MockDriver before = *mock;
    expect_ok(blend_launch(&blend, program, &heap, &err), &err);
    assert_int_equal(calls_since(&before), 2 + CALLS_OF_A_WAIT); /* the kernel and a marker */
    assert_int_equal(mock->reads, 0);
    expect_ok(launch_download(&kept[1], &heap.host, &blend.out, &blend.result, &err), &err);
    blend_expect_done(&blend);
    kept_clear(&kept[0]);
    kept_clear(&kept[1]);
}

static void only_the_footprint_takes_device_memory(void **state)
{
    (void)state;
    prepare(MEDIUM, (BlendRule){.first = LARGE});
    check();
    assert_in_range(mock->most_device_bytes, 2 * MEDIUM * sizeof(uint32_t), 3 * MIB);
}

static void most_of_a_large_launch_moves_beside_its_kernels(void **state)
{
    (void)state;
    ((Device *)found->best)->memory_bytes = UINT32_MAX;
    prepare(3 * LARGE, (BlendRule){.halo = 5000, .mode = BLEND_ACCUMULATES});
    for (int launches = 0; launches < 3; launches++) {
        mock->bytes_beside_kernels = 0;
        check();
    }
    assert_int_equal(mock->page_locks_made, 2);
    assert_true(blend.result.slices >= 4);
    assert_int_equal(blend.result.bytes_up, (6 * LARGE + 5000) * sizeof(uint32_t));
    assert_true(mock->bytes_beside_kernels > (blend.result.bytes_up + blend.result.bytes_down) / 2);
    assert_int_equal(mock->kernels_awaited_with_pin, 0);
}

static size_t smallest_kernel;

static void note_smallest_kernel(size_t items)
{
    smallest_kernel = items < smallest_kernel ? items : smallest_kernel;
}

static void little_is_left_to_do_after_the_last_upload(void **state)
{
    (void)state;
    force(WAY_IN_PLACE, 0);
    prepare(2 * LARGE, (BlendRule){.mode = BLEND_ACCUMULATES});
    smallest_kernel = SIZE_MAX;
    mock->before_kernel = note_smallest_kernel;
    check();
    assert_in_range(smallest_kernel * blend.result.slices * blend.result.slices, LARGE, 2 * LARGE);
    assert_true(blend.result.slices > 2);
}

static void a_launch_is_not_cut_where_that_cannot_pay(void **state)
{
    (void)state;
    force(WAY_IN_PLACE, 0);
    prepare(MEDIUM, (BlendRule){0});
    check();
    assert_int_equal(blend.result.slices, 1);
    prepare(LARGE, (BlendRule){0});
    blend.range.group[0] = LARGE / 40; /* too few groups for two slices to fill the device */
    check();
    assert_int_equal(blend.result.slices, 1);
    blend.range.group[0] = 64;
    check();
    assert_true(blend.result.slices > 1);
    force(WAY_IN_PLACE, 1);
    check();
    assert_int_equal(blend.result.slices, 1);
}

static void a_collection_at_any_pin_loses_and_repeats_nothing(void **state)
{
    (void)state;
    force(WAY_IN_PLACE, 5);
    prepare(MEDIUM, (BlendRule){.halo = 9, .mode = BLEND_ACCUMULATES, .tally_count = 3});
    unsigned pin = 0;
    do {
        check();
        check();
        heap.collecting_pin = heap.pins_taken + ++pin;
        check();
    } while (heap.pins_taken >= heap.collecting_pin);
    assert_true(pin > 6);
    assert_int_equal(mock->kernels_awaited_with_pin, 0);
}

static void neighbours_in_one_page_are_both_locked(void **state)
{
    (void)state;
    force(WAY_IN_PLACE, 3);
    prepare(MEDIUM, (BlendRule){.mode = BLEND_ACCUMULATES});
    const HostArray own[] = {blend.in, blend.out};
    HostArray both = counting_array(2 * blend.in.count, 0);
    blend.in.values = both.values;
    blend.out.values = both.values + blend.in.count;
    for (int launches = 0; launches < 3; launches++)
        check();
    assert_int_equal(mock->page_locks_made, 2);
    blend.in = own[0];
    blend.out = own[1];
    free_array(&both);
}

static void a_large_array_is_locked_a_part_at_a_time(void **state)
{
    (void)state;
    int32_t part = LOCK_PART_BYTES / sizeof(uint32_t);
    ((Device *)found->best)->memory_bytes = UINT32_MAX;
    force(WAY_IN_PLACE, 3);
    prepare(MEDIUM, (BlendRule){.first = part - MEDIUM / 2, .mode = BLEND_ACCUMULATES});
    check();
    assert_int_equal(mock->page_locks_made, 4);
    unsigned pins = heap.pins_taken;
    uint64_t in_place = launch_bytes_moved(WAY_IN_PLACE);
    check();
    assert_int_equal(pins - (heap.pins_taken - pins), 4);
    assert_int_equal(launch_bytes_moved(WAY_IN_PLACE) - in_place, 3 * MEDIUM * sizeof(uint32_t));
}

/* Returns whether the launch made that many calls. */
static bool survive_failing_call(unsigned call)
{
    blend_refill(&blend, 1);
    mock->failed_function = NULL;
    mock->setup.failing_call = mock->calls + call;
    Status status = blend_launch(&blend, program, &heap, &err);
    mock->setup.failing_call = 0;
    if (status == STATUS_OK) {
        blend_expect_done(&blend);
    } else {
        expect_failure(status, STATUS_DEVICE, &err, mock->failed_function);
        blend_expect_old_or_new(&blend);
        if (!blend.result.host_changed)
            blend_expect_untouched(&blend);
        assert_false(blend.result.host_changed && mock->kernel_runs == 0);
    }
    check();
    return mock->failed_function != NULL;
}

static void after_any_failing_call_in_slices_the_report_is_true_and_the_next_launch_works(void **state)
{
    (void)state;
    prepare(5000, (BlendRule){.halo = 9, .mode = BLEND_ACCUMULATES, .tally_count = 3});
    for (int variant = 0; variant <= WAY_COUNT; variant++) {
        unsigned call = 0;
        do {
            close_device();
            open_gpu();
            bool streams = variant == WAY_COUNT;
            force(streams ? WAY_STAGED : (TransferWay)variant, 3);
            discovery_limit_memory(found, streams ? 36000 : UINT64_MAX);
        } while (survive_failing_call(++call));
        assert_true(call > 40);
    }
}

typedef struct Stopper {
    Watcher watcher;
    unsigned reports_until_stop; /* 0: never */
    unsigned reports;
    uint64_t items_done;
} Stopper;

static Status note_progress(Watcher *watcher, uint64_t items_done, uint64_t items, bool *goes_on,
                            Error *error)
{
    (void)error;
    Stopper *stopper = (Stopper *)watcher;
    assert_int_equal(heap.pins, 0);
    assert_int_equal(items, blend.range.size[0]);
    assert_in_range(items_done, stopper->items_done + 1, items - 1);
    stopper->items_done = items_done;
    *goes_on = ++stopper->reports != stopper->reports_until_stop;
    return STATUS_OK;
}

static void a_stop_brings_home_exactly_the_slices_that_ran(void **state)
{
    (void)state;
    const FaultJudge never_asked = {NULL}; /* with one, results come down only at the end */
    for (int variant = 0; variant < 2 * WAY_COUNT; variant++) {
        Stopper stopper = {{note_progress}, .reports_until_stop = 2};
        force((TransferWay)(variant % WAY_COUNT), 20);
        prepare(20 * 640, (BlendRule){.tally_count = 1});
        blend.watcher = &stopper.watcher;
        blend.judge = variant < WAY_COUNT ? NULL : &never_asked;
        blend_refill(&blend, 1);
        uint32_t tally = blend.tally.values[0];
        expect_ok(blend_launch(&blend, program, &heap, &err), &err);
        assert_true(blend.result.stopped);
        assert_int_equal(stopper.reports, 2);
        assert_in_range(blend.result.slices, 2, 10);
        assert_int_equal(blend_expect_old_or_new(&blend), blend.result.slices * 640);
        assert_int_equal(blend.tally.values[0] - tally, blend.result.slices * 640);
    }
}

static void run_slowly(size_t items)
{
    enum {
        NS_PER_ITEM = 700
    };
    assert_int_equal(nanosleep(&(struct timespec){.tv_nsec = (long)items * NS_PER_ITEM}, NULL), 0);
}

static uint32_t watched_slices(void)
{
    Stopper stopper = {{note_progress}, 0, 0, 0};
    blend.watcher = &stopper.watcher;
    check();
    assert_false(blend.result.stopped);
    assert_int_equal(stopper.reports > 0, blend.result.slices > 3);
    return blend.result.slices;
}

static void only_a_launch_that_may_be_long_is_cut_for_a_watcher(void **state)
{
    (void)state;
    prepare(MEDIUM, (BlendRule){0});
    mock->before_kernel = run_slowly;
    assert_true(watched_slices() > 3);
    assert_true(watched_slices() > 3);
    mock->before_kernel = NULL;
    /* It takes a few milliseconds, though on a busy machine any one launch may seem long. */
    for (int tries = 0; tries < 100 && blend.result.slices > 1; tries++) {
        blend.watcher = &(Stopper){{note_progress}, 0, 0, 0}.watcher;
        check();
    }
    assert_int_equal(blend.result.slices, 1);
}

static void a_gpu_that_the_range_fills_only_a_few_times_can_be_stopped(void **state)
{
    (void)state;
    Stopper stopper = {{note_progress}, .reports_until_stop = 1};
    prepare(8 * 128 * 64, (BlendRule){0}); /* 128 groups for each compute unit */
    blend.watcher = &stopper.watcher;
    blend_refill(&blend, 1);
    expect_ok(blend_launch(&blend, program, &heap, &err), &err);
    assert_true(blend.result.stopped);
    assert_in_range(blend.result.slices, 1, 3);
}

static size_t most_items_under_pin;

static void run_slowly_and_note_pins(size_t items)
{
    enum {
        NS_PER_ITEM = 10
    };
    if (heap.pins > 0 && items > most_items_under_pin)
        most_items_under_pin = items;
    assert_int_equal(nanosleep(&(struct timespec){.tv_nsec = (long)items * NS_PER_ITEM}, NULL), 0);
}

static void a_long_kernel_on_a_processor_shares_its_arrays_a_slice_at_a_time(void **state)
{
    (void)state;
    close_device();
    open_device((MockDevice){.type = CL_DEVICE_TYPE_CPU, .unified = true, .compute_units = 2});
    found->best->state->quirks.never_copies_shared_memory = true;
    mock->before_kernel = run_slowly_and_note_pins;
    prepare(LARGE, (BlendRule){.mode = BLEND_ACCUMULATES});
    check();
    assert_int_equal(most_items_under_pin, 0);
    /* On a busy machine a launch may seem so long that copying costs nothing beside it. */
    for (int tries = 0; tries < 20 && most_items_under_pin == 0; tries++)
        check();
    assert_in_range(most_items_under_pin, 1, LARGE / 3);
    force(WAY_SHARED, 1);
    check();
    unsigned calls = mock->calls;
    check();
    assert_int_equal(mock->calls - calls, 2); /* the kernel and the wait */
}

static Status begin_every_pass(Passes *passes, int32_t pass, bool *runs, Error *error)
{
    (void)passes, (void)pass, (void)error;
    assert_int_equal(heap.pins, 0);
    *runs = true;
    return STATUS_OK;
}

static void passes_are_cut_shared_and_streamed_too(void **state)
{
    (void)state;
    Passes passes = {3, begin_every_pass};
    prepare(MEDIUM, (BlendRule){.halo = 9, .mode = BLEND_ACCUMULATES, .tally_count = 3});
    blend.passes = &passes;
    for (int way = 0; way < WAY_COUNT; way++) {
        force((TransferWay)way, 4);
        check();
        assert_int_equal(blend.result.slices, 4);
        assert_int_equal(blend.result.bytes_down, (MEDIUM + 3) * sizeof(uint32_t));
        page_lock_forget_device(found->best);
    }
    discovery_limit_memory(found, MIB / 2);
    check();
    assert_int_equal(blend.result.bytes_down, (3 * MEDIUM + 3) * sizeof(uint32_t));
}

static void streaming_stays_within_the_limit(void **state)
{
    (void)state;
    discovery_limit_memory(found, 4 * MIB);
    prepare(LARGE, (BlendRule){.halo = 5000, .first = 1, .mode = BLEND_SKIPS_SOME, .tally_count = 100});
    check();
    assert_in_range(mock->most_device_bytes, MIB, 4 * MIB + TRAY_BYTES);
    assert_true(mock->bytes_beside_kernels > blend.result.bytes_up / 2);
}

static void an_array_beyond_the_largest_buffer_streams_although_memory_is_ample(void **state)
{
    (void)state;
    ((Device *)found->best)->max_buffer_bytes = MIB / 4;
    prepare(MEDIUM, (BlendRule){0});
    check();
    assert_true(blend.result.slices >= 4);
}

static void expect_refusal(const char *words)
{
    blend_refill(&blend, 1);
    expect_failure(blend_launch(&blend, program, &heap, &err), STATUS_UNSUPPORTED, &err, words);
    assert_int_equal(mock->kernel_runs, 0);
    assert_false(blend.result.host_changed);
    blend_expect_untouched(&blend);
}

static void what_cannot_stream_is_refused_by_name_with_both_sizes(void **state)
{
    (void)state;
    discovery_limit_memory(found, 100000);
    prepare(MEDIUM, (BlendRule){.tally_count = 30000});
    expect_refusal("tally takes 120000 bytes, but the largest buffer on Card is 100000 bytes");
    prepare(6400, (BlendRule){.halo = 32000});
    expect_refusal("in takes 128256 bytes, but the largest buffer on Card is 100000 bytes");
    prepare(6400, (BlendRule){.halo = 16000, .tally_count = 20000});
    expect_refusal("bytes at once, 80000 of them for tally, but Card has 100000 bytes");
}

static bool discards(const FaultJudge *judge, const FaultRecord *fault)
{
    (void)judge, (void)fault;
    return true;
}

static void discarded_results_reach_neither_the_host_nor_a_kept_array(void **state)
{
    (void)state;
    const FaultJudge judge = {discards};
    Kept kept = {0};
    force(WAY_STAGED, 4);
    prepare(MEDIUM, (BlendRule){.mode = BLEND_ACCUMULATES, .tally_count = 3});
    blend.judge = &judge;
    blend.can_fail = true;
    blend_refill(&blend, 2);
    for (int launch = 0; launch < 5; launch++) {
        bool faults = launch % 2 == 0;
        uint32_t last = blend.in.values[MEDIUM - 1];
        blend.args[BLEND_OUT].kept = launch > 0 ? &kept : NULL;
        blend.in.values[MEDIUM - 1] = faults ? UINT32_MAX : last;
        expect_ok(blend_launch(&blend, program, &heap, &err), &err);
        blend.in.values[MEDIUM - 1] = last;
        assert_int_equal(blend.result.discarded, faults);
    }
    expect_ok(launch_download(&kept, &heap.host, &blend.out, &blend.result, &err), &err);
    blend_expect_done(&blend);
    kept_clear(&kept);
}

static void native_memory_is_never_pinned_and_locked_memory_never_copied(void **state)
{
    (void)state;
    prepare(MEDIUM, (BlendRule){.mode = BLEND_ACCUMULATES});
    heap.host.forced_slices = 3;
    blend.args[BLEND_IN].memory = (uint8_t *)blend.in.values;
    blend.args[BLEND_OUT].memory = (uint8_t *)blend.out.values;
    blend.args[BLEND_OUT].page_locked = true;
    uint64_t in_place = launch_bytes_moved(WAY_IN_PLACE);
    check();
    assert_int_equal(heap.pins_taken, 0);
    assert_int_equal(launch_bytes_moved(WAY_IN_PLACE) - in_place, 2 * MEDIUM * sizeof(uint32_t));
}

static void pinned_staging_has_one_budget_and_nobody_waits_for_it(void **state)
{
    (void)state;
    StagingMemory memories[MAX_PINNED_BYTES / (32 * MIB) + 2];
    for (size_t i = 0; i < COUNT_OF(memories); i++)
        expect_ok(staging_memory_create(found->best, 32 * MIB, true, &memories[i], &err), &err);
    assert_in_range(staging_memory_pinned_bytes(), MAX_PINNED_BYTES - 32 * MIB, 256 * MIB - 1);
    assert_null(memories[COUNT_OF(memories) - 1].pinned);
    SlotRing *rings[MAX_PINNED_RINGS];
    for (size_t i = 0; i < COUNT_OF(rings); i++)
        expect_ok(slot_ring_take(found->best, &rings[i], &err), &err);
    prepare(MEDIUM, (BlendRule){0});
    check();
    for (size_t i = 0; i < COUNT_OF(rings); i++)
        slot_ring_return(found->best, rings[i]);
    check();
    assert_true(staging_memory_pinned_bytes() <= MAX_PINNED_BYTES);
    for (size_t i = 0; i < COUNT_OF(memories); i++)
        staging_memory_release(found->best, &memories[i]);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_small_launch_is_one_write_one_kernel_and_one_read),
        TEST(a_kept_launch_that_cannot_fail_reads_nothing_back),
        TEST(only_the_footprint_takes_device_memory),
        TEST(most_of_a_large_launch_moves_beside_its_kernels),
        TEST(little_is_left_to_do_after_the_last_upload),
        TEST(a_launch_is_not_cut_where_that_cannot_pay),
        TEST(a_collection_at_any_pin_loses_and_repeats_nothing),
        TEST(neighbours_in_one_page_are_both_locked),
        TEST(a_large_array_is_locked_a_part_at_a_time),
        TEST(after_any_failing_call_in_slices_the_report_is_true_and_the_next_launch_works),
        TEST(a_stop_brings_home_exactly_the_slices_that_ran),
        TEST(only_a_launch_that_may_be_long_is_cut_for_a_watcher),
        TEST(a_gpu_that_the_range_fills_only_a_few_times_can_be_stopped),
        TEST(a_long_kernel_on_a_processor_shares_its_arrays_a_slice_at_a_time),
        TEST(passes_are_cut_shared_and_streamed_too),
        TEST(streaming_stays_within_the_limit),
        TEST(an_array_beyond_the_largest_buffer_streams_although_memory_is_ample),
        TEST(what_cannot_stream_is_refused_by_name_with_both_sizes),
        TEST(discarded_results_reach_neither_the_host_nor_a_kept_array),
        TEST(native_memory_is_never_pinned_and_locked_memory_never_copied),
        TEST(pinned_staging_has_one_budget_and_nobody_waits_for_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
