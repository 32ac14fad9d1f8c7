/* Build options, the program cache and the choice of groups, on the mock driver. */
#include "runtime/program_cache.h"
#include "support/runtime_fixture.h"

#include <stdio.h>

static MockDriver *mock;
static Discovery *found;
static Program *on_gpu;
static Program *on_cpu;

static int set_up(void **state)
{
    (void)state;
    mock = mock_driver_reset(
        (MockSetup){.platform_count = 1,
                    .devices = {{.name = "Card", .type = CL_DEVICE_TYPE_GPU, .compute_units = 4},
                                {.name = "Chip", .type = CL_DEVICE_TYPE_CPU, .compute_units = 4}}});
    found = discover(mock_driver_path());
    on_gpu = increment_program(found->first_gpu);
    on_cpu = increment_program(found->first_cpu);
    return 0;
}

static int tear_down(void **state)
{
    (void)state;
    program_release(on_gpu);
    program_release(on_cpu);
    discovery_free(found);
    return mock->live_objects;
}

static const char *options_for(Device device, PlanNeeds needs, bool fast_math)
{
    Error err = {0};
    const char *options = "";
    expect_ok(program_options(&device, &needs, fast_math, &options, &err), &err);
    return options;
}

static void exact_division_is_asked_for_or_emulated(void **state)
{
    (void)state;
    const PlanNeeds divides = {.exact_float_divide = true};
    expect_words(options_for((Device){.exact_float_divide = true}, divides, false),
                 "-cl-fp32-correctly-rounded");
    expect_words(options_for((Device){.doubles = true}, divides, false), "-DMERAPI_DIVIDE_IN_DOUBLE");
    assert_string_equal(options_for((Device){0}, (PlanNeeds){0}, false), "-cl-std=CL1.2 -w");
    assert_string_equal(options_for((Device){0}, (PlanNeeds){0}, true), "-cl-std=CL1.2 -w -cl-mad-enable");
}

static void each_lack_is_stated(void **state)
{
    (void)state;
    const struct {
        PlanNeeds needs;
        const char *words;
    } cases[] = {{{.doubles = true}, "cl_khr_fp64), which Card lacks"},
                 {{.long_atomics = true}, "cl_khr_int64_base_atomics"},
                 {{.float_denormals = true}, "denormal"},
                 {{.exact_float_divide = true}, "correctly rounded"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Error err = {0};
        const char *options = NULL;
        expect_failure(program_options(&(Device){.name = "Card"}, &cases[i].needs, false, &options, &err),
                       STATUS_UNSUPPORTED, &err, cases[i].words);
    }
}

static bool needs_build(const char *source, const char *kernel_name, const char *options)
{
    unsigned before = mock->builds;
    Error err = {0};
    Program *program = NULL;
    expect_ok(program_acquire(found->first_gpu, source, kernel_name, options, &program, &err), &err);
    program_release(program);
    return mock->builds > before;
}

static void the_key_is_source_name_options_and_device(void **state)
{
    (void)state;
    assert_ptr_not_equal(on_gpu, on_cpu);
    assert_true(needs_build("a", "k", ""));
    assert_true(needs_build("b", "k", ""));
    assert_true(needs_build("a", "l", ""));
    assert_true(needs_build("a", "k", "-w"));
    assert_false(needs_build("a", "k", ""));
}

static void the_cache_evicts_the_least_recent_but_not_from_under_an_owner(void **state)
{
    (void)state;
    assert_true(needs_build("favourite", "k", ""));
    for (int i = 0; i < 2 * MAX_CACHED_PROGRAMS; i++) {
        char source[16];
        assert_true(snprintf(source, sizeof source, "%d", i) > 0);
        assert_true(needs_build(source, "k", ""));
        assert_false(needs_build("favourite", "k", ""));
    }
    assert_true(needs_build("0", "k", ""));
    assert_in_range(mock->live_objects, 2 * MAX_CACHED_PROGRAMS, 2 * MAX_CACHED_PROGRAMS + 10);
    FakeHeap heap = fake_heap();
    HostArray array = counting_array(10, 0);
    increment(on_gpu, &heap, &array);
    expect_counting(&array, 1);
    free_array(&array);
}

static void expect_group(Program *program, Range range, bool uses_groups, uint32_t private_bytes, int x,
                         int y, int z)
{
    Error err = {0};
    expect_ok(range_choose_group(&range, program, uses_groups, private_bytes, &err), &err);
    assert_int_equal(range.group[0], x);
    assert_int_equal(range.group[1], y);
    assert_int_equal(range.group[2], z);
}

#define RANGE(count, ...) ((Range){.dimensions = (count), .size = {__VA_ARGS__}})

static void a_kernel_that_sees_its_group_gets_the_largest_divisors(void **state)
{
    (void)state;
    expect_group(on_gpu, RANGE(1, 1000), true, 0, 250, 1, 1);
    expect_group(on_cpu, RANGE(1, 1000), true, 0, 250, 1, 1);
    expect_group(on_gpu, RANGE(1, 1009), true, 0, 1, 1, 1);
    expect_group(on_gpu, RANGE(2, 12, 100), true, 0, 12, 20, 1);
    expect_group(on_gpu, RANGE(3, 4, 6, 35), true, 0, 4, 6, 7);
    expect_group(on_gpu, RANGE(3, 1, 1, 256), true, 0, 1, 1, 64); /* the device's limit in z */
}

static void any_other_gets_a_group_shaped_like_its_range(void **state)
{
    (void)state;
    expect_group(on_gpu, RANGE(1, 1000003), false, 0, 256, 1, 1);
    expect_group(on_gpu, RANGE(1, INT32_MAX), false, 0, 256, 1, 1);
    expect_group(on_gpu, RANGE(2, 4095, 4095), false, 0, 32, 8, 1);
    expect_group(on_gpu, RANGE(2, 1, 5000000), false, 0, 1, 256, 1);
    expect_group(on_gpu, RANGE(2, 5000000, 2), false, 0, 128, 2, 1);
    expect_group(on_gpu, RANGE(3, 1, 1, 5000000), false, 0, 1, 1, 64);
    expect_group(on_cpu, RANGE(1, 100), false, 0, 8, 1, 1);
}

static void expect_refusal(Program *program, Range range, uint32_t private_bytes, const char *words)
{
    Error err = {0};
    expect_failure(range_choose_group(&range, program, true, private_bytes, &err), STATUS_UNSUPPORTED, &err,
                   words);
}

static void a_group_that_is_too_large_is_refused_with_both_figures(void **state)
{
    (void)state;
    expect_group(on_gpu, (Range){.dimensions = 2, .size = {64, 64}, .group = {32, 16}}, true, 0, 32, 16, 1);
    expect_refusal(on_gpu, (Range){.dimensions = 2, .size = {64, 64}, .group = {32, 32}}, 0,
                   "1024 items, but Card allows this kernel 512");
    expect_refusal(on_gpu, (Range){.dimensions = 3, .size = {1, 1, 128}, .group = {1, 1, 128}}, 0,
                   "128 items in dimension 2, but Card allows 64");
}

static void private_arrays_limit_the_group_on_a_cpu(void **state)
{
    (void)state;
    uint32_t bytes = (uint32_t)(os_default_stack_size() / 2 / 20);
    expect_group(on_cpu, RANGE(1, 100000), false, bytes, 16, 1, 1);
    expect_group(on_cpu, RANGE(1, 100000), true, bytes, 20, 1, 1);
    expect_group(on_gpu, RANGE(1, 100000), false, bytes, 256, 1, 1);
    expect_refusal(on_cpu, (Range){.dimensions = 1, .size = {64}, .group = {64}}, bytes,
                   "64 items, but Chip allows this kernel 20");
    expect_refusal(on_cpu, RANGE(1, 64), 21 * bytes, "bytes of private arrays");
}

static void data_that_is_too_large_is_refused_with_both_figures(void **state)
{
    (void)state;
    Error err = {0};
    LaunchResult result;
    LaunchArg local = {.kind = LAUNCH_LOCAL, .bytes = MOCK_LOCAL_BYTES + 4};
    expect_failure(launch_increment(on_gpu, NULL, local, NULL, &result, &err), STATUS_UNSUPPORTED, &err,
                   "32772 bytes of local memory, but Card has 32768");
    LaunchArg block = {.kind = LAUNCH_BLOCK, .name = "heap", .bytes = MOCK_MAX_BUFFER_BYTES + 4};
    expect_failure(launch_increment(on_gpu, NULL, block, NULL, &result, &err), STATUS_UNSUPPORTED, &err,
                   "heap takes 67108868 bytes, but the largest buffer on Card is 67108864");
    assert_int_equal(mock->kernel_runs, 0);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(exact_division_is_asked_for_or_emulated),
        TEST(each_lack_is_stated),
        TEST(the_key_is_source_name_options_and_device),
        TEST(the_cache_evicts_the_least_recent_but_not_from_under_an_owner),
        TEST(a_kernel_that_sees_its_group_gets_the_largest_divisors),
        TEST(any_other_gets_a_group_shaped_like_its_range),
        TEST(a_group_that_is_too_large_is_refused_with_both_figures),
        TEST(private_arrays_limit_the_group_on_a_cpu),
        TEST(data_that_is_too_large_is_refused_with_both_figures),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
