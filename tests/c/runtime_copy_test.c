/* Copies of every alignment and length arrive whole, and touch nothing beside them. */
#include "runtime/copy_crew.h"
#include "support/runtime_fixture.h"

#include <stdlib.h>
#include <string.h>

enum {
    MARGIN = 128,
    UNTOUCHED = 0xEE
};

static void check_copy(size_t to_offset, size_t from_offset, size_t bytes, bool is_cold)
{
    size_t room = bytes + 2 * (size_t)MARGIN;
    uint8_t *from = malloc(from_offset + bytes + 1);
    uint8_t *to = malloc(room);
    uint8_t *expected = malloc(room);
    assert_true(from && to && expected);
    for (size_t i = 0; i < bytes; i++)
        from[from_offset + i] = (uint8_t)(i % 211);
    memset(to, UNTOUCHED, room);
    memset(expected, UNTOUCHED, room);
    memcpy(expected + to_offset, from + from_offset, bytes);
    copy_crew_copy((CopyPiece){to + to_offset, from + from_offset, bytes, is_cold});
    assert_true(memcmp(to, expected, room) == 0);
    free(from);
    free(to);
    free(expected);
}

static void by_the_caller(void **state)
{
    (void)state;
    for (size_t offset = 0; offset < MARGIN; offset++)
        for (size_t bytes = 0; bytes < 5000; bytes += 1 + bytes / 130 * 97)
            check_copy(offset, bytes % 17, bytes, true);
}

static void by_the_crew(void **state)
{
    (void)state;
    for (size_t offset = 0; offset < MARGIN; offset += 19)
        check_copy(offset, 5, (1 << 20) + offset, offset % 2 == 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(by_the_caller), cmocka_unit_test(by_the_crew)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
