/* The faulty driver does what its header says, so that the tests that rely on it can fail. */
#define _GNU_SOURCE
#include "runtime/context.h"
#include "runtime/device.h"
#include "support/faulty.h"
#include "support/runtime_fixture.h"

#include <unistd.h>

/* PoCL's compiler leaks; the driver's counts stand in for the check. */
int __lsan_is_turned_off(void);
int __lsan_is_turned_off(void)
{
    return 1;
}

typedef struct Rig {
    Discovery *found;
    const ClApi *api;
    cl_context context;
    cl_command_queue queue;
    cl_mem buffer;
} Rig;

static Rig rig;

static int set_up(void **state)
{
    (void)state;
    faulty_tell("reset");
    Error err = {0};
    rig.found = discover(faulty_driver_path());
    const DeviceState *device = rig.found->best->state;
    expect_ok(device_require_context(rig.found->best, &err), &err);
    rig.api = device->api;
    rig.context = device->context;
    rig.queue = rig.api->CreateCommandQueue(rig.context, device->id, 0, NULL);
    rig.buffer = rig.api->CreateBuffer(rig.context, CL_MEM_COPY_HOST_PTR, sizeof(int), &(int){0}, NULL);
    return !rig.queue || !rig.buffer;
}

static int tear_down(void **state)
{
    (void)state;
    faulty_tell("resume");
    rig.api->ReleaseMemObject(rig.buffer);
    rig.api->ReleaseCommandQueue(rig.queue);
    discovery_free(rig.found);
    return faulty_count("live") != 0 || faulty_count("bytes") != 0 || faulty_count("misuses") != 0;
}

static cl_int store(int value)
{
    return rig.api->EnqueueWriteBuffer(rig.queue, rig.buffer, CL_TRUE, 0, sizeof value, &value, 0, NULL,
                                       NULL);
}

static int load(void)
{
    int value = -1;
    assert_int_equal(
        rig.api->EnqueueReadBuffer(rig.queue, rig.buffer, CL_TRUE, 0, sizeof value, &value, 0, NULL, NULL),
        0);
    return value;
}

static void a_kernel_runs_on_pocl_and_calls_are_counted(void **state)
{
    (void)state;
    Program *program = increment_program(rig.found->best);
    FakeHeap heap = fake_heap();
    HostArray array = counting_array(1000, 5);
    assert_int_equal(increment(program, &heap, &array), WAY_STAGED);
    expect_counting(&array, 6);
    assert_int_equal(faulty_count("clBuildProgram"), 1);
    assert_int_equal(faulty_count("clEnqueueNDRangeKernel"), 1);
    assert_int_equal(faulty_count("programs"), 1);
    free_array(&array);
    program_release(program);
}

static void the_nth_call_fails_early_or_late(void **state)
{
    (void)state;
    faulty_tell("fail clEnqueueWriteBuffer 2 -77");
    assert_int_equal(store(1), CL_SUCCESS);
    assert_null(faulty_first_fault());
    assert_int_equal(store(2), -77);
    assert_int_equal(load(), 1);
    assert_int_equal(store(3), CL_SUCCESS);
    assert_string_equal(faulty_first_fault(), "clEnqueueWriteBuffer");

    faulty_tell("resume; fail-late any 1+ -5");
    assert_int_equal(store(4), -5);
    assert_int_equal(rig.api->Flush(rig.queue), -5);
    assert_int_equal(faulty_count("faults"), 2);
    faulty_tell("resume");
    assert_int_equal(load(), 4);
}

static void a_lost_device_fails_every_call_until_it_is_back(void **state)
{
    (void)state;
    faulty_tell("lose clFinish 1 -2");
    assert_int_equal(store(1), CL_SUCCESS);
    assert_int_equal(rig.api->Finish(rig.queue), -2);
    assert_int_equal(store(2), -2);
    cl_int code = CL_SUCCESS;
    assert_null(rig.api->CreateBuffer(rig.context, 0, 4, NULL, &code));
    assert_int_equal(code, -2);
    faulty_tell("resume");
    assert_int_equal(load(), 1);
}

static void *finish_queue(void *code)
{
    *(cl_int *)code = rig.api->Finish(rig.queue);
    return NULL;
}

static void expect_finish_to_block(void)
{
    pthread_t thread;
    cl_int code = 1;
    assert_int_equal(pthread_create(&thread, NULL, finish_queue, &code), 0);
    while (faulty_count("clFinish") == 0)
        os_yield();
    usleep(50 * 1000);
    assert_int_not_equal(pthread_tryjoin_np(thread, NULL), 0);
    faulty_tell("reset");
    assert_int_equal(pthread_join(thread, NULL), 0);
    assert_int_equal(code, CL_SUCCESS);
}

static void waits_block_in_a_hang_and_on_a_stalled_device(void **state)
{
    (void)state;
    faulty_tell("reset; hang clFinish 1");
    expect_finish_to_block();
    faulty_tell("stall clEnqueueWriteBuffer 1");
    const int value = 9;
    assert_int_equal(
        rig.api->EnqueueWriteBuffer(rig.queue, rig.buffer, CL_FALSE, 0, sizeof value, &value, 0, NULL, NULL),
        0);
    expect_finish_to_block();
    assert_int_equal(load(), 9);
}

static void memory_runs_out_and_a_stale_handle_is_noticed(void **state)
{
    (void)state;
    faulty_tell("memory 4000");
    cl_int code = CL_SUCCESS;
    assert_null(rig.api->CreateBuffer(rig.context, 0, 1001, NULL, &code));
    assert_int_equal(code, CL_INVALID_BUFFER_SIZE);
    cl_mem buffers[4];
    for (size_t i = 0; i < COUNT_OF(buffers); i++)
        buffers[i] = rig.api->CreateBuffer(rig.context, 0, 1000, NULL, &code);
    assert_int_equal(code, CL_MEM_OBJECT_ALLOCATION_FAILURE);
    assert_int_equal(faulty_count("buffers"), 5); /* with the rig's and the pulse's */
    for (size_t i = 0; i < 3; i++)
        assert_int_equal(rig.api->ReleaseMemObject(buffers[i]), CL_SUCCESS);
    assert_int_equal(rig.api->ReleaseMemObject(buffers[0]), CL_INVALID_MEM_OBJECT);
    assert_int_equal(faulty_count("misuses"), 1);
    faulty_tell("reset");
}

static void doubles_do_not_compile_where_there_are_none(void **state)
{
    (void)state;
    faulty_tell("no-doubles");
    Error err = {0};
    Program *program = NULL;
    expect_failure(
        program_acquire(rig.found->best, "kernel void k(global double *d) {}", "k", "", &program, &err),
        STATUS_UNSUPPORTED, &err, "this_device_has_no_doubles");
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_kernel_runs_on_pocl_and_calls_are_counted),
        TEST(the_nth_call_fails_early_or_late),
        TEST(a_lost_device_fails_every_call_until_it_is_back),
        TEST(waits_block_in_a_hang_and_on_a_stalled_device),
        TEST(memory_runs_out_and_a_stale_handle_is_noticed),
        TEST(doubles_do_not_compile_where_there_are_none),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
