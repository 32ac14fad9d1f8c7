#define _GNU_SOURCE
#include "support/tree.h"

#include "runtime/words.h"
#include "support/faulty.h"

#include <fcntl.h>
#include <ftw.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static const char *const variables[] = {"OCL_ICD_VENDORS",
                                        "OCL_ICD_FILENAMES",
                                        "OPENCL_VENDOR_PATH",
                                        "LD_LIBRARY_PATH",
                                        "CUDA_VISIBLE_DEVICES",
                                        "NVIDIA_VISIBLE_DEVICES",
                                        "NVIDIA_DRIVER_CAPABILITIES",
                                        "ROCR_VISIBLE_DEVICES",
                                        "GPU_DEVICE_ORDINAL",
                                        "ZE_AFFINITY_MASK",
                                        "POCL_DEVICES",
                                        "RUSTICL_ENABLE"};

static Words strings;
static const char *root;
static Text output;

const char *say(const char *format, ...)
{
    Text text = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&text, format, arguments);
    va_end(arguments);
    return words_take(&strings, &text);
}

int tree_set_up(void **state)
{
    (void)state;
    const char *temporary = os_variable("TMPDIR");
    root = mkdtemp((char *)say("%s/merapi-tree-XXXXXX", temporary ? temporary : "/tmp"));
    int failed = !root || chmod(root, 0755);
    for (size_t i = 0; i < COUNT_OF(variables); i++)
        failed |= unsetenv(variables[i]);
    return failed;
}

static int remove_entry(const char *path, const struct stat *facts, int kind, struct FTW *walk)
{
    (void)facts;
    (void)kind;
    (void)walk;
    return remove(path);
}

int tree_tear_down(void **state)
{
    (void)state;
    int failed = nftw(root, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
    text_free(&output);
    arena_free(&strings.arena);
    return failed;
}

const char *in_tree(const char *name)
{
    return *name ? say("%s/%s", root, name) : root;
}

static const char *make_room(const char *name)
{
    for (const char *slash = strchr(name, '/'); slash; slash = strchr(slash + 1, '/')) {
        const char *folder = in_tree(say("%.*s", (int)(slash - name), name));
        (void)mkdir(folder, 0755); /* it may exist */
        assert_int_equal(chmod(folder, 0755), 0);
    }
    return in_tree(name);
}

const char *tree_write_bytes(const char *name, const char *bytes, size_t length)
{
    const char *path = make_room(name);
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    assert_int_equal(fwrite(bytes, 1, length, file), length);
    assert_int_equal(fclose(file), 0);
    assert_int_equal(chmod(path, 0755), 0);
    return path;
}

const char *tree_write(const char *name, const char *contents)
{
    return tree_write_bytes(name, contents, strlen(contents));
}

const char *tree_copy(const char *name, const char *original)
{
    Text bytes = {0};
    Error err = {0};
    expect_ok(os_read_file(original, &bytes, &err), &err);
    const char *path = tree_write_bytes(name, text_string(&bytes), bytes.length);
    text_free(&bytes);
    return path;
}

const char *tree_link(const char *name, const char *target)
{
    const char *path = make_room(name);
    assert_int_equal(symlink(target, path), 0);
    return path;
}

const char *tree_faulty_driver(const char *name, const char *orders)
{
    tree_write(say("%s.orders", name), orders);
    return tree_copy(name, faulty_driver_path());
}

int shell(const char *script)
{
    const char *log = in_tree("log");
    posix_spawn_file_actions_t actions;
    assert_int_equal(posix_spawn_file_actions_init(&actions), 0);
    assert_int_equal(posix_spawn_file_actions_addopen(&actions, 1, log, O_WRONLY | O_CREAT | O_TRUNC, 0600),
                     0);
    assert_int_equal(posix_spawn_file_actions_adddup2(&actions, 1, 2), 0);
    const char *arguments[] = {"sh", "-c", say("CLTEST=$MERAPI_TEST_DIST/cltest HOME=$1; %s", script),
                               "sh", root, NULL};
    pid_t child = 0;
    int status = 0;
    assert_int_equal(posix_spawn(&child, "/bin/sh", &actions, NULL, (char **)arguments, environ), 0);
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(posix_spawn_file_actions_destroy(&actions), 0);
    Error err = {0};
    text_free(&output);
    expect_ok(os_read_file(log, &output, &err), &err);
    assert_true(WIFEXITED(status));
    return WEXITSTATUS(status);
}

int cltest(const char *options)
{
    return shell(say("exec \"$CLTEST\" %s", options));
}

const char *printed(void)
{
    return text_string(&output);
}

int times_printed(const char *words)
{
    int count = 0;
    for (const char *at = strstr(printed(), words); at; at = strstr(at + 1, words))
        count++;
    return count;
}

void expect_printed(const char *words)
{
    if (times_printed(words) == 0)
        (void)fputs(printed(), stderr); /* cmocka cuts long messages */
    expect_words(printed(), words);
}

void expect_times(const char *words, int times)
{
    if (times_printed(words) != times) {
        (void)fputs(printed(), stderr);
        assert_string_equal(say("%s %d times", words, times_printed(words)),
                            say("%s %d times", words, times));
    }
}
