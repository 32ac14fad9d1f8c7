/* Discovery on a real driver that misbehaves, and the reading of .icd files. */
#define _GNU_SOURCE
#include "runtime/driver_list.h"
#include "support/faulty.h"
#include "support/tree.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

enum {
    SHORT_DEADLINE_MS = 500
};

/* PoCL's compiler leaks; the driver's counts stand in for the check. */
int __lsan_is_turned_off(void);
int __lsan_is_turned_off(void)
{
    return 1;
}

static Discovery *discover_faulty(const char *orders)
{
    faulty_tell("reset; %s", orders);
    return discover(faulty_driver_path());
}

static void expect_to_work(const Device *device, size_t count)
{
    Program *program = increment_program(device);
    FakeHeap heap = fake_heap();
    HostArray array = counting_array(count, 5);
    increment(program, &heap, &array);
    expect_counting(&array, 6);
    free_array(&array);
    program_release(program);
}

static void no_platform_and_no_device_are_told_apart(void **state)
{
    (void)state;
    Discovery *found = discover_faulty("platforms none");
    assert_null(found->best);
    assert_int_equal(found->libraries[0].state, LIBRARY_NO_PLATFORM);
    expect_words(found->why_none, "no OpenCL platform was found; clIcdGetPlatformIDsKHR failed on");
    discovery_free(found);
    found = discover_faulty("platforms empty");
    assert_null(found->best);
    assert_int_equal(found->libraries[0].state, LIBRARY_NO_DEVICE);
    expect_words(found->why_none, "no OpenCL platform has a device; clGetDeviceIDs failed on Faulty 0");
    discovery_free(found);
}

static void a_gpu_on_a_later_platform_is_best(void **state)
{
    (void)state;
    Discovery *found = discover_faulty("platforms cpu empty gpu");
    assert_string_equal(found->best->name, "Faulty GPU 2");
    assert_string_equal(found->first_cpu->name, "Faulty CPU 0");
    assert_int_equal(found->libraries[0].state, LIBRARY_WORKS);
    expect_to_work(found->best, 1000);
    discovery_free(found);
    assert_int_equal(faulty_count("live"), 0);
}

static void spoilt_strings_are_short_printable_and_harmless(void **state)
{
    (void)state;
    char huge[201] = "Faulty GPU 0 ";
    memset(huge + strlen(huge), 'x', 200 - strlen(huge));
    const struct {
        const char *kind;
        const char *name;
        bool is_legible;
    } cases[] = {{"empty", "unknown", false},
                 {"endless", "unknown", false},
                 {"huge", huge, true},
                 {"unterminated", "Faulty GPU 0", true},
                 {"binary", "Faulty GPU 0 ????? \"%n?", true}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Discovery *found = discover_faulty(say("names %s", cases[i].kind));
        assert_string_equal(found->best->name, cases[i].name);
        assert_in_range(strlen(found->platforms[0].name), 1, 200);
        discovery_free(found);
        found = discover_faulty(say("strings %s", cases[i].kind));
        if (cases[i].is_legible)
            assert_true(found->best->doubles);
        else
            expect_words(found->why_none, "does not say which version of OpenCL it offers");
        discovery_free(found);
    }
}

static void small_limits_are_read_and_kept(void **state)
{
    (void)state;
    Discovery *found = discover_faulty("memory 4194304; group 64; no-doubles");
    const Device *device = found->best;
    assert_int_equal(device->memory_bytes, 4 << 20);
    assert_int_equal(device->max_buffer_bytes, 1 << 20);
    assert_int_equal(device->max_group_items, 64);
    assert_false(device->doubles);
    expect_to_work(device, 1000);
    Error err = {0};
    const char *options = NULL;
    expect_failure(program_options(device, &(PlanNeeds){.doubles = true}, false, &options, &err),
                   STATUS_UNSUPPORTED, &err, "double");
    discovery_free(found);
}

/* The platform that the fault did not meet must be as it is without one. */
static void a_failure_of_any_call_costs_at_most_its_own_platform(void **state)
{
    (void)state;
    const cl_int codes[] = {CL_OUT_OF_HOST_MEMORY, CL_INVALID_VALUE, 12345};
    for (int broken = 0; broken < 2; broken++) {
        int losses = 0;
        bool struck = true;
        for (int call = 1; struck; call++) {
            cl_int code = codes[(size_t)call % COUNT_OF(codes)];
            Discovery *found = discover_faulty(say("platforms gpu gpu; %s any %d %d on %d",
                                                   call % 2 ? "fail" : "fail-late", call, code, broken));
            struck = faulty_count("faults") > 0;
            const Device *sound = &found->devices[broken ? 0 : found->device_count - 1];
            assert_string_equal(sound->name, say("Faulty GPU %d", 1 - broken));
            assert_null(sound->unusable);
            assert_non_null(found->best);
            const char *why =
                found->device_count == 1 ? found->platforms[broken].problem : found->devices[broken].unusable;
            if (why) {
                expect_words(why, faulty_first_fault());
                expect_words(why, say("%d", code));
                losses++;
            }
            discovery_free(found);
        }
        assert_true(losses > 20);
    }
    Discovery *found = discover_faulty("fail clIcdGetPlatformIDsKHR 1 -6");
    expect_words(found->why_none, "CL_OUT_OF_HOST_MEMORY");
    discovery_free(found);
}

static Discovery *discover_quickly(const char *const *libraries, size_t count)
{
    Error err = {0};
    Discovery *found = NULL;
    expect_ok(discovery_run_with(&(DiscoveryOptions){libraries, count, SHORT_DEADLINE_MS}, &found, &err),
              &err);
    return found;
}

/* The call that hung goes on after its discovery is gone, and must touch nothing of that. */
static void free_and_resume(Discovery *found)
{
    assert_int_equal(faulty_count("hanging"), 1);
    discovery_free(found);
    faulty_tell("resume");
    while (faulty_count("hanging") > 0)
        os_yield();
}

static void a_platform_that_hangs_does_not_hide_the_next(void **state)
{
    (void)state;
    const char *library = faulty_driver_path();
    discovery_free(discover_faulty("")); /* PoCL's start is not to count towards the deadline */
    /* Latest first, or the thread that one case leaves behind could meet the next one's fault. */
    const char *const calls[][2] = {{"clGetDeviceInfo 7", "did not describe its devices within 0.5 s"},
                                    {"clGetDeviceIDs 1", "Faulty 0"},
                                    {"clGetPlatformInfo 2", "did not give its name within 0.5 s"}};
    for (size_t i = 0; i < COUNT_OF(calls); i++) {
        faulty_tell("reset; platforms gpu gpu; hang %s on 0", calls[i][0]);
        Discovery *found = discover_quickly(&library, 1);
        assert_int_equal(found->device_count, 1);
        assert_string_equal(found->best->name, "Faulty GPU 1");
        assert_int_equal(found->libraries[0].state, LIBRARY_HANGS);
        expect_words(found->platforms[0].problem, calls[i][1]);
        free_and_resume(found);
    }
}

static void a_driver_that_hangs_is_waited_for_once_and_hides_no_other(void **state)
{
    (void)state;
    mock_driver_reset(
        (MockSetup){.platform_count = 1, .devices = {{.name = "good", .type = CL_DEVICE_TYPE_GPU}}});
    faulty_tell("reset; hang clIcdGetPlatformIDsKHR 1+");
    const char *libraries[] = {faulty_driver_path(), tree_link("alias.so", faulty_driver_path()),
                               mock_driver_path()};
    Discovery *found = discover_quickly(libraries, COUNT_OF(libraries));
    assert_string_equal(found->best->name, "good");
    assert_int_equal(found->note_count, 1);
    expect_words(found->notes[0], "libfaulty_driver.so did not list its platforms within 0.5 s");
    assert_int_equal(found->libraries[1].state, LIBRARY_HANGS);
    program_release(increment_program(found->best)); /* the signal guard is free again */
    free_and_resume(found);
}

static DriverEntry read_icd_file(Words *words)
{
    static DriverList list;
    driver_list_make(&list, in_tree(""), words);
    assert_int_equal(list.entries[0].source, SOURCE_ICD_FILE);
    return list.entries[0];
}

static void icd_files_are_read_as_editors_save_them(void **state)
{
    (void)state;
    static const char name[] = "etc/OpenCL/vendors/a.icd";
    const char *const forms[] = {
        "%s",       "%s\n",          "%s\r\n",           "%s\r",
        " \t%s\t ", "\n\r\n \n%s\n", "\xef\xbb\xbf%s\n", "\xef\xbb\xbf \r\n%s \r\n\r\n",
        "%s\n\n",   "%s\nother.so\n"};
    Words words = {0};
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        tree_write(name, say(forms[i], "/opt/gr\xc3\xb6\xc3\x9f"
                                       "e GPU/lib.so"));
        DriverEntry entry = read_icd_file(&words);
        assert_string_equal(entry.library, "/opt/gr\xc3\xb6\xc3\x9f"
                                           "e GPU/lib.so");
        assert_int_equal(entry.untidy, i >= 2);
    }
    tree_write(name, "\xef\xbb\xbf \r\n");
    expect_words(read_icd_file(&words).problem, "a.icd names no library");
    tree_write_bytes(name, "\xff\xfel\0i\0b\0", 8);
    expect_words(read_icd_file(&words).problem, "save it as UTF-8");
    assert_int_equal(remove(in_tree(name)), 0);
    assert_int_equal(mkfifo(in_tree(name), 0600), 0);
    expect_words(read_icd_file(&words).problem, "is not a small text file");
    arena_free(&words.arena);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, tree_set_up, tree_tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(no_platform_and_no_device_are_told_apart),
        TEST(a_gpu_on_a_later_platform_is_best),
        TEST(spoilt_strings_are_short_printable_and_harmless),
        TEST(small_limits_are_read_and_kept),
        TEST(a_failure_of_any_call_costs_at_most_its_own_platform),
        TEST(a_platform_that_hangs_does_not_hide_the_next),
        TEST(a_driver_that_hangs_is_waited_for_once_and_hides_no_other),
        TEST(icd_files_are_read_as_editors_save_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
