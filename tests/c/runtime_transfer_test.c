/* The choice of way, stale page locks and failing calls, on the mock driver, whose bus uses locked pages even
 * after they have left the heap. */
#include "runtime/buffer_pool.h"
#include "support/runtime_fixture.h"

enum {
    SMALL = 100,
    LARGE = 600 * 1000 + 7
};

static MockDriver *mock;
static Discovery *found;
static Program *program;
static FakeHeap heap;
static HostArray array;

static void open_device(bool unified)
{
    mock = mock_driver_reset((MockSetup){
        .platform_count = 1, .devices = {{.name = "Card", .type = CL_DEVICE_TYPE_GPU, .unified = unified}}});
    found = discover(mock_driver_path());
    program = increment_program(found->best);
    heap = fake_heap();
    heap.mock = mock;
}

static void close_device(void)
{
    program_release(program);
    discovery_free(found);
    assert_int_equal(mock->live_objects, 0);
    assert_int_equal(mock->overlapping_page_locks, 0);
}

static int set_up(void **state)
{
    (void)state;
    open_device(false);
    array = counting_array(LARGE, 0);
    return 0;
}

static int tear_down(void **state)
{
    (void)state;
    close_device();
    free_array(&array);
    return 0;
}

/* New contents each time, so that old pages cannot pass for the right ones. */
static TransferWay checked_increment(HostArray *subject)
{
    static uint32_t seed;
    seed += 10;
    refill_array(subject, seed);
    TransferWay way = increment(program, &heap, subject);
    expect_counting(subject, seed + 1);
    return way;
}

static void launch_until_locked(HostArray *subject)
{
    for (int i = 0; i < 40; i++)
        if (checked_increment(subject) == WAY_IN_PLACE)
            return;
    assert_int_equal(checked_increment(subject), WAY_IN_PLACE);
}

static void an_array_that_keeps_coming_back_is_locked_once(void **state)
{
    (void)state;
    assert_int_equal(checked_increment(&array), WAY_STAGED);
    assert_int_equal(checked_increment(&array), WAY_STAGED);
    for (int i = 0; i < 5; i++)
        assert_int_equal(checked_increment(&array), WAY_IN_PLACE);
    assert_int_equal(mock->page_locks_made, 1);
}

static void small_arrays_copying_pins_and_concurrent_collectors_are_staged(void **state)
{
    (void)state;
    HostArray small = counting_array(SMALL, 0);
    for (int i = 0; i < 4; i++)
        assert_int_equal(checked_increment(&small), WAY_STAGED);
    free_array(&small);
    heap.host.pins_copy = true;
    for (int i = 0; i < 4; i++)
        assert_int_equal(checked_increment(&array), WAY_STAGED);
    heap.host.pins_copy = false;
    heap.epoch = EPOCH_UNKNOWN;
    for (int i = 0; i < 4; i++)
        assert_int_equal(checked_increment(&array), WAY_STAGED);
    assert_int_equal(mock->page_locks_made, 0);
}

static void a_collection_between_launches_ends_the_lock(void **state)
{
    (void)state;
    launch_until_locked(&array);
    fake_heap_collect(&heap);
    launch_until_locked(&array);
    assert_int_equal(mock->page_locks_made, 2);
}

static void a_collection_just_before_either_pin_is_noticed(void **state)
{
    (void)state;
    for (unsigned pin = 1; pin <= 2; pin++) {
        launch_until_locked(&array);
        heap.collecting_pin = heap.pins_taken + pin;
        assert_int_not_equal(checked_increment(&array), WAY_IN_PLACE);
    }
}

static void a_new_array_at_a_locked_address_gets_its_own_lock(void **state)
{
    (void)state;
    launch_until_locked(&array);
    mock->detach_locked_pages(); /* G1 frees a large array and its pages without a full collection */
    HostArray successor = {
        .values = array.values + 5000, .count = array.count - 5000, .identity = UINT64_MAX};
    launch_until_locked(&successor);
    assert_int_equal(mock->page_locks_made, 2);
}

static void the_lock_of_a_dead_array_is_released(void **state)
{
    (void)state;
    launch_until_locked(&array);
    int with_lock = mock->live_objects;
    array.dead = true;
    HostArray other = counting_array(LARGE, 0);
    checked_increment(&other);
    assert_int_equal(mock->live_objects, with_lock - 1);
    free_array(&other);
}

static void locking_backs_off_when_it_does_not_pay(void **state)
{
    (void)state;
    for (int i = 0; i < 40; i++) {
        checked_increment(&array);
        fake_heap_collect(&heap);
    }
    assert_in_range(mock->page_locks_made, 2, 4);
}

static bool tolerates(ArrayHost *host)
{
    (void)host;
    return true;
}

static void sharing_needs_a_brief_kernel_or_a_tolerant_collector(void **state)
{
    (void)state;
    close_device();
    open_device(true);
    assert_int_equal(checked_increment(&array), WAY_STAGED);
    HostArray medium = counting_array(10000, 0);
    assert_int_equal(checked_increment(&medium), WAY_STAGED);
    /* It takes microseconds, though on a busy machine any one launch may seem long. */
    for (int tries = 0; checked_increment(&medium) != WAY_SHARED; tries++)
        assert_true(tries < 100);
    free_array(&medium);
    heap.host.tolerates_long_pins = tolerates;
    HostArray longer = counting_array(LARGE + 1, 0);
    assert_int_equal(checked_increment(&longer), WAY_SHARED);
    free_array(&longer);
}

static void idle_buffers_are_reused_and_bounded(void **state)
{
    (void)state;
    Error err = {0};
    Buffer buffers[2 * MAX_IDLE_BUFFERS];
    int before = mock->live_objects;
    for (size_t i = 0; i < COUNT_OF(buffers); i++)
        expect_ok(buffer_take(found->best, 100, &buffers[i], &err), &err);
    for (size_t i = 0; i < COUNT_OF(buffers); i++)
        buffer_return(found->best, buffers[i]);
    assert_int_equal(mock->live_objects - before, MAX_IDLE_BUFFERS);
    unsigned calls = mock->calls;
    expect_ok(buffer_take(found->best, 200, &buffers[0], &err), &err);
    assert_int_equal(mock->calls, calls);
    buffer_return(found->best, buffers[0]);
    for (size_t i = 0; i < 3; i++)
        expect_ok(buffer_take(found->best, MOCK_MEMORY_BYTES / 4, &buffers[i], &err), &err);
    for (size_t i = 0; i < 3; i++)
        buffer_return(found->best, buffers[i]);
    assert_int_equal(mock->live_objects - before, 1);
}

/* Returns whether the launch made that many calls. */
static bool survive_failing_call(unsigned call, HostArray *subject)
{
    refill_array(subject, 0);
    mock->failed_function = NULL;
    mock->setup.failing_call = mock->calls + call;
    Error err = {0};
    LaunchResult result = {0};
    Status status = launch_increment(program, &heap, array_arg(subject), NULL, &result, &err);
    mock->setup.failing_call = 0;
    assert_int_equal(heap.pins, 0);
    if (status == STATUS_OK) {
        expect_counting(subject, 1);
    } else {
        expect_words(error_message(&err), mock->failed_function);
        expect_failure(status, STATUS_DEVICE, &err, "failed on Card with CL_OUT_OF_RESOURCES");
        if (!result.host_changed)
            expect_counting(subject, 0);
        assert_false(result.host_changed && mock->kernel_runs == 0);
    }
    checked_increment(subject);
    return mock->failed_function != NULL;
}

static void after_any_failing_call_the_report_is_true_and_the_next_launch_works(void **state)
{
    (void)state;
    HostArray small = counting_array(SMALL, 0);
    const struct {
        bool unified;
        bool forces_way;
        TransferWay way;
        HostArray *subject;
    } cases[] = {{false, true, WAY_STAGED, &small},
                 {false, true, WAY_STAGED, &array},
                 {true, false, WAY_STAGED, &array},
                 {false, true, WAY_IN_PLACE, &array},
                 {true, true, WAY_SHARED, &small}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        unsigned call = 0;
        do {
            close_device();
            open_device(cases[i].unified);
            heap.host.forces_way = cases[i].forces_way;
            heap.host.forced_way = cases[i].way;
        } while (survive_failing_call(++call, cases[i].subject));
        assert_true(call > 10);
    }
    free_array(&small);
}

static Status increment_kept(HostArray *subject, Kept *kept, LaunchResult *result, Error *err)
{
    LaunchArg data = array_arg(subject);
    data.kept = kept;
    return launch_increment(program, &heap, data, NULL, result, err);
}

static void a_kept_array_moves_once_each_way(void **state)
{
    (void)state;
    Error err = {0};
    LaunchResult result = {0};
    for (int way = 0; way < WAY_COUNT; way++) {
        Kept kept = {0};
        heap = fake_heap_forcing((TransferWay)way);
        refill_array(&array, 0);
        for (int launches = 0; launches < 3; launches++) {
            expect_ok(increment_kept(&array, &kept, &result, &err), &err);
            assert_int_equal(result.bytes_up + result.bytes_down, launches == 0 ? kept.bytes : 0);
        }
        expect_counting(&array, 0);
        for (int downloads = 0; downloads < 2; downloads++) {
            expect_ok(launch_download(&kept, &heap.host, &array, &result, &err), &err);
            assert_int_equal(result.bytes_down, downloads == 0 ? kept.bytes : 0);
        }
        expect_counting(&array, 3);
        kept_clear(&kept);
    }
}

/* Two launches and a download. Returns whether they made that many calls. */
static bool keep_through_failing_call(unsigned call, HostArray *subject)
{
    Kept kept = {0};
    Error err = {0};
    LaunchResult result = {0};
    uint32_t finished = 0;
    refill_array(subject, 0);
    mock->failed_function = NULL;
    mock->setup.failing_call = mock->calls + call;
    while (finished < 2 && increment_kept(subject, &kept, &result, &err) == STATUS_OK)
        finished++;
    bool lost = result.host_changed;
    assert_false(lost && finished != 1);
    if (launch_download(&kept, &heap.host, subject, &result, &err) != STATUS_OK)
        expect_ok(launch_download(&kept, &heap.host, subject, &result, &err), &err);
    mock->setup.failing_call = 0;
    expect_counting(subject, lost ? 0 : finished);
    assert_int_equal(heap.pins, 0);
    error_clear(&err);
    kept_clear(&kept);
    return mock->failed_function != NULL;
}

static void after_any_failing_call_kept_results_survive_or_are_reported_lost(void **state)
{
    (void)state;
    HostArray small = counting_array(SMALL, 0);
    HostArray *subjects[] = {&small, &array};
    for (size_t i = 0; i < COUNT_OF(subjects); i++) {
        unsigned call = 0;
        do {
            close_device();
            open_device(false);
        } while (keep_through_failing_call(++call, subjects[i]));
        assert_true(call > 15);
    }
    free_array(&small);
}

static void after_any_failing_call_in_a_build_the_next_build_works(void **state)
{
    (void)state;
    unsigned call = 0;
    do {
        program_release(program);
        discovery_free(found);
        assert_int_equal(mock->live_objects, 0);
        found = discover(mock_driver_path());
        mock->failed_function = NULL;
        mock->setup.failing_call = mock->calls + ++call;
        Error err = {0};
        Status status = program_acquire(found->best, "", "k", "", &program, &err);
        mock->setup.failing_call = 0;
        if (mock->failed_function)
            expect_failure(status, STATUS_DEVICE, &err, mock->failed_function);
        program_release(program);
        program = increment_program(found->best);
    } while (mock->failed_function);
    assert_true(call > 5);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(an_array_that_keeps_coming_back_is_locked_once),
        TEST(small_arrays_copying_pins_and_concurrent_collectors_are_staged),
        TEST(a_collection_between_launches_ends_the_lock),
        TEST(a_collection_just_before_either_pin_is_noticed),
        TEST(a_new_array_at_a_locked_address_gets_its_own_lock),
        TEST(the_lock_of_a_dead_array_is_released),
        TEST(locking_backs_off_when_it_does_not_pay),
        TEST(sharing_needs_a_brief_kernel_or_a_tolerant_collector),
        TEST(idle_buffers_are_reused_and_bounded),
        TEST(after_any_failing_call_the_report_is_true_and_the_next_launch_works),
        TEST(a_kept_array_moves_once_each_way),
        TEST(after_any_failing_call_kept_results_survive_or_are_reported_lost),
        TEST(after_any_failing_call_in_a_build_the_next_build_works),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
