/* What cltest finds on machines that are made of files, and that the commands which it gives mend them. */
#define _GNU_SOURCE
#include "support/faulty.h"
#include "support/tree.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define VENDORS "etc/OpenCL/vendors/"
#define NVIDIA_LIBRARY "usr/lib/libnvidia-opencl.so.1"
#define DOCTOR "\"$CLTEST\" --root \"$HOME\""

enum {
    NOBODY = 65534
};

static int set_up(void **state)
{
    int failed = tree_set_up(state);
    tree_write("etc/os-release", "NAME=\"Debian GNU/Linux\"\nID=debian\n");
    return failed;
}

static int doctor(void)
{
    return shell(DOCTOR);
}

static void set(const char *variable, const char *value)
{
    assert_int_equal(setenv(variable, value, 1), 0);
}

static void add_pci_device(const char *address, const char *kind, const char *vendor, const char *driver)
{
    const char *folder = say("sys/bus/pci/devices/%s", address);
    tree_write(say("%s/class", folder), say("%s\n", kind));
    tree_write(say("%s/vendor", folder), say("%s\n", vendor));
    tree_write(say("%s/device", folder), "0x2330\n");
    (void)remove(in_tree(say("%s/driver", folder)));
    if (driver)
        tree_link(say("%s/driver", folder), say("../../../bus/pci/drivers/%s", driver));
}

static void add_nvidia_gpu(const char *driver)
{
    add_pci_device("0000:01:00.0", "0x030200", "0x10de", driver);
}

static void add_nvidia_nodes(void)
{
    tree_write("dev/nvidiactl", "");
    tree_write("dev/nvidia-uvm", "");
}

static void register_driver(const char *name, const char *library)
{
    tree_write(say(VENDORS "%s.icd", name), say("%s\n", library));
}

static void add_mock(void)
{
    register_driver("mock", mock_driver_path());
}

/* The command on the line that starts with label, among those of a finding. */
static const char *fix_of(const char *id, const char *label)
{
    expect_printed(say("[%s]", id));
    const char *line = strchr(strstr(printed(), say("[%s]", id)), '\n');
    const char *start = say("\n  %s: ", label);
    while (strncmp(line, "\n  ", 3) == 0 && strncmp(line, start, strlen(start)) != 0)
        line = strchr(line + 1, '\n');
    if (strncmp(line, start, strlen(start)) != 0)
        return "none";
    line += strlen(start);
    return say("%.*s", (int)strcspn(line, "\n"), line);
}

/* Only for commands that stay inside the tree. */
static void expect_to_mend(const char *id, const char *label)
{
    shell(say("sudo() { \"$@\"; }; %s && " DOCTOR, fix_of(id, label)));
    expect_printed("firstGPU: ");
    expect_times(say("[%s]", id), 0);
}

static void a_gpu_is_followed_from_the_bus_to_a_working_device(void **state)
{
    (void)state;
    add_pci_device("0000:00:1f.0", "0x060100", "0x8086", "lpc_ich");
    add_pci_device("0000:03:00.0", "0x030000", "0x1a03", "ast");
    assert_int_equal(doctor(), 1);
    expect_printed("Remark [no-gpu]: The PCI bus has no GPU");
    assert_string_equal(fix_of("no-cpu-driver", "Fix"), "sudo apt install pocl-opencl-icd");
    expect_words(fix_of("no-cpu-driver", "Fix without root"), "conda-forge pocl");

    add_nvidia_gpu(NULL);
    doctor();
    expect_printed(
        "Problem [no-kernel-driver]: The NVIDIA GPU 10de:2330 at 0000:01:00.0 has no kernel driver");
    assert_string_equal(fix_of("no-kernel-driver", "Fix"),
                        "sudo apt install nvidia-driver nvidia-opencl-icd");
    add_nvidia_gpu("nouveau");
    doctor();
    expect_printed("is driven by nouveau");
    add_nvidia_gpu("vfio-pci");
    doctor();
    assert_string_equal(fix_of("no-kernel-driver", "Fix"), "sudo driverctl set-override 0000:01:00.0 nvidia");

    add_nvidia_gpu("nvidia");
    doctor();
    expect_printed("/dev/nvidiactl is missing");
    assert_string_equal(fix_of("missing-node", "Fix without root"), "nvidia-modprobe -u -c 0");
    add_nvidia_nodes();
    doctor();
    expect_times("Problem [", 1);
    assert_string_equal(fix_of("no-opencl-driver", "Fix"), "sudo apt install nvidia-opencl-icd");

    register_driver("nvidia", tree_faulty_driver(NVIDIA_LIBRARY, "vendor 0x10de"));
    assert_int_equal(doctor(), 0);
    expect_times("Problem [", 0);
    expect_printed("GPU at 0000:01:00.0: NVIDIA 10de:2330, kernel driver: nvidia\n");
    expect_printed("Transfers of 32768 KiB, up and down: ");
}

static void commands_suit_the_distribution_and_a_container(void **state)
{
    (void)state;
    add_pci_device("0000:00:02.0", "0x030000", "0x8086", "i915");
    tree_write("dev/dri/renderD128", "");
    const char *const cases[][2] = {
        {"ID=linuxmint\nID_LIKE=\"ubuntu debian\"", "sudo apt install intel-opencl-icd"},
        {"ID=\"rocky\"\nID_LIKE=\"rhel centos fedora\"", "sudo dnf install intel-opencl"},
        {"ID=arch", "sudo pacman -S intel-compute-runtime"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        tree_write("etc/os-release", cases[i][0]);
        doctor();
        assert_string_equal(fix_of("no-opencl-driver", "Fix"), cases[i][1]);
    }
    add_nvidia_gpu("nvidia");
    tree_write(".dockerenv", "");
    set("NVIDIA_DRIVER_CAPABILITIES", "utility");
    doctor();
    expect_words(fix_of("missing-node", "Fix"), "docker run --gpus all");
    expect_printed("NVIDIA_DRIVER_CAPABILITIES=utility lacks compute");
}

static void nvidias_driver_without_a_platform_is_explained(void **state)
{
    (void)state;
    add_nvidia_gpu("nvidia");
    add_nvidia_nodes();
    tree_copy("usr/lib/libnvidia-opencl.so.580.95", faulty_driver_path());
    tree_write(NVIDIA_LIBRARY ".orders", "platforms none");
    tree_link(NVIDIA_LIBRARY, "libnvidia-opencl.so.580.95");
    register_driver("nvidia", "libnvidia-opencl.so.1");
    tree_write("sys/module/nvidia/version", "580.95\n");
    set("CUDA_VISIBLE_DEVICES", "");
    assert_int_equal(doctor(), 1);
    expect_printed("Problem [no-platform]: ");
    expect_printed("Problem [hidden-devices]: CUDA_VISIBLE_DEVICES='' limits");
    expect_to_mend("hidden-devices", "Fix");

    tree_write("sys/module/nvidia/version", "575.57\n");
    doctor();
    expect_printed("library is version 580.95, but its kernel module is 575.57");
    assert_string_equal(fix_of("version-mismatch", "Fix"), "sudo reboot");
}

static void rusticl_must_be_told_of_a_gpu(void **state)
{
    (void)state;
    register_driver("rusticl", tree_faulty_driver("usr/lib/libRusticlOpenCL.so.1", "platforms empty"));
    doctor();
    expect_times("Problem [", 0);
    add_pci_device("0000:05:00.0", "0x030000", "0x1002", "amdgpu");
    doctor();
    expect_printed("only if RUSTICL_ENABLE names radeonsi");
    expect_to_mend("hidden-devices", "Fix");
}

static void an_unregistered_driver_is_used_and_can_be_registered(void **state)
{
    (void)state;
    const char *library = tree_copy("it's here/libnvidia-opencl.so.1", mock_driver_path());
    tree_write("usr/lib/libOpenCL.so.1", "OCL_ICD_VENDORS");
    set("OCL_ICD_FILENAMES", library);
    doctor();
    expect_printed("firstGPU: device 0, Mock GPU");
    expect_printed("libOpenCL.so.1 ignores OCL_ICD_FILENAMES.");
    const char *as_root = fix_of("unregistered-driver", "Fix");
    expect_to_mend("unregistered-driver", "Fix without root");
    expect_printed("firstGPU: device 0, Mock GPU");
    assert_int_equal(shell(say("sudo() { \"$@\"; }; %s", as_root)), 0);
    assert_int_equal(shell("cat \"$HOME\"/" VENDORS "nvidia.icd"), 0);
    assert_string_equal(printed(), say("%s\n", library));

    tree_faulty_driver("opt/rocm/lib/libamdocl64.so", "platforms empty");
    doctor();
    expect_times("[unregistered-driver]", 1);
    expect_printed("libamdocl64.so (not registered): no-device");
    expect_to_mend("unregistered-driver", "Fix");
}

static void each_icd_file_is_judged_and_mended(void **state)
{
    (void)state;
    tree_write(VENDORS "untidy.icd", say("\xef\xbb\xbf%s\r\n", mock_driver_path()));
    tree_write(VENDORS "empty.icd", "\n");
    register_driver("gone", "libgone.so");
    register_driver("text", tree_write("libtext.so", "no library"));
    doctor();
    expect_printed("untidy.icd): works\n");
    expect_printed(
        "gone.icd): missing\n  cannot load libgone.so (libgone.so: cannot open shared object file");
    expect_printed("libtext.so: file too short");
    const char *const ids[] = {"untidy-icd-file", "bad-icd-file", "missing-driver", "broken-driver"};
    for (size_t i = 0; i < COUNT_OF(ids); i++)
        expect_to_mend(ids[i], "Fix");
    expect_printed("firstGPU: device 0, Mock GPU");
}

static void a_variable_that_hides_drivers_is_named(void **state)
{
    (void)state;
    add_mock();
    const char *const variables[] = {"OPENCL_VENDOR_PATH", "OCL_ICD_VENDORS"};
    for (size_t i = 0; i < COUNT_OF(variables); i++) {
        shell(say("%s=\"$HOME\" " DOCTOR, variables[i]));
        expect_printed(say("Problem [hidden-drivers]: %s=%s hides ", variables[i], in_tree("")));
        expect_printed(say("mock.icd): hidden by %s\n", variables[i]));
        assert_string_equal(fix_of("hidden-drivers", "Fix"), say("unset %s", variables[i]));
    }
}

static void a_crash_or_a_hang_is_a_finding_and_hides_no_other_driver(void **state)
{
    (void)state;
    add_mock();
    register_driver("a", tree_faulty_driver("a.so", "crash dlopen 1"));
    register_driver("b", tree_faulty_driver("b.so", "exit clIcdGetPlatformIDsKHR 1"));
    register_driver("c", tree_faulty_driver("c.so", "hang clIcdGetPlatformIDsKHR 1"));
    register_driver("d", tree_faulty_driver("d.so", "hang dlopen 1"));
    shell(DOCTOR " --timeout 0.5");
    expect_printed("a.icd crashes: the process died of signal 11");
    expect_printed("b.icd crashes: the process exited with status 3");
    expect_printed("c.so did not list its platforms within 0.5 s");
    expect_printed("d.so did not load within 0.5 s");
    expect_printed("firstGPU: device 0, Mock GPU");
    expect_to_mend("driver-crashes", "Fix without root");
    expect_times("[driver-hangs]", 0);
    expect_printed("firstGPU: device 0, Mock GPU");
}

static void a_device_that_crashes_or_never_answers_fails_its_test(void **state)
{
    (void)state;
    register_driver("a", tree_faulty_driver("a.so", "crash clCreateContext 1"));
    register_driver("b", tree_faulty_driver("b.so", "memory 4194304; group 2"));
    assert_int_equal(doctor(), 0);
    expect_printed("Test kernel: FAILED: the process died of signal 11");
    expect_printed("Transfers of 512 KiB");
    expect_printed("Working devices: 1 of 2");
    assert_string_equal(fix_of("device-fails", "Fix"), "java -Dmerapi.device=1 ...");
    assert_int_equal(
        cltest(say("--timeout 0.7 --library '%s'", tree_faulty_driver("c.so", "hang clCreateContext 1"))), 1);
    /* On a busy machine PoCL may not even have started by then. */
    assert_true(times_printed("FAILED: the process was stopped after 2.1 s") + times_printed("within 0.7 s") >
                0);
}

static void write_linker_cache(const char *path)
{
    char cache[256] = "glibc-ld.so.cache1.1";
    const uint32_t count = 2;
    const uint32_t entries[][6] = {{0, 96, 112}, {0, UINT32_MAX, UINT32_MAX}};
    memcpy(cache + 20, &count, sizeof count);
    memcpy(cache + 48, entries, sizeof entries);
    (void)snprintf(cache + 96, 16, "libOpenCL.so.1");
    (void)snprintf(cache + 112, 144, "%s", path);
    tree_write_bytes("etc/ld.so.cache", cache, sizeof cache);
}

static void loaders_are_listed_in_the_linkers_order(void **state)
{
    (void)state;
    doctor();
    assert_string_equal(fix_of("no-loader", "Fix"), "sudo apt install ocl-icd-libopencl1");
    const char *system = tree_write("usr/lib/libOpenCL.so.1", "OCL_ICD_VENDORS");
    const char *cuda = tree_write_bytes("cuda/libOpenCL.so.1", "a\0OCL_ICD_FILENAMES", 19);
    tree_write_bytes("i386/libOpenCL.so.1", (const char[64]){"\177ELF\1"}, 64);
    write_linker_cache("/cuda/libOpenCL.so.1");
    set("LD_LIBRARY_PATH", in_tree("i386"));
    doctor();
    expect_times("Loader ", 2);
    expect_printed(
        say("Loader %s: wins; found through ld.so.cache; reads OCL_ICD_FILENAMES\n"
            "Loader %s: is passed over; found through the system's folders; ignores OCL_ICD_FILENAMES\n",
            cuda, system));
    shell(say("%s && " DOCTOR, fix_of("several-loaders", "Fix")));
    expect_printed("usr/lib//libOpenCL.so.1: wins; found through LD_LIBRARY_PATH");
}

/* Root may open anything, so a test that runs as root becomes somebody else. */
static void a_node_that_the_user_may_not_open_is_named(void **state)
{
    (void)state;
    const char *program = tree_copy("cltest", say("%s/cltest", getenv("MERAPI_TEST_DIST")));
    const char *log = in_tree("users-log");
    const char *node = tree_write("dev/nvidia0", "");
    const char *render = tree_write("dev/dri/renderD128", "");
    assert_int_equal(chmod(node, 0) || chmod(render, 0060) || chmod(tree_write("dev/kfd", ""), 0666), 0);
    if (getuid() == 0 && chown(render, 0, 1) != 0) {
        assert_int_equal(errno, EINVAL);
        skip(); /* the root of a namespace that has no other user */
    }
    assert_int_equal(fflush(NULL), 0);
    pid_t child = fork();
    if (child == 0) {
        if (freopen(log, "w", stdout) && (getuid() != 0 || (setgid(NOBODY) == 0 && setuid(NOBODY) == 0)))
            execl(program, program, "--root", in_tree(""), NULL);
        _exit(2);
    }
    assert_int_equal(waitpid(child, NULL, 0), child);
    shell(say("cat '%s'", log));
    expect_times("Problem [unreadable-node]", 2);
    assert_string_equal(fix_of("unreadable-node", "Fix"), say("sudo setfacl -m \"u:$(id -u):rw\" %s", node));
    expect_printed("renderD128. Join its group, and log in again.\n  Fix: sudo usermod -aG ");
}

static double number_after(const char *key)
{
    const char *start = say("\"%s\": ", key);
    expect_printed(start);
    return strtod(strstr(printed(), start) + strlen(start), NULL);
}

static void json_has_the_same_facts_and_escapes_any_name(void **state)
{
    (void)state;
    assert_int_equal(cltest("--json --library \"$(printf '/a\"\\\\\\t\\303\\266\\377\\355\\240\\200')\""), 1);
    const char *name = "/a\\\"\\\\\\u0009\xc3\xb6\\ufffd\\ufffd\\ufffd\\ufffd";
    expect_printed(
        say("{\n  \"gpus\": [],\n  \"loaders\": [],\n  \"drivers\": [\n    {\n      \"library\": \"%s\",\n"
            "      \"path\": null,\n",
            name));
    expect_printed(
        "    }\n  ],\n  \"platforms\": [],\n  \"findings\": [\n    {\n      \"id\": \"missing-driver\",\n");
    expect_printed("  \"firstCPU\": null,\n  \"workingDevices\": 0\n}\n");

    assert_int_equal(cltest(say("--json --library '%s'", tree_faulty_driver("a.so", "names binary"))), 0);
    expect_printed("\"name\": \"Faulty GPU 0 ????? \\\"%n?\",\n");
    const char *const speeds[] = {"launchMicroseconds", "pinnedUpGBps", "pinnedDownGBps", "pageableUpGBps",
                                  "pageableDownGBps"};
    for (size_t i = 0; i < COUNT_OF(speeds); i++)
        assert_true(number_after(speeds[i]) > 0);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tree_tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_gpu_is_followed_from_the_bus_to_a_working_device),
        TEST(commands_suit_the_distribution_and_a_container),
        TEST(nvidias_driver_without_a_platform_is_explained),
        TEST(rusticl_must_be_told_of_a_gpu),
        TEST(an_unregistered_driver_is_used_and_can_be_registered),
        TEST(each_icd_file_is_judged_and_mended),
        TEST(a_variable_that_hides_drivers_is_named),
        TEST(a_crash_or_a_hang_is_a_finding_and_hides_no_other_driver),
        TEST(a_device_that_crashes_or_never_answers_fails_its_test),
        TEST(loaders_are_listed_in_the_linkers_order),
        TEST(a_node_that_the_user_may_not_open_is_named),
        TEST(json_has_the_same_facts_and_escapes_any_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
