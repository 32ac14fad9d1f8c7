/* cltest, and through it the search for drivers, which depends on the environment that a process starts with.
 */
#define _GNU_SOURCE
#include "support/tree.h"

#include <stdlib.h>
#include <unistd.h>

/* Each test starts with no restriction, and with an empty folder for .icd files and libraries. */
static int set_up(void **state)
{
    return tree_set_up(state) || setenv("OPENCL_VENDOR_PATH", in_tree(""), 1) ||
           setenv("LD_LIBRARY_PATH", in_tree(""), 1);
}

static void install_mock_as_nvidia(void)
{
    tree_link("libnvidia-opencl.so.1", mock_driver_path());
}

static void a_driver_that_the_loader_does_not_list_is_found_once(void **state)
{
    (void)state;
    tree_write("pocl.icd", "libpocl.so.2\r\n");
    install_mock_as_nvidia();
    assert_int_equal(setenv("OCL_ICD_FILENAMES", "libpocl.so.2", 1), 0);
    assert_int_equal(cltest(""), 0);
    expect_times(": Portable Computing Language\n", 1);
    expect_times(": Mock GPU\n", 1);
    expect_times("through libnvidia-opencl.so.1", 1);
}

static void drivers_are_found_with_no_working_loader(void **state)
{
    (void)state;
    tree_write("libOpenCL.so.1", "not a library\r\n");
    tree_write("gone.icd", "libgone.so\r\n");
    install_mock_as_nvidia();
    assert_int_equal(cltest(""), 0);
    expect_times(": Portable Computing Language\n", 1);
    expect_times(": Mock GPU\n", 1);
    expect_times("Note: cannot load libOpenCL.so.1", 1);
    expect_times("Note: cannot load libgone.so", 1);
    expect_printed(say("Loader %s: wins; found through LD_LIBRARY_PATH", in_tree("libOpenCL.so.1")));
    expect_printed("[broken-loader]");
}

/* A loader asks a driver for its platforms twice, and Merapi alone once. */
static void a_crash_that_needs_the_loader_is_put_down_to_it(void **state)
{
    (void)state;
    tree_write("faulty.icd",
               tree_faulty_driver("faulty.so", "platforms empty; crash clIcdGetPlatformIDsKHR 2"));
    assert_int_equal(setenv("OCL_ICD_VENDORS", say("%s/", in_tree("")), 1), 0);
    assert_int_equal(cltest(""), 1);
    expect_printed(
        "[drivers-conflict]: Each driver works alone, but with all of them the process died of signal 11");
    expect_printed("The cause is the loader.");
    expect_printed("Platform 0: Faulty 0");
}

static void a_restriction_hides_every_other_driver(void **state)
{
    (void)state;
    install_mock_as_nvidia();
    assert_int_equal(setenv("OCL_ICD_VENDORS", in_tree(""), 1), 0);
    assert_int_equal(cltest(""), 1);
    expect_times("Device ", 0);
    expect_times("No device works: no OpenCL platform was found", 1);
    expect_printed("OCL_ICD_VENDORS restricts the drivers");

    tree_write("pocl.icd", "libpocl.so.2\r\n");
    assert_int_equal(cltest(""), 0);
    expect_times("Mock", 0);
    expect_times("firstGPU: none", 1);
    expect_times("Working devices: 1 of 1", 1);
}

static void a_cause_comes_before_its_symptom(void **state)
{
    (void)state;
    tree_write("pocl.icd", "libpocl.so.2\n");
    assert_int_equal(setenv("OCL_ICD_VENDORS", say("%s/", in_tree("")), 1), 0);
    assert_int_equal(setenv("POCL_DEVICES", "none", 1), 0);
    assert_int_equal(cltest(""), 1);
    expect_printed("  Fix: unset POCL_DEVICES\nProblem [no-device]");
    assert_int_equal(cltest("--library libgone.so"), 1);
    expect_printed("[missing-driver]: The driver libgone.so is not installed");
}

static void a_wrong_answer_is_a_failure(void **state)
{
    (void)state;
    assert_int_equal(cltest(say("--library '%s'", mock_driver_path())), 1);
    expect_times("Platform ", 1);
    expect_times("best:     device 0, Mock GPU", 1);
    expect_times("Test kernel: FAILED: element 0 is 4, not 9", 1);
}

static void the_command_line_is_explained(void **state)
{
    (void)state;
    assert_int_equal(cltest("--help"), 0);
    expect_times("Usage: cltest", 1);
    assert_int_equal(cltest("--library"), 2);
    expect_times("--library needs a file", 1);
    assert_int_equal(cltest("--fast"), 2);
    expect_times("--fast is not an option", 1);
    const char *const wrong[] = {"--timeout",    "--timeout soon",  "--timeout 0", "--timeout nan",
                                 "--timeout 5s", "--root /no/such", "--explain"};
    for (size_t i = 0; i < COUNT_OF(wrong); i++)
        assert_int_equal(cltest(wrong[i]), 2);
}

static void a_code_is_explained_however_a_log_shows_it(void **state)
{
    (void)state;
    const char *const forms[] = {
        "-54", "54", "0xffffffca", "4294967242", "CL_INVALID_WORK_GROUP_SIZE", "invalid_work_group_size"};
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        assert_int_equal(cltest(say("--explain %s", forms[i])), 0);
        assert_string_equal(printed(),
                            "CL_INVALID_WORK_GROUP_SIZE (-54) usually means that the group is too large "
                            "for this kernel, or does not divide the range.\n");
    }
    assert_int_equal(cltest("--explain -5 --json"), 0);
    expect_printed("[\n  {\n    \"code\": -5,\n    \"name\": \"CL_OUT_OF_RESOURCES\",\n");
    assert_int_equal(cltest("--explain -25"), 2);
    assert_string_equal(printed(), "cltest: OpenCL defines no error -25\n");
}

static void every_code_in_the_headers_is_explained(void **state)
{
    (void)state;
    if (access("/usr/include/CL/cl.h", R_OK) != 0)
        skip(); /* as on a host that has only the bundle */
    /* The other negative constants are limits of types, states of a build and the end of a list. */
    assert_int_equal(
        shell(
            "awk '$1 == \"#define\" && $3 ~ /^-[0-9]+$/ && "
            "$2 !~ /_EXP$|LIST_END|^CL_BUILD_(NONE|ERROR|IN_PROGRESS)$/ {print $2, $3}' /usr/include/CL/*.h |"
            "while read -r name code; do"
            "    case $(\"$CLTEST\" --explain $code) in"
            "    *\"$name ($code) usually means that \"*) echo explained;;"
            "    *) echo unexplained $name;;"
            "    esac; "
            "done"),
        0);
    expect_times("unexplained", 0);
    assert_true(times_printed("explained") >= 100);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tree_tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_driver_that_the_loader_does_not_list_is_found_once),
        TEST(drivers_are_found_with_no_working_loader),
        TEST(a_crash_that_needs_the_loader_is_put_down_to_it),
        TEST(a_restriction_hides_every_other_driver),
        TEST(a_cause_comes_before_its_symptom),
        TEST(a_wrong_answer_is_a_failure),
        TEST(the_command_line_is_explained),
        TEST(a_code_is_explained_however_a_log_shows_it),
        TEST(every_code_in_the_headers_is_explained),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
