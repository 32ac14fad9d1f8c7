/* Threads launch one kernel over ever wider ranges, which PoCL survives only if they take turns. */
#include "support/runtime_fixture.h"

enum {
    THREADS = 8,
    WIDTHS = 60,
    GROUP = 4
};

typedef struct Worker {
    pthread_t thread;
    Program *program;
    int32_t first_groups;
    uint32_t items_expected;
    uint32_t items_run;
} Worker;

/* LLVM, inside the drivers, never frees its own tables. */
int __lsan_is_turned_off(void);
int __lsan_is_turned_off(void)
{
    return 1;
}

static void *widen(void *argument)
{
    Worker *worker = argument;
    const LaunchArg total = {.kind = LAUNCH_BLOCK,
                             .block = (uint8_t *)&worker->items_run,
                             .bytes = sizeof worker->items_run,
                             .upload_bytes = sizeof worker->items_run,
                             .download_bytes = sizeof worker->items_run};
    for (int32_t i = 0; i < WIDTHS; i++) {
        int32_t items = (worker->first_groups + i * THREADS) * GROUP;
        const Launch launch = {.program = worker->program,
                               .range = {.dimensions = 1, .size = {items}, .group = {GROUP}},
                               .arg_count = 1,
                               .args = &total};
        Error err = {0};
        LaunchResult result;
        worker->items_expected += launch_run(&launch, &result, &err) == STATUS_OK ? (uint32_t)items : 1;
        error_clear(&err);
    }
    return NULL;
}

/* The first item is slow, so that the driver has threads free for the next kernel. */
static void kernels_of_growing_widths_overlap_without_harm(void **state)
{
    (void)state;
    static const char source[] = "kernel void count(volatile global uint *total)\n"
                                 "{\n"
                                 "    for (int i = 0; get_global_id(0) == 0 && i < 50000; i++)\n"
                                 "        atomic_add(total, 0);\n"
                                 "    atomic_inc(total);\n"
                                 "}\n";
    Error err = {0};
    expect_ok(os_default_variable("POCL_MAX_PTHREAD_COUNT", "16", &err), &err);
    Discovery *found = discover(NULL);
    assert_non_null(found->best);
    Program *program = NULL;
    expect_ok(program_acquire(found->best, source, "count", "", &program, &err), &err);
    Worker workers[THREADS];
    for (int32_t i = 0; i < THREADS; i++) {
        workers[i] = (Worker){.program = program, .first_groups = 1 + i};
        assert_int_equal(pthread_create(&workers[i].thread, NULL, widen, &workers[i]), 0);
    }
    for (Worker *worker = workers; worker < workers + THREADS; worker++)
        assert_int_equal(pthread_join(worker->thread, NULL), 0);
    for (const Worker *worker = workers; worker < workers + THREADS; worker++)
        assert_int_equal(worker->items_run, worker->items_expected);
    program_release(program);
    discovery_free(found);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(kernels_of_growing_widths_overlap_without_harm)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
