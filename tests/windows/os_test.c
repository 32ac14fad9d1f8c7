/* The OS layer on Windows. It runs in an empty folder. */
#include "base/os_folder.h"
#include "base/os_inspect.h"
#include "base/windows/win32.h"

#include <sddl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define FOLDER \
    "gr\xc3\xb6\xc3\x9f" \
    "e \xe2\x82\xac/cache"

enum {
    THREADS = 4,
    TURNS = 20 * 1000,
    MIB = 1024 * 1024
};

static Error err;

static void require(bool holds, const char *what, int line)
{
    if (!holds) {
        printf("FAILED at line %d: %s (%s)\n", line, what, error_message(&err));
        exit(1);
    }
}
#define REQUIRE(condition) require(condition, #condition, __LINE__)

typedef struct Counter {
    OsMutex mutex;
    OsCondition changed;
    unsigned count;
    unsigned finished;
} Counter;

static void count_up(void *argument)
{
    Counter *counter = argument;
    for (int i = 0; i < TURNS; i++) {
        os_lock(&counter->mutex);
        counter->count++;
        counter->finished += i == TURNS - 1;
        os_wake_all(&counter->changed);
        os_unlock(&counter->mutex);
    }
}

static void measure_stack(void *bytes)
{
    *(size_t *)bytes = os_stack_remaining();
}

static void test_threads(void)
{
    static Counter counter = {.mutex = OS_MUTEX_INIT, .changed = OS_CONDITION_INIT};
    for (int i = 0; i < THREADS; i++)
        REQUIRE(os_start_thread(count_up, &counter, &err) == STATUS_OK);
    os_lock(&counter.mutex);
    while (counter.finished < THREADS)
        os_wait(&counter.changed, &counter.mutex);
    REQUIRE(counter.count == THREADS * TURNS);
    uint64_t start = os_nanoseconds();
    os_wait_at_most(&counter.changed, &counter.mutex, 50 * 1000 * 1000);
    REQUIRE(os_nanoseconds() - start >= 30 * 1000 * 1000);
    os_unlock(&counter.mutex);

    size_t bytes = 0;
    REQUIRE(os_run_on_new_stack(64 * MIB, measure_stack, &bytes, &err) == STATUS_OK);
    REQUIRE(bytes > 63 * MIB && bytes < 65 * MIB);
    REQUIRE(os_default_stack_size() == 2 * MIB && os_page_size() == 4096); /* MinGW's linker says so */
}

static void test_environment(void)
{
    REQUIRE(!os_variable("MERAPI_TEST"));
    REQUIRE(os_default_variable("MERAPI_TEST", FOLDER, &err) == STATUS_OK);
    REQUIRE(os_default_variable("MERAPI_TEST", "other", &err) == STATUS_OK);
    REQUIRE(strcmp(os_variable("MERAPI_TEST"), FOLDER) == 0);
    REQUIRE(SetEnvironmentVariableW(L"MERAPI_TEST", L""));
    REQUIRE(!os_variable("MERAPI_TEST") && strcmp(os_variable_even_empty("MERAPI_TEST"), "") == 0);
}

static void put(OsFolder folder, const char *name, const char *chars)
{
    Text contents = {0};
    text_puts(&contents, chars);
    REQUIRE(os_folder_replace(folder, name, &contents, &err) == STATUS_OK);
    text_free(&contents);
}

static bool is_entry(const char *name)
{
    return strstr(name, ".entry");
}

static void test_folders(void)
{
    OsFolder folder;
    REQUIRE(os_folder_open(FOLDER, &folder, &err) == STATUS_OK);
    REQUIRE(GetFileAttributesW(L"gr\u00f6\u00dfe \u20ac\\cache") != INVALID_FILE_ATTRIBUTES);
    put(folder, "b.entry", "old");
    put(folder, "b.entry", "new\r\n\x1a.");
    put(folder, "a.entry", "a");
    put(folder, "no.dll", "no library");
    Text text = {0};
    REQUIRE(os_folder_read(folder, "b.entry", 6, &text, &err) == STATUS_INVALID);
    REQUIRE(os_folder_read(folder, "c.entry", 7, &text, &err) == STATUS_NOT_FOUND);
    REQUIRE(os_folder_read(folder, "b.entry", 7, &text, &err) == STATUS_OK);
    REQUIRE(os_read_file(FOLDER "/a.entry", &text, &err) == STATUS_OK);
    REQUIRE(strcmp(text_string(&text), "new\r\n\x1a.a") == 0);
    text_free(&text);
    REQUIRE(os_list_folder(FOLDER "/", ".entry", &text, &err) == STATUS_OK);
    REQUIRE(strcmp(text_string(&text), FOLDER "/a.entry\n" FOLDER "/b.entry\n") == 0);
    REQUIRE(os_list_folder("absent", "", &text, &err) == STATUS_NOT_FOUND);
    text_free(&text);

    os_folder_remove(folder, "a.entry");
    OsFile *files = NULL;
    size_t count = 0;
    REQUIRE(os_folder_list(folder, is_entry, &files, &count, &err) == STATUS_OK);
    REQUIRE(count == 1 && strcmp(files[0].name, "b.entry") == 0 && files[0].bytes == 7 &&
            files[0].used_ns > 0);
    free(files);
    os_folder_close(folder);
    REQUIRE(os_file_facts(FOLDER).is_folder && os_file_facts(FOLDER "/b.entry").bytes == 7);
    REQUIRE(!os_file_facts(FOLDER "/a.entry").exists);
    REQUIRE(os_folder_open(FOLDER "/b.entry", &folder, &err) == STATUS_HOST);
}

static void test_shared_folder_is_refused(void)
{
    PSECURITY_DESCRIPTOR everyone = NULL;
    REQUIRE(ConvertStringSecurityDescriptorToSecurityDescriptorA("D:P(A;OICI;FA;;;WD)", SDDL_REVISION_1,
                                                                 &everyone, NULL));
    REQUIRE(CreateDirectoryA("shared", NULL));
    REQUIRE(SetFileSecurityA("shared", DACL_SECURITY_INFORMATION, everyone));
    (void)LocalFree(everyone);
    OsFolder folder;
    REQUIRE(os_folder_open("shared", &folder, &err) == STATUS_HOST);
    REQUIRE(strcmp(error_message(&err), "other users may write to shared") == 0);
}

static void test_libraries(void)
{
    OsLibrary *library = NULL;
    REQUIRE(os_library_open("absent.dll", &library, &err) == STATUS_NOT_FOUND);
    REQUIRE(os_library_open(FOLDER "/absent.dll", &library, &err) == STATUS_NOT_FOUND);
    REQUIRE(os_library_open(FOLDER "/no.dll", &library, &err) == STATUS_HOST);
    REQUIRE(CopyFileA("C:\\windows\\system32\\version.dll", "planted.dll", FALSE));
    REQUIRE(os_library_open("planted.dll", &library, &err) == STATUS_NOT_FOUND);
    REQUIRE(os_library_open("kernel32.dll", &library, &err) == STATUS_OK);
    REQUIRE(os_library_function(library, "Sleep") && !os_library_function(library, "Absent"));
    Arena arena = {0};
    const char *path = os_library_path(library, &arena);
    REQUIRE(path && _stricmp(path, "C:\\windows\\system32\\kernel32.dll") == 0);
    arena_free(&arena);
}

int main(void)
{
    test_threads();
    test_environment();
    test_folders();
    test_shared_folder_is_refused();
    test_libraries();
    error_clear(&err);
    printf("The OS layer works.\n");
    return 0;
}
