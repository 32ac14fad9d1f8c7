#include "tools/cltest/trial.h"

#include "base/os.h"
#include "runtime/launch.h"

#include <stdlib.h>

enum {
    ITEMS = 1009, /* a prime, so that the range is rounded up */
    MAX_LAUNCHES = 201,
    MIN_LAUNCHES = 5,
    TIMING_NS = 200 * 1000 * 1000
};

static const char source[] = "kernel void trial(global uint *values, uint count)\n"
                             "{\n"
                             "    uint i = get_global_id(0);\n"
                             "    if (i < count)\n"
                             "        values[i] = values[i] * values[i] + i;\n"
                             "}\n";

static uint32_t input(uint32_t i)
{
    return 7 * i + 3;
}

static Status launch_and_check(Program *program, uint64_t *nanoseconds, Error *err)
{
    uint32_t values[ITEMS];
    for (uint32_t i = 0; i < ITEMS; i++)
        values[i] = input(i);
    const LaunchArg args[] = {
        {.kind = LAUNCH_BLOCK,
         .bytes = sizeof values,
         .block = (uint8_t *)values,
         .upload_bytes = sizeof values,
         .download_bytes = sizeof values},
        {.kind = LAUNCH_SCALAR, .bytes = sizeof(uint32_t), .scalar.bits32 = ITEMS},
    };
    Launch launch = {.program = program,
                     .range = {.dimensions = 1, .size = {ITEMS}},
                     .arg_count = COUNT_OF(args),
                     .args = args};
    LaunchResult result;
    TRY(range_choose_group(&launch.range, program, false, 0, err));
    uint64_t start = os_nanoseconds();
    TRY(launch_run(&launch, &result, err));
    *nanoseconds = os_nanoseconds() - start;
    for (uint32_t i = 0; i < ITEMS; i++) {
        uint32_t expected = input(i) * input(i) + i;
        if (values[i] != expected)
            return fail(err, STATUS_DEVICE, "element %u is %u, not %u", i, values[i], expected);
    }
    return STATUS_OK;
}

static int compare_times(const void *first, const void *second)
{
    uint64_t a = *(const uint64_t *)first;
    uint64_t b = *(const uint64_t *)second;
    return (a > b) - (a < b);
}

static Status launch_repeatedly(Program *program, double *median_microseconds, Error *err)
{
    uint64_t times[MAX_LAUNCHES];
    TRY(launch_and_check(program, &times[0], err)); /* some drivers compile only now */
    uint64_t end = os_nanoseconds() + TIMING_NS;
    size_t count = 0;
    while (count < MIN_LAUNCHES || (count < MAX_LAUNCHES && os_nanoseconds() < end))
        TRY(launch_and_check(program, &times[count++], err));
    qsort(times, count, sizeof times[0], compare_times);
    uint64_t median = times[count / 2];
    *median_microseconds = (double)median / 1000;
    return STATUS_OK;
}

Status trial_run(const Device *device, double *launch_microseconds, Error *err)
{
    const char *options = NULL;
    Program *program = NULL;
    TRY(program_options(device, &(PlanNeeds){0}, false, &options, err));
    TRY(program_acquire(device, source, "trial", options, &program, err));
    Status status = launch_repeatedly(program, launch_microseconds, err);
    program_release(program);
    return status;
}
