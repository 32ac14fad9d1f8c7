/* Launches on the best real device. */
#define _GNU_SOURCE
#include "runtime/page_lock.h"
#include "support/runtime_fixture.h"

#include <sys/mman.h>

enum {
    THREADS = 24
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
    print_message("on %s\n", found->best->name);
    program = increment_program(found->best);
    return 0;
}

static int tear_down(void **state)
{
    (void)state;
    program_release(program);
    discovery_free(found);
    return 0;
}

static void each_way_moves_each_size(void **state)
{
    (void)state;
    const size_t counts[] = {1, 2048, 65536, 65537, 1 << 20, (9 << 20) + 13};
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        HostArray array = counting_array(counts[i], 0);
        uint32_t launches = 0;
        for (int variant = 0; variant < 2 * WAY_COUNT; variant++) {
            TransferWay way = (TransferWay)(variant % WAY_COUNT);
            FakeHeap heap = fake_heap_forcing(way);
            heap.host.pins_copy = variant >= WAY_COUNT;
            heap.epoch = ++launches; /* so that no lock outlives its turn */
            bool lockable = !heap.host.pins_copy && counts[i] * sizeof(uint32_t) >= 2 * os_page_size();
            assert_int_equal(increment(program, &heap, &array),
                             way == WAY_IN_PLACE && !lockable ? WAY_STAGED : way);
            expect_counting(&array, launches);
            page_lock_forget_device(found->best);
        }
        FakeHeap heap = fake_heap();
        for (int turn = 0; turn < 4; turn++) {
            increment(program, &heap, &array);
            expect_counting(&array, ++launches);
        }
        page_lock_forget_device(found->best);
        free_array(&array);
    }
}

static void new_pages_at_a_locked_address_are_the_ones_that_move(void **state)
{
    (void)state;
    size_t bytes = 16 << 20;
    uint32_t *pages = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    assert_ptr_not_equal(pages, MAP_FAILED);
    HostArray array = {.values = pages + 4, .count = bytes / sizeof *pages - 9, .identity = UINT64_MAX};
    FakeHeap heap = fake_heap_forcing(WAY_IN_PLACE);
    for (uint32_t seed = 0; seed < 100; seed += 10) {
        refill_array(&array, seed);
        assert_int_equal(increment(program, &heap, &array), WAY_IN_PLACE);
        expect_counting(&array, seed + 1);
        assert_ptr_equal(
            mmap(pages, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0),
            pages);
        fake_heap_collect(&heap);
    }
    /* A lock is released long after its pages have gone, and the driver must not touch them. */
    assert_int_equal(munmap(pages, bytes), 0);
    page_lock_forget_device(found->best);
}

static void an_array_that_is_only_read_does_not_come_back(void **state)
{
    (void)state;
    FakeHeap heap = fake_heap_forcing(WAY_STAGED);
    HostArray array = counting_array(100, 0);
    LaunchArg data = array_arg(&array);
    data.written = false;
    Error err = {0};
    LaunchResult result = {0};
    expect_ok(launch_increment(program, &heap, data, NULL, &result, &err), &err);
    expect_counting(&array, 0);
    assert_int_equal(result.bytes_up, 400);
    assert_int_equal(result.bytes_down, 0);
    assert_false(result.host_changed);
    free_array(&array);
}

static void an_absent_array_is_never_pinned(void **state)
{
    (void)state;
    FakeHeap heap = fake_heap();
    Error err = {0};
    LaunchResult result = {0};
    LaunchArg absent = {.kind = LAUNCH_ARRAY, .read = true, .written = true};
    expect_ok(launch_increment(program, &heap, absent, NULL, &result, &err), &err);
    assert_int_equal(heap.pins_taken, 0);
    assert_int_equal(result.bytes_up + result.bytes_down, 0);
}

static bool discards_site_3(const FaultJudge *judge, const FaultRecord *fault)
{
    (void)judge;
    return fault->site == 3;
}

static void the_judge_decides_whether_results_survive_a_fault(void **state)
{
    (void)state;
    const FaultJudge judge = {discards_site_3};
    for (int variant = 0; variant < 2 * WAY_COUNT; variant++) {
        FakeHeap heap = fake_heap_forcing((TransferWay)(variant % WAY_COUNT));
        uint32_t site = variant < WAY_COUNT ? 3 : 4;
        HostArray array = counting_array(100000, 0);
        array.values[site - 1] = UINT32_MAX;
        Error err = {0};
        LaunchResult result = {0};
        expect_ok(launch_increment(program, &heap, array_arg(&array), &judge, &result, &err), &err);
        assert_int_equal(result.fault.site, site);
        assert_int_equal(result.discarded, site == 3);
        assert_int_equal(result.host_changed, site == 4);
        assert_int_equal(array.values[0], site == 4);
        refill_array(&array, 0);
        increment(program, &heap, &array); /* and finds the record zero again */
        page_lock_forget_device(found->best);
        free_array(&array);
    }
}

typedef struct HeadedTail {
    BlockTail tail;
    const uint32_t *block;
} HeadedTail;

static size_t bytes_that_the_head_names(const BlockTail *tail)
{
    return ((const HeadedTail *)tail)->block[0] * sizeof(uint32_t);
}

static void only_the_named_parts_of_a_block_come_down(void **state)
{
    (void)state;
    for (uint32_t quarter = 10; quarter <= 1000000; quarter *= 100000) {
        /* The head is the first quarter, and the tail the third. */
        HostArray block = counting_array(4 * (size_t)quarter, quarter - 1);
        size_t bytes = quarter * sizeof(uint32_t);
        HeadedTail tail = {{2 * bytes, bytes_that_the_head_names}, block.values};
        LaunchArg data = {.kind = LAUNCH_BLOCK,
                          .bytes = 4 * bytes,
                          .block = (uint8_t *)block.values,
                          .upload_bytes = 4 * bytes,
                          .download_bytes = bytes,
                          .tail = &tail.tail};
        Error err = {0};
        LaunchResult result = {0};
        expect_ok(launch_increment(program, NULL, data, NULL, &result, &err), &err);
        for (uint32_t i = 0; i < block.count; i++)
            block.values[i] -= i / quarter % 2 == 0;
        expect_counting(&block, quarter - 1);
        assert_int_equal(result.bytes_down, 2 * bytes);
        assert_false(result.host_changed);
        free_array(&block);
    }
}

static void expect_items_counted(Program *counter, Range range, bool uses_groups)
{
    uint32_t count = 0;
    LaunchArg args[5] = {{.kind = LAUNCH_BLOCK,
                          .bytes = 4,
                          .block = (uint8_t *)&count,
                          .upload_bytes = 4,
                          .download_bytes = 4}};
    Error err = {0};
    expect_ok(range_choose_group(&range, counter, uses_groups, 0, &err), &err);
    args[1] = (LaunchArg){.kind = LAUNCH_LOCAL, .bytes = sizeof count};
    for (size_t d = 0; d < 3; d++)
        args[2 + d] =
            (LaunchArg){.kind = LAUNCH_SCALAR, .bytes = 8, .scalar.bits64 = (uint64_t)range.size[d]};
    Launch launch = {.program = counter, .range = range, .arg_count = COUNT_OF(args), .args = args};
    LaunchResult result;
    expect_ok(launch_run(&launch, &result, &err), &err);
    assert_int_equal(count, range.size[0] * range.size[1] * range.size[2]);
}

/* A GPU's grid has at most 65,535 groups in y and z. */
static void long_thin_ranges_and_large_groups_run_every_item(void **state)
{
    (void)state;
    static const char source[] =
        "kernel void count(global uint *total, local uint *sum, ulong x, ulong y, ulong z)\n"
        "{\n"
        "    bool first = get_local_id(0) + get_local_id(1) + get_local_id(2) == 0;\n"
        "    if (first) *sum = 0;\n"
        "    barrier(CLK_LOCAL_MEM_FENCE);\n"
        "    size_t j = get_group_id(1) * get_local_size(1) + get_local_id(1);\n"
        "    size_t k = get_group_id(2) * get_local_size(2) + get_local_id(2);\n"
        "    bool agree = j == get_global_id(1) && k == get_global_id(2) && get_global_size(1) >= y &&\n"
        "                 get_num_groups(2) * get_local_size(2) >= z;\n"
        "    if (agree && get_global_id(0) < x && j < y && k < z) atomic_inc(sum);\n"
        "    barrier(CLK_LOCAL_MEM_FENCE);\n"
        "    if (first) atomic_add(total, *sum);\n"
        "}\n";
    Error err = {0};
    Program *counter = NULL;
    expect_ok(program_acquire(found->best, source, "count", "", &counter, &err), &err);
    expect_items_counted(counter, (Range){.dimensions = 3, .size = {1, 1, 4200001}}, false);
    expect_items_counted(counter, (Range){.dimensions = 3, .size = {1, 70001, 1}}, true);
    expect_items_counted(counter, (Range){.dimensions = 3, .size = {1, 1, 70001}}, true);
    expect_items_counted(counter, (Range){.dimensions = 2, .size = {5, 0}}, true);
    int32_t largest = found->best->max_group_items < 1024 ? 256 : 1024;
    expect_items_counted(counter, (Range){.dimensions = 1, .size = {4 * largest}, .group = {largest}}, true);
    program_release(counter);
}

static void a_failed_build_carries_its_log(void **state)
{
    (void)state;
    Error err = {0};
    Program *broken = NULL;
    Status status =
        program_acquire(found->best, "kernel void k(void) { no_such_name = 1; }", "k", "", &broken, &err);
    expect_words(error_message(&err), "CL_BUILD_PROGRAM_FAILURE");
    expect_failure(status, STATUS_UNSUPPORTED, &err, "no_such_name");
    assert_null(broken);
}

typedef struct Worker {
    pthread_t thread;
    HostArray array;
    FakeHeap heap;
    uint32_t successes;
} Worker;

static void *launch_repeatedly(void *argument)
{
    Worker *worker = argument;
    for (int turn = 0; turn < 10; turn++) {
        Error err = {0};
        LaunchResult result;
        worker->successes += launch_increment(program, &worker->heap, array_arg(&worker->array), NULL,
                                              &result, &err) == STATUS_OK;
        error_clear(&err);
    }
    return NULL;
}

static void more_threads_than_lanes_launch_one_program(void **state)
{
    (void)state;
    Worker workers[THREADS];
    for (uint32_t i = 0; i < THREADS; i++) {
        workers[i] =
            (Worker){.array = counting_array(i % 2 ? 100 + i : 600000 + i, i),
                     .heap = i % 4 == 0 ? fake_heap() : fake_heap_forcing((TransferWay)(i % WAY_COUNT))};
        assert_int_equal(pthread_create(&workers[i].thread, NULL, launch_repeatedly, &workers[i]), 0);
    }
    for (uint32_t i = 0; i < THREADS; i++)
        assert_int_equal(pthread_join(workers[i].thread, NULL), 0);
    page_lock_forget_device(found->best);
    for (uint32_t i = 0; i < THREADS; i++) {
        assert_int_equal(workers[i].successes, 10);
        expect_counting(&workers[i].array, i + 10);
        free_array(&workers[i].array);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_way_moves_each_size),
        cmocka_unit_test(new_pages_at_a_locked_address_are_the_ones_that_move),
        cmocka_unit_test(an_array_that_is_only_read_does_not_come_back),
        cmocka_unit_test(an_absent_array_is_never_pinned),
        cmocka_unit_test(the_judge_decides_whether_results_survive_a_fault),
        cmocka_unit_test(only_the_named_parts_of_a_block_come_down),
        cmocka_unit_test(long_thin_ranges_and_large_groups_run_every_item),
        cmocka_unit_test(a_failed_build_carries_its_log),
        cmocka_unit_test(more_threads_than_lanes_launch_one_program),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
