/* Which waits end, and what a quarantine keeps from a device that wakes up later. */
#define _GNU_SOURCE
#include "runtime/context.h"
#include "runtime/device.h"
#include "runtime/pinned_memory.h"
#include "support/faulty.h"
#include "support/runtime_blend.h"

#include <stdlib.h>
#include <unistd.h>

/* PoCL's compiler leaks; the driver's counts stand in for the check. */
int __lsan_is_turned_off(void);
int __lsan_is_turned_off(void)
{
    return 1;
}

enum {
    SMALL = 1000,
    LARGE = 300 * 1000,
    BRIEF_MS = 100,
    /* For a call that must not be overdue, however busy the machine is. */
    AMPLE_MS = 60 * 1000
};

static Discovery *found;
static const Device *device;
static Program *program;
static FakeHeap heap;
static HostArray array;

static void open_device(const char *orders, int32_t limit_ms, size_t count)
{
    faulty_tell("reset; %s", orders);
    found = discover(faulty_driver_path());
    discovery_limit_waits(found, limit_ms);
    device = found->best;
    program = increment_program(device);
    heap = fake_heap();
    array = counting_array(count, 5);
    assert_int_equal(increment(program, &heap, &array), WAY_STAGED);
}

static void await_recovery(void)
{
    faulty_tell("resume");
    device->state->patience.silence_ms = device->state->patience.long_ms = AMPLE_MS;
    device->state->patience.limit_ms = device->state->patience.limit_ms ? AMPLE_MS : 0;
    Error err = {0};
    for (int i = 0; i < AMPLE_MS && quarantine_check(device, &err) != STATUS_OK; i++)
        usleep(1000);
    expect_ok(quarantine_check(device, &err), &err);
    error_clear(&err);
}

static int tear_down(void **state)
{
    (void)state;
    await_recovery();
    free_array(&array);
    program_release(program);
    discovery_free(found);
    return faulty_count("live") != 0 || faulty_count("misuses") != 0;
}

static void expect_launch_to_fail(const char *words)
{
    Error err = {0};
    LaunchResult result;
    expect_failure(launch_increment(program, &heap, array_arg(&array), NULL, &result, &err), STATUS_DEVICE,
                   &err, words);
    assert_false(result.host_changed);
    assert_int_equal(heap.pins, 0);
}

/* What was abandoned runs now, and must not reach the array. */
static void expect_recovery(void)
{
    await_recovery();
    expect_counting(&array, 6);
    increment(program, &heap, &array);
    expect_counting(&array, 7);
}

static void *resume_later(void *milliseconds)
{
    while (faulty_count("faults") == 0)
        usleep(1000);
    usleep(1000 * *(unsigned *)milliseconds);
    faulty_tell("resume");
    return NULL;
}

static void expect_to_outlast(const char *orders, unsigned milliseconds)
{
    pthread_t thread;
    faulty_tell("%s", orders);
    assert_int_equal(pthread_create(&thread, NULL, resume_later, &milliseconds), 0);
    increment(program, &heap, &array);
    assert_int_equal(pthread_join(thread, NULL), 0);
    expect_counting(&array, 7);
}

static void a_limit_ends_the_wait_for_a_kernel_and_the_device_rests_until_it_is_done(void **state)
{
    (void)state;
    open_device("", AMPLE_MS, SMALL);
    device->state->patience.limit_ms = 3 * BRIEF_MS;
    faulty_tell("stall clEnqueueNDRangeKernel 1");
    int64_t objects = faulty_count("live");
    expect_launch_to_fail(
        "clEnqueueReadBuffer did not return on Faulty GPU 0 within 0.3 s, which is all that");
    int64_t kernels = faulty_count("clEnqueueNDRangeKernel");
    expect_launch_to_fail("not used until it answers again: clEnqueueReadBuffer did not return");
    assert_int_equal(faulty_count("clEnqueueNDRangeKernel"), kernels);
    assert_int_equal(faulty_count("live"), objects);
    expect_recovery();
}

static void with_a_limit_no_array_is_lent(void **state)
{
    (void)state;
    open_device("platforms cpu", AMPLE_MS, LARGE);
    for (TransferWay way = WAY_IN_PLACE; way <= WAY_SHARED; way++) {
        heap = fake_heap_forcing(way);
        assert_int_equal(increment(program, &heap, &array), WAY_STAGED);
    }
}

static void by_default_a_staged_transfer_has_a_deadline(void **state)
{
    (void)state;
    open_device("", 0, LARGE);
    device->state->patience.silence_ms = BRIEF_MS;
    faulty_tell("stall clEnqueueWriteBuffer 1");
    expect_launch_to_fail(
        "clWaitForEvents did not return on Faulty GPU 0 within 0.1 s, with no kernel to wait");
    expect_recovery();
}

static void by_default_a_transfer_waits_for_another_launchs_kernel(void **state)
{
    (void)state;
    open_device("", 0, LARGE);
    device->state->patience.silence_ms = BRIEF_MS;
    Error err = {0};
    Lane *other = NULL;
    expect_ok(lane_take(device, &other, &err), &err);
    lane_note_kernels(other, true);
    expect_to_outlast("stall clEnqueueWriteBuffer 1", 3 * BRIEF_MS);
    lane_return(other, false);
}

static void be_impatient(void)
{
    device->state->patience.silence_ms = device->state->patience.long_ms = BRIEF_MS / 2;
}

static void by_default_a_gpu_that_freezes_during_a_kernel_is_left(void **state)
{
    (void)state;
    open_device("", 0, SMALL);
    device->state->patience.silence_ms = device->state->patience.long_ms = 3 * BRIEF_MS;
    faulty_tell("stall clEnqueueNDRangeKernel 1");
    expect_launch_to_fail(
        "did not return on Faulty GPU 0 within 0.3 s, and the device shows no other sign of life");
    expect_recovery();
}

static void by_default_a_pulse_that_fails_is_no_sign_of_life(void **state)
{
    (void)state;
    open_device("", 0, SMALL);
    device->state->patience.silence_ms = BRIEF_MS;
    device->state->patience.long_ms = 5 * BRIEF_MS;
    faulty_tell("linger clEnqueueNDRangeKernel 1; fail clEnqueueReadBuffer 3+ -2");
    expect_launch_to_fail("within 0.5 s, and the device shows no other sign of life");
    expect_recovery();
}

static void last_until_fault(DriverCall *call)
{
    (void)call;
    while (faulty_count("faults") == 0)
        usleep(1000);
}

static void by_default_a_wait_does_not_last_until_its_pulse_is_answered(void **state)
{
    (void)state;
    open_device("", 0, SMALL);
    device->state->patience.silence_ms = BRIEF_MS;
    Error err = {0};
    Lane *lane = NULL;
    expect_ok(lane_take(device, &lane, &err), &err);
    lane_note_kernels(lane, true);
    faulty_tell("linger clEnqueueReadBuffer 1");
    DriverCall call = {
        .device = device, .name = "a kernel", .perform = last_until_fault, .kind = CALL_BOUNDED};
    expect_ok(deadline_call(&call, &err), &err);
    lane_return(lane, false);
}

static void by_default_a_long_kernel_goes_on_while_its_gpu_answers(void **state)
{
    (void)state;
    open_device("", 0, SMALL);
    device->state->patience.silence_ms = 2 * BRIEF_MS;
    device->state->patience.long_ms = 8 * BRIEF_MS;
    int64_t reads = faulty_count("clEnqueueReadBuffer");
    expect_to_outlast("linger clEnqueueNDRangeKernel 1", 1500);
    assert_true(faulty_count("clEnqueueReadBuffer") - reads > 2); /* the array, the fault and pulses */
}

static void by_default_nothing_is_lent_to_a_gpu_that_froze_while_it_rested(void **state)
{
    (void)state;
    open_device("", 0, LARGE);
    device->state->patience.trust_ms = 0;
    for (TransferWay way = WAY_IN_PLACE; way <= WAY_SHARED; way++) {
        heap = fake_heap_forcing(way);
        device->state->patience.silence_ms = BRIEF_MS;
        faulty_tell("stall any 1");
        expect_launch_to_fail("within 0.1 s, with no kernel to wait for");
        assert_int_equal(heap.pins_taken, 0);
        await_recovery();
        heap = fake_heap();
        increment(program, &heap, &array); /* leaves a lane at rest */
    }
    expect_counting(&array, 8);
}

static void by_default_no_memory_is_pinned_for_a_gpu_that_froze_while_it_rested(void **state)
{
    (void)state;
    open_device("", 0, SMALL);
    be_impatient();
    uint8_t *memory = malloc(LARGE);
    assert_non_null(memory);
    faulty_tell("stall any 1");
    Error err = {0};
    PinnedMemory *pinned = NULL;
    expect_failure(pinned_memory_lock(device, memory, LARGE, &pinned, &err), STATUS_DEVICE, &err,
                   "did not return");
    free(memory);
    expect_recovery();
}

static void by_default_dropping_a_stale_lock_has_a_deadline(void **state)
{
    (void)state;
    open_device("", 0, LARGE);
    heap = fake_heap_forcing(WAY_IN_PLACE);
    assert_int_equal(increment(program, &heap, &array), WAY_IN_PLACE);
    heap.epoch++;
    be_impatient();
    faulty_tell("stall any 1");
    expect_launch_to_fail("clEnqueueUnmapMemObject did not return");
    await_recovery();
    assert_int_equal(increment(program, &heap, &array), WAY_IN_PLACE);
    expect_counting(&array, 8);
}

static void by_default_cleaning_up_after_an_error_has_a_deadline(void **state)
{
    (void)state;
    open_device("", 0, SMALL);
    be_impatient();
    faulty_tell("fail clEnqueueNDRangeKernel 1 -5; stall clEnqueueNDRangeKernel 1");
    expect_launch_to_fail("clEnqueueNDRangeKernel failed");
    expect_recovery();
}

typedef struct Loan {
    TransferWay way;
    const char *orders;
} Loan;

static atomic_bool was_awaited_to_the_end;

static void *resume_after_any_deadline(void *unused)
{
    while (faulty_count("faults") == 0)
        usleep(1000);
    usleep(1000 * 5 * BRIEF_MS);
    was_awaited_to_the_end = !quarantine_is_on(device);
    faulty_tell("resume");
    return unused;
}

/* A command that ran after the launch had returned would write to whatever lies there by then. */
static void by_default_a_launch_outlasts_every_command_on_its_array(void **state)
{
    (void)state;
    static const Loan loans[] = {
        {WAY_IN_PLACE, "stall clEnqueueWriteBuffer 1"},
        {WAY_IN_PLACE, "stall clEnqueueWriteBuffer 1; fail clFlush 1 -5"},
        {WAY_SHARED, "stall clEnqueueNDRangeKernel 1"},
        {WAY_SHARED, "stall clEnqueueNDRangeKernel 1; fail clEnqueueReadBuffer 1 -5"},
    };
    open_device("", 0, LARGE);
    device->state->patience.trust_ms = AMPLE_MS;
    for (const Loan *loan = loans; loan < loans + COUNT_OF(loans); loan++) {
        heap = fake_heap_forcing(loan->way);
        assert_int_equal(increment(program, &heap, &array), loan->way);
        be_impatient();
        faulty_tell("%s", loan->orders);
        was_awaited_to_the_end = false;
        pthread_t thread;
        assert_int_equal(pthread_create(&thread, NULL, resume_after_any_deadline, NULL), 0);
        Error err = {0};
        LaunchResult result;
        if (launch_increment(program, &heap, array_arg(&array), NULL, &result, &err) != STATUS_OK)
            error_clear(&err);
        bool outlasted = was_awaited_to_the_end;
        assert_int_equal(pthread_join(thread, NULL), 0);
        assert_true(outlasted);
        await_recovery();
    }
}

static void by_default_a_loan_ends_when_the_driver_says_that_the_gpu_is_gone(void **state)
{
    (void)state;
    static const Loan loans[] = {
        {WAY_IN_PLACE, "stall clEnqueueWriteBuffer 1; vanish clWaitForEvents 1; hang clWaitForEvents 1"},
        {WAY_SHARED, "stall clEnqueueNDRangeKernel 1; vanish clWaitForEvents 1; hang clWaitForEvents 1"},
    };
    open_device("", 0, LARGE);
    device->state->patience.trust_ms = AMPLE_MS;
    for (const Loan *loan = loans; loan < loans + COUNT_OF(loans); loan++) {
        heap = fake_heap_forcing(loan->way);
        assert_int_equal(increment(program, &heap, &array), loan->way);
        faulty_tell("%s; hang clFinish 1+", loan->orders);
        Error err = {0};
        LaunchResult result;
        expect_failure(launch_increment(program, &heap, array_arg(&array), NULL, &result, &err),
                       STATUS_DEVICE, &err, "the device is no longer available");
        assert_int_equal(heap.pins, 0);
        await_recovery();
    }
}

/* Returns whether the launch made that call. */
static bool survive_stall(Blend *blend, Program *blender, const char *function, int call)
{
    Error err = {0};
    blend_check(blend, blender, &heap);
    blend_refill(blend, 1);
    be_impatient();
    faulty_tell("stall %s %d", function, call);
    Status status = blend_launch(blend, blender, &heap, &err);
    bool struck = faulty_count("faults") > 0;
    await_recovery();
    if (struck)
        expect_failure(status, STATUS_DEVICE, &err, "did not return on Faulty GPU 0");
    error_clear(&err);
    assert_int_equal(heap.pins, 0);
    if (status == STATUS_OK)
        blend_expect_done(blend);
    else if (blend->result.host_changed)
        blend_expect_old_or_new(blend);
    else
        blend_expect_untouched(blend);
    return struck;
}

static void by_default_a_gpu_may_freeze_at_any_command_of_a_staged_launch(void **state)
{
    (void)state;
    static const char *const functions[] = {"clEnqueueWriteBuffer", "clEnqueueNDRangeKernel",
                                            "clEnqueueReadBuffer", "clEnqueueMarker"};
    open_device("", 0, SMALL);
    Program *blender = blend_program(device);
    int struck[COUNT_OF(functions)] = {0};
    for (uint32_t slices = 0; slices <= 2; slices++) {
        Blend blend = {.range = {.dimensions = 1, .size = {slices == 0 ? SMALL : LARGE / 4}, .group = {64}},
                       .rule = {.mode = BLEND_ACCUMULATES}};
        blend_prepare(&blend);
        heap = fake_heap_forcing(WAY_STAGED);
        heap.host.forced_slices = slices;
        for (size_t i = 0; i < COUNT_OF(functions); i++)
            for (int call = 1; survive_stall(&blend, blender, functions[i], call); call++)
                struck[i]++;
        blend_free(&blend);
    }
    for (size_t i = 0; i < COUNT_OF(functions); i++)
        assert_true(struck[i] >= 3);
    program_release(blender);
}

static void a_long_kernel_goes_on_while_its_server_answers(void **state)
{
    (void)state;
    open_device("remote", 0, SMALL);
    device->state->patience.silence_ms = 5 * BRIEF_MS;
    int64_t queues = faulty_count("clCreateCommandQueue");
    expect_to_outlast("stall clEnqueueNDRangeKernel 1", 1500);
    assert_true(faulty_count("clCreateCommandQueue") > queues);
}

static void a_frozen_server_is_noticed_during_a_kernel(void **state)
{
    (void)state;
    open_device("remote", 0, SMALL);
    device->state->patience.silence_ms = 3 * BRIEF_MS;
    faulty_tell("stall clEnqueueNDRangeKernel 1; hang clCreateCommandQueue 1+");
    expect_launch_to_fail("on Faulty GPU 0 within 0.3 s, so its server seems to be frozen");
    expect_recovery();
}

static void a_frozen_server_is_noticed_as_a_kernel_is_queued(void **state)
{
    (void)state;
    open_device("remote", 0, SMALL);
    device->state->patience.silence_ms = 3 * BRIEF_MS;
    faulty_tell("hang clEnqueueNDRangeKernel 1; hang clCreateCommandQueue 1+");
    expect_launch_to_fail("so its server seems to be frozen");
    expect_recovery();
}

static void a_dead_server_is_noticed_whether_the_wait_lies_or_blocks(void **state)
{
    (void)state;
    open_device("remote", 0, SMALL);
    static const char words[] =
        "clEnqueueReadBuffer failed on Faulty GPU 0: the driver says that the device is no";
    faulty_tell("vanish clEnqueueNDRangeKernel 1");
    expect_launch_to_fail(words);
    faulty_tell("resume; vanish clEnqueueNDRangeKernel 1; hang clEnqueueReadBuffer 1");
    expect_launch_to_fail(words);
    expect_recovery();
}

static void expect_build_to_fail(const char *words)
{
    Error err = {0};
    Program *other = NULL;
    expect_failure(program_acquire(device, "kernel void k() {}", "k", "", &other, &err), STATUS_DEVICE, &err,
                   words);
}

static void a_build_that_hangs_is_left_behind(void **state)
{
    (void)state;
    open_device("remote", 0, SMALL);
    device->state->patience.long_ms = BRIEF_MS;
    faulty_tell("hang clBuildProgram 1");
    expect_build_to_fail("clBuildProgram did not return on Faulty GPU 0");
    expect_recovery();
}

static void a_frozen_server_is_noticed_during_a_build(void **state)
{
    (void)state;
    open_device("remote", 0, SMALL);
    device->state->patience.silence_ms = 3 * BRIEF_MS;
    device->state->patience.long_ms = AMPLE_MS;
    faulty_tell("hang clBuildProgram 1; hang clEnqueueWriteBuffer 1+");
    expect_build_to_fail("within 0.3 s, so its server seems to be frozen");
    expect_recovery();
}

static void a_frozen_server_is_noticed_before_a_build_beside_a_kernel(void **state)
{
    (void)state;
    open_device("remote", 0, SMALL);
    device->state->patience.silence_ms = 3 * BRIEF_MS;
    device->state->patience.long_ms = AMPLE_MS;
    faulty_tell("hang clBuildProgram 1; hang clCreateCommandQueue 1+");
    atomic_fetch_add(&device->state->backlog.launches_with_kernels, 1);
    expect_build_to_fail("within 0.3 s, so its server seems to be frozen");
    atomic_fetch_sub(&device->state->backlog.launches_with_kernels, 1);
    expect_recovery();
}

static void a_long_build_goes_on_while_its_server_answers(void **state)
{
    (void)state;
    open_device("remote", 0, SMALL);
    device->state->patience.silence_ms = 5 * BRIEF_MS;
    int64_t writes = faulty_count("clEnqueueWriteBuffer");
    faulty_tell("hang clBuildProgram 1");
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, resume_later, &(unsigned){1800}), 0);
    Error err = {0};
    Program *other = NULL;
    expect_ok(program_acquire(device, "kernel void k() {}", "k", "", &other, &err), &err);
    assert_int_equal(pthread_join(thread, NULL), 0);
    program_release(other);
    assert_true(faulty_count("clEnqueueWriteBuffer") > writes);
}

static void what_a_call_makes_too_late_is_released(void **state)
{
    (void)state;
    static const char *const functions[] = {"clCreateCommandQueue", "clCreateBuffer", "clEnqueueMapBuffer",
                                            "clEnqueueWriteBuffer", "clFlush"};
    open_device("", AMPLE_MS, LARGE);
    for (size_t i = 0; i < COUNT_OF(functions); i++) {
        lane_pool_empty(device);
        device->state->patience.limit_ms = 2 * BRIEF_MS;
        faulty_tell("hang %s 1", functions[i]);
        expect_launch_to_fail("did not return");
        await_recovery();
    }
    expect_recovery();
}

static void a_context_that_is_slow_to_release_is_not_used_for_a_ping(void **state)
{
    (void)state;
    open_device("remote", 0, SMALL);
    free_array(&array);
    program_release(program);
    pthread_t thread;
    faulty_tell("hang clReleaseContext 1");
    int64_t queues = faulty_count("clCreateCommandQueue");
    assert_int_equal(pthread_create(&thread, NULL, resume_later, &(unsigned){1200}), 0);
    discovery_free(found);
    assert_int_equal(pthread_join(thread, NULL), 0);
    assert_int_equal(faulty_count("clCreateCommandQueue"), queues);
}

#define TEST(name) cmocka_unit_test_teardown(name, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_limit_ends_the_wait_for_a_kernel_and_the_device_rests_until_it_is_done),
        TEST(with_a_limit_no_array_is_lent),
        TEST(by_default_a_staged_transfer_has_a_deadline),
        TEST(by_default_a_transfer_waits_for_another_launchs_kernel),
        TEST(by_default_a_gpu_that_freezes_during_a_kernel_is_left),
        TEST(by_default_a_pulse_that_fails_is_no_sign_of_life),
        TEST(by_default_a_wait_does_not_last_until_its_pulse_is_answered),
        TEST(by_default_a_long_kernel_goes_on_while_its_gpu_answers),
        TEST(by_default_nothing_is_lent_to_a_gpu_that_froze_while_it_rested),
        TEST(by_default_no_memory_is_pinned_for_a_gpu_that_froze_while_it_rested),
        TEST(by_default_dropping_a_stale_lock_has_a_deadline),
        TEST(by_default_cleaning_up_after_an_error_has_a_deadline),
        TEST(by_default_a_launch_outlasts_every_command_on_its_array),
        TEST(by_default_a_loan_ends_when_the_driver_says_that_the_gpu_is_gone),
        TEST(by_default_a_gpu_may_freeze_at_any_command_of_a_staged_launch),
        TEST(a_long_kernel_goes_on_while_its_server_answers),
        TEST(a_frozen_server_is_noticed_during_a_kernel),
        TEST(a_frozen_server_is_noticed_as_a_kernel_is_queued),
        TEST(a_dead_server_is_noticed_whether_the_wait_lies_or_blocks),
        TEST(a_build_that_hangs_is_left_behind),
        TEST(a_frozen_server_is_noticed_during_a_build),
        TEST(a_frozen_server_is_noticed_before_a_build_beside_a_kernel),
        TEST(a_long_build_goes_on_while_its_server_answers),
        TEST(what_a_call_makes_too_late_is_released),
        cmocka_unit_test(a_context_that_is_slow_to_release_is_not_used_for_a_ping),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
