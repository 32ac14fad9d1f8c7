#include "support/runtime_fixture.h"

#include "runtime/device.h"

#include <dlfcn.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    HEADER_VALUES = 5
};

void expect_ok(Status status, const Error *err)
{
    if (status != STATUS_OK)
        assert_string_equal(error_message(err), "no error");
    assert_int_equal(status, STATUS_OK);
}

void expect_words(const char *text, const char *words)
{
    if (!text || !strstr(text, words))
        assert_string_equal(text ? text : "(null)", words);
}

void expect_failure(Status status, Status expected, Error *err, const char *words)
{
    expect_words(error_message(err), words);
    assert_int_equal(status, expected);
    error_clear(err);
}

const char *mock_driver_path(void)
{
    static char path[4096];
    const char *folder = os_variable("MERAPI_TEST_DRIVERS");
    assert_non_null(folder);
    assert_in_range(snprintf(path, sizeof path, "%s/libmock_driver.so", folder), 1, sizeof path - 1);
    return path;
}

MockDriver *mock_driver_reset(MockSetup setup)
{
    Error err = {0};
    OsLibrary *library = NULL;
    expect_ok(os_library_open(mock_driver_path(), &library, &err), &err);
    MockDriver *mock = dlsym(library, "mock_driver");
    if (!mock)
        abort();
    *mock = (MockDriver){.setup = setup, .detach_locked_pages = mock->detach_locked_pages};
    return mock;
}

Discovery *discover(const char *library)
{
    Error err = {0};
    Discovery *found = NULL;
    expect_ok(discovery_run(library, &found, &err), &err);
    /* Or a pause of the machine's would add a read to some launch. */
    for (size_t i = 0; i < found->device_count; i++)
        found->devices[i].state->patience.trust_ms = UINT32_MAX;
    return found;
}

static uint32_t *allocate_values(size_t count)
{
    uint32_t *values = malloc(count * sizeof *values);
    if (!values)
        abort();
    return values;
}

static uint8_t *pin(ArrayHost *host, HostArray *array)
{
    FakeHeap *heap = (FakeHeap *)host;
    if (heap->pins == 0 && ++heap->pins_taken == heap->collecting_pin)
        fake_heap_collect(heap);
    heap->pins++;
    if (!host->pins_copy)
        return (uint8_t *)array->values;
    return memcpy(allocate_values(array->count), array->values, array->count * sizeof(uint32_t));
}

static void unpin(ArrayHost *host, HostArray *array, uint8_t *elements, bool changed)
{
    assert_true(((FakeHeap *)host)->pins-- > 0);
    if (!host->pins_copy)
        return;
    if (changed)
        memcpy(array->values, elements, array->count * sizeof(uint32_t));
    free(elements);
}

static uint64_t identify(ArrayHost *host, HostArray *array, size_t bytes)
{
    FakeHeap *heap = (FakeHeap *)host;
    assert_int_equal(heap->pins, 0);
    assert_int_equal(bytes, array->count * sizeof(uint32_t));
    heap->array = array;
    return array->identity;
}

static uint64_t epoch(ArrayHost *host, uint64_t identity)
{
    const FakeHeap *heap = (const FakeHeap *)host;
    assert_int_equal(heap->pins, 0);
    bool known_dead = heap->array && heap->array->identity == identity && heap->array->dead;
    return known_dead ? EPOCH_UNKNOWN : heap->epoch;
}

FakeHeap fake_heap(void)
{
    return (FakeHeap){.host = {.pin = pin, .unpin = unpin, .identify = identify, .epoch = epoch}, .epoch = 1};
}

FakeHeap fake_heap_forcing(TransferWay way)
{
    FakeHeap heap = fake_heap();
    heap.host.forces_way = true;
    heap.host.forced_way = way;
    return heap;
}

void fake_heap_collect(FakeHeap *heap)
{
    assert_int_equal(heap->pins, 0);
    heap->epoch++;
    if (heap->mock)
        heap->mock->detach_locked_pages();
}

HostArray counting_array(size_t count, uint32_t seed)
{
    static _Atomic(uint64_t) identities;
    HostArray array = {.values = allocate_values(HEADER_VALUES + count) + HEADER_VALUES,
                       .count = count,
                       .identity = ++identities};
    refill_array(&array, seed);
    return array;
}

void refill_array(HostArray *array, uint32_t seed)
{
    for (uint32_t i = 0; i < array->count; i++)
        array->values[i] = seed + 3 * i;
}

void expect_counting(const HostArray *array, uint32_t seed)
{
    for (uint32_t i = 0; i < array->count; i++)
        if (array->values[i] != seed + 3 * i)
            assert_int_equal(array->values[i], seed + 3 * i);
}

void free_array(const HostArray *array)
{
    free(array->values - HEADER_VALUES);
}

Program *increment_program(const Device *device)
{
    static const char source[] =
        "kernel void increment(global uint *values, uint count, global uint *fault)\n"
        "{\n"
        "    uint i = get_global_id(0);\n"
        "    if (i < count && values[i]++ == UINT_MAX)\n"
        "        fault[0] = 1 + i;\n"
        "}\n";
    Error err = {0};
    Program *program = NULL;
    expect_ok(program_acquire(device, source, "increment", "", &program, &err), &err);
    return program;
}

Status launch_increment(Program *program, FakeHeap *heap, LaunchArg data, const FaultJudge *judge,
                        LaunchResult *result, Error *err)
{
    uint32_t count = (uint32_t)(data.bytes / sizeof(uint32_t));
    const LaunchArg args[] = {
        data, {.kind = LAUNCH_SCALAR, .bytes = sizeof count, .scalar.bits32 = count}, {.kind = LAUNCH_FAULT}};
    Launch launch = {.program = program,
                     .range = {.dimensions = 1, .size = {(int32_t)count + 1}, .group = {64}},
                     .arg_count = COUNT_OF(args),
                     .args = args,
                     .host = heap ? &heap->host : NULL,
                     .judge = judge};
    TRY(range_choose_group(&launch.range, program, false, 0, err));
    return launch_run(&launch, result, err);
}

LaunchArg array_arg(HostArray *array)
{
    return (LaunchArg){.kind = LAUNCH_ARRAY,
                       .name = "values",
                       .bytes = array->count * sizeof(uint32_t),
                       .array = array,
                       .read = true,
                       .written = true};
}

TransferWay increment(Program *program, FakeHeap *heap, HostArray *array)
{
    uint64_t before[WAY_COUNT];
    for (int way = 0; way < WAY_COUNT; way++)
        before[way] = launch_bytes_moved((TransferWay)way);
    Error err = {0};
    LaunchResult result = {0};
    LaunchArg data = array_arg(array);
    expect_ok(launch_increment(program, heap, data, NULL, &result, &err), &err);
    assert_int_equal(heap->pins, 0);
    assert_int_equal(result.fault.site, 0);
    assert_int_equal(result.bytes_up, data.bytes);
    assert_int_equal(result.bytes_down, data.bytes);
    for (int way = 0; way < WAY_COUNT; way++)
        if (launch_bytes_moved((TransferWay)way) - before[way] == 2 * data.bytes)
            return (TransferWay)way;
    return WAY_COUNT;
}
