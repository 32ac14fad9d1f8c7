/* The disk cache of programs, on the mock driver. */
#define _GNU_SOURCE
#include "runtime/disk_cache.h"
#include "runtime/program_internal.h"
#include "support/runtime_fixture.h"

#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct Path {
    char chars[512];
} Path;

static MockDriver *mock;
static Discovery *found;
static Path root;
static Path folder;

static Path join(Path start, const char *rest)
{
    Path path;
    assert_in_range(snprintf(path.chars, sizeof path.chars, "%s/%s", start.chars, rest), 1,
                    sizeof path.chars - 1);
    return path;
}

static void choose(const char *setting)
{
    Error err = {0};
    expect_ok(disk_cache_choose(setting, &err), &err);
}

static int set_up(void **state)
{
    (void)state;
    root = (Path){"/tmp/merapi-cache-test-XXXXXX"};
    assert_non_null(mkdtemp(root.chars));
    folder = join(root, "made/cache");
    choose(folder.chars);
    mock = mock_driver_reset((MockSetup){
        .platform_count = 1, .devices = {{.name = "Card", .type = CL_DEVICE_TYPE_GPU, .compute_units = 4}}});
    found = discover(mock_driver_path());
    return 0;
}

static int remove_entry(const char *path, const struct stat *facts, int kind, struct FTW *place)
{
    (void)facts, (void)kind, (void)place;
    return remove(path);
}

static int tear_down(void **state)
{
    (void)state;
    discovery_free(found);
    return nftw(root.chars, remove_entry, 4, FTW_DEPTH | FTW_PHYS) | mock->live_objects;
}

/* Past the cache in memory, as a new process would. */
static void build(const char *source, const char *options)
{
    Error err = {0};
    Program *program = NULL;
    expect_ok(program_build(found->best, &(ProgramKey){source, "k", options, 0}, &program, &err), &err);
    assert_int_equal(program->parameter_count, 2);
    program_release(program);
}

static bool comes_from_disk(const char *source, const char *options)
{
    unsigned before = mock->binaries_loaded;
    build(source, options);
    return mock->binaries_loaded > before;
}

static bool gets_cached(const char *source, const char *options)
{
    build(source, options);
    return comes_from_disk(source, options);
}

/* Also finds the last of them, unless last is NULL. */
static size_t count_entries(Path where, Path *last)
{
    Text paths = {0};
    Error err = {0};
    expect_ok(os_list_folder(where.chars, ".merapi", &paths, &err), &err);
    size_t count = 0;
    for (const char *line = text_string(&paths); *line; line = strchr(line, '\n') + 1, count++)
        if (last)
            assert_int_equal(sscanf(line, "%511[^\n]", last->chars), 1);
    text_free(&paths);
    return count;
}

static Path only_entry(void)
{
    Path entry = {0};
    assert_int_equal(count_entries(folder, &entry), 1);
    return entry;
}

static void write_file(Path path, const char *bytes, size_t count)
{
    int descriptor = open(path.chars, O_WRONLY | O_CREAT | O_TRUNC, 0600);
    assert_int_equal(write(descriptor, bytes, count), count);
    assert_int_equal(close(descriptor), 0);
}

static Text read_file(Path path)
{
    Text contents = {0};
    Error err = {0};
    expect_ok(os_read_file(path.chars, &contents, &err), &err);
    return contents;
}

static void set_age(Path path, time_t seconds)
{
    const struct timespec times[] = {{.tv_sec = time(NULL) - seconds}, {.tv_sec = time(NULL) - seconds}};
    assert_int_equal(utimensat(AT_FDCWD, path.chars, times, 0), 0);
}

static bool exists(Path path)
{
    return access(path.chars, F_OK) == 0;
}

static unsigned mode_of(Path path)
{
    struct stat facts;
    assert_int_equal(stat(path.chars, &facts), 0);
    return facts.st_mode & 0777;
}

static void the_key_is_source_options_device_and_driver(void **state)
{
    (void)state;
    assert_false(comes_from_disk("a", ""));
    assert_true(comes_from_disk("a", ""));
    assert_false(comes_from_disk("b", ""));
    assert_false(comes_from_disk("a", "-w"));
    assert_false(comes_from_disk("", "a"));
    Device *device = (Device *)found->best;
    Platform *platform = (Platform *)device->platform;
    const char **facts[] = {&device->name,   &device->vendor,   &device->version,  &device->driver_version,
                            &platform->name, &platform->vendor, &platform->version};
    for (size_t i = 0; i < COUNT_OF(facts); i++) {
        const char *real = *facts[i];
        *facts[i] = "another";
        assert_false(comes_from_disk("a", ""));
        *facts[i] = real;
    }
    assert_int_equal(setenv("AMD_OCL_BUILD_OPTIONS", "-O0", 1), 0);
    assert_false(comes_from_disk("a", ""));
    assert_int_equal(unsetenv("AMD_OCL_BUILD_OPTIONS"), 0);
    assert_true(comes_from_disk("a", ""));
}

static void what_depends_on_other_files_is_not_cached(void **state)
{
    (void)state;
    const char *const sources[] = {"#include \"a.h\"",
                                   "x;\n # /**/ include<a.h>",
                                   "#inc\\\r\nlude A",
                                   "#inc?\?/\nlude A",
                                   "%:import <a.h>",
                                   "#if __has_include(<a.h>)",
                                   "constant char *built = __TIME__;"};
    for (size_t i = 0; i < COUNT_OF(sources); i++)
        assert_false(gets_cached(sources[i], ""));
    assert_false(gets_cached("a", "-I/usr"));
    assert_false(gets_cached("a", "-w -include a.h"));
    assert_false(gets_cached("a", "-cl-kernel-arg-info"));
    assert_int_equal(count_entries(folder, NULL), 0);
    assert_true(gets_cached("int v_include, important; // included", "-cl-single-precision-constant -DA-i"));
}

static void no_damaged_entry_reaches_the_driver_and_each_is_replaced(void **state)
{
    (void)state;
    build("a", "");
    Path entry = only_entry();
    Text good = read_file(entry);
    for (size_t i = 0; i < good.length; i++) {
        good.chars[i] ^= 1;
        write_file(entry, good.chars, good.length);
        good.chars[i] ^= 1;
        assert_false(comes_from_disk("a", ""));
        write_file(entry, good.chars, i);
        assert_false(comes_from_disk("a", ""));
        assert_true(comes_from_disk("a", ""));
    }
    write_file(entry, good.chars, good.length + 1);
    assert_false(comes_from_disk("a", ""));

    assert_int_equal(unlink(entry.chars), 0);
    build("b", "");
    write_file(only_entry(), good.chars, good.length);
    assert_false(comes_from_disk("b", ""));
    text_free(&good);
}

static void any_call_that_fails_on_a_binary_costs_a_rebuild(void **state)
{
    (void)state;
    build("a", "");
    unsigned before = mock->calls;
    build("a", "");
    for (unsigned call = mock->calls - before; call > 0; call--) {
        mock->failed_function = NULL;
        mock->setup.failing_call = mock->calls + call;
        build("a", "");
        assert_non_null(mock->failed_function);
    }
}

static void a_driver_that_gives_no_binary_leaves_no_entry(void **state)
{
    (void)state;
    build("a", "");
    unsigned before = mock->calls;
    build("b", "");
    unsigned calls = mock->calls - before;
    for (unsigned call = calls - 1; call <= calls; call++) {
        mock->setup.failing_call = mock->calls + call;
        build("c", "");
        assert_string_equal(mock->failed_function, "clGetProgramInfo");
        assert_int_equal(count_entries(folder, NULL), 2);
    }
}

static void it_is_private_and_trusts_nothing_that_others_can_change(void **state)
{
    (void)state;
    build("a", "");
    Path entry = only_entry();
    assert_int_equal(mode_of(join(root, "made")), 0700);
    assert_int_equal(mode_of(folder), 0700);
    assert_int_equal(mode_of(entry), 0600);
    assert_int_equal(chmod(entry.chars, 0602), 0);
    assert_false(comes_from_disk("a", ""));

    Error err = {0};
    const mode_t open_modes[] = {0720, 01777};
    for (size_t i = 0; i < COUNT_OF(open_modes); i++) {
        assert_int_equal(chmod(folder.chars, open_modes[i]), 0);
        expect_failure(disk_cache_choose(folder.chars, &err), STATUS_HOST, &err, "other users may write");
        assert_false(comes_from_disk("a", ""));
        build("b", "");
        assert_int_equal(count_entries(folder, NULL), 1);
    }
    assert_int_equal(chmod(folder.chars, 0755), 0);
    assert_true(comes_from_disk("a", ""));

    bool given_away = chown(folder.chars, geteuid() + 1, (gid_t)-1) == 0; /* only root can */
    if (!given_away && geteuid() == 0)
        skip(); /* the root of a namespace that has no other user */
    expect_failure(disk_cache_choose(given_away ? folder.chars : "/", &err), STATUS_HOST, &err,
                   "belongs to another user");
    assert_false(comes_from_disk("a", ""));
}

static void what_cannot_be_read_or_written_costs_a_rebuild(void **state)
{
    (void)state;
    build("a", "");
    Path entry = only_entry();
    assert_int_equal(unlink(entry.chars) | mkfifo(entry.chars, 0600), 0);
    assert_false(comes_from_disk("a", ""));
    assert_int_equal(unlink(entry.chars) | mkdir(entry.chars, 0700), 0);
    assert_false(gets_cached("a", ""));
    assert_int_equal(rmdir(entry.chars) | rmdir(folder.chars), 0); /* so no draft was left */
    assert_true(gets_cached("a", ""));

    Error err = {0};
    expect_failure(disk_cache_choose(join(entry, "below").chars, &err), STATUS_HOST, &err, "cannot create");
    assert_false(gets_cached("a", ""));
}

static void the_usual_place_follows_the_environment(void **state)
{
    (void)state;
    assert_int_equal(setenv("HOME", root.chars, 1) | setenv("XDG_CACHE_HOME", folder.chars, 1), 0);
    choose("off");
    assert_false(gets_cached("a", ""));
    choose("");
    build("a", "");
    assert_int_equal(count_entries(join(folder, "merapi"), NULL), 1);
    assert_int_equal(setenv("XDG_CACHE_HOME", "relative", 1), 0);
    choose("");
    build("a", "");
    assert_int_equal(count_entries(join(root, ".cache/merapi"), NULL), 1);
    assert_int_equal(unsetenv("HOME"), 0);
    choose("");
    assert_false(gets_cached("a", ""));
}

static Path add_old_entry(size_t index, const char *ending, size_t bytes)
{
    char name[64];
    assert_true(snprintf(name, sizeof name, "%016zx.merapi%s", index, ending) > 0);
    Path path = join(folder, name);
    write_file(path, "", 0);
    assert_int_equal(truncate(path.chars, (off_t)bytes), 0);
    set_age(path, 100 + (time_t)index);
    return path;
}

static void the_least_recently_used_go_when_it_is_too_large(void **state)
{
    (void)state;
    build("favourite", "");
    set_age(only_entry(), 1000);
    assert_true(comes_from_disk("favourite", ""));
    Path notes = join(folder, "notes.txt");
    write_file(notes, "mine", 4);
    set_age(notes, 1000);
    Path newer = add_old_entry(1, "", DISK_CACHE_MAX_BYTES / 2);
    Path older = add_old_entry(2, "", DISK_CACHE_MAX_BYTES / 2);
    Path draft = add_old_entry(3, ".draft", 1);
    build("a", "");
    assert_true(exists(notes) && exists(newer) && !exists(older) && !exists(draft));
    assert_true(comes_from_disk("favourite", ""));

    for (size_t i = 0; i < DISK_CACHE_MAX_ENTRIES; i++)
        add_old_entry(i, "", 1);
    assert_true(gets_cached("b", ""));
    assert_int_equal(count_entries(folder, NULL), DISK_CACHE_MAX_ENTRIES);
}

/* Returns whether every load found one writer's whole value. */
static bool store_and_load(char filling)
{
    static char mine[64 * 1024];
    memset(mine, filling, sizeof mine);
    const Text key = {.chars = "key", .length = 3};
    bool whole = true;
    for (int i = 0; i < 100 && whole; i++) {
        Text value = {0};
        disk_cache_store(&key, mine, sizeof mine);
        whole = disk_cache_load(&key, &value) && value.length == sizeof mine &&
                memcmp(value.chars, value.chars + 1, sizeof mine - 1) == 0;
        text_free(&value);
    }
    return whole;
}

static void two_processes_never_see_half_an_entry(void **state)
{
    (void)state;
    pid_t child = fork();
    assert_true(child >= 0);
    if (child == 0)
        _exit(store_and_load('c') ? 0 : 1);
    bool whole = store_and_load('p');
    int status = -1;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_true(whole && status == 0);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(the_key_is_source_options_device_and_driver),
        TEST(what_depends_on_other_files_is_not_cached),
        TEST(no_damaged_entry_reaches_the_driver_and_each_is_replaced),
        TEST(any_call_that_fails_on_a_binary_costs_a_rebuild),
        TEST(a_driver_that_gives_no_binary_leaves_no_entry),
        TEST(it_is_private_and_trusts_nothing_that_others_can_change),
        TEST(what_cannot_be_read_or_written_costs_a_rebuild),
        TEST(the_usual_place_follows_the_environment),
        TEST(the_least_recently_used_go_when_it_is_too_large),
        TEST(two_processes_never_see_half_an_entry),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
