/* What the runtime's tests share: cmocka, the mock driver, and a heap with a pretend collector. */
#ifndef MERAPI_TESTS_RUNTIME_FIXTURE_H
#define MERAPI_TESTS_RUNTIME_FIXTURE_H

#include "drivers/mock_driver.h"
#include "runtime/launch.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>
#undef fail /* cmocka's; Merapi has a function of that name */

/* Fails the test with err's message unless status is STATUS_OK. */
void expect_ok(Status status, const Error *err);

void expect_words(const char *text, const char *words);

/* Checks the status and the message, then clears err. */
void expect_failure(Status status, Status expected, Error *err, const char *words);

const char *mock_driver_path(void);

/* The mock, set up like this and with its counters at zero. */
MockDriver *mock_driver_reset(MockSetup setup);

Discovery *discover(const char *library);

struct HostArray {
    uint32_t *values;
    size_t count;
    uint64_t identity;
    bool dead;
};

/* Checks the runtime's side of the ArrayHost contract. For one thread, and one array if it is asked for
 * epochs. */
typedef struct FakeHeap FakeHeap;
struct FakeHeap {
    ArrayHost host;
    HostArray *array; /* the last one identified */
    uint64_t epoch;
    int pins;
    unsigned pins_taken;     /* not counting nested ones */
    unsigned collecting_pin; /* a collection slips in just before the pin that brings pins_taken to this */
    MockDriver *mock;        /* told of collections, if not NULL */
};

FakeHeap fake_heap(void);
FakeHeap fake_heap_forcing(TransferWay way);

/* Gives every address new pages with the same contents, as a collector that shrinks and regrows does. */
void fake_heap_collect(FakeHeap *heap);

/* Holds seed + 3 * i, and starts off a page boundary like a Java array. */
HostArray counting_array(size_t count, uint32_t seed);
void refill_array(HostArray *array, uint32_t seed);
void expect_counting(const HostArray *array, uint32_t seed);
void free_array(const HostArray *array);

/* The kernel that the mock always runs, for real drivers. It records a fault if it meets UINT32_MAX. */
Program *increment_program(const Device *device);

/* Adds 1 to each element of the first argument. */
Status launch_increment(Program *program, FakeHeap *heap, LaunchArg data, const FaultJudge *judge,
                        LaunchResult *result, Error *err);

LaunchArg array_arg(HostArray *array);

/* Increments the array, expects success, and returns the one way by which it went up and came down. */
TransferWay increment(Program *program, FakeHeap *heap, HostArray *array);

#endif
