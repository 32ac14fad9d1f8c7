/* The shapes of nested arrays, on surveys that are made up. */
#include "bridge/heap.h"
#include "support/runtime_fixture.h"

static const LinkedClass REFERENCES = {.planned = &(const PlanHeapClass){.element = TYPE_REF}};
static const LinkedClass FLOATS = {.planned = &(const PlanHeapClass){.element = TYPE_FLOAT}};
static const LinkedClass PLAIN = {.planned = &(const PlanHeapClass){.element = TYPE_VOID}};

#define ARRAY(first, count) \
    { \
        &REFERENCES, .length = (count), .region = REGION_CONSTANT, .first_reference = (first) \
    }
#define ROW(count) \
    { \
        &FLOATS, .length = (count), .region = REGION_WRITTEN_ROWS \
    }

static void expect_shape(const Heap *heap, NodeId node, uint32_t depth, RowShape expected)
{
    RowShape shape = heap_row_shape(heap, node, depth);
    assert_int_equal(shape.has_null, expected.has_null);
    assert_int_equal(shape.shortest, expected.shortest);
    assert_int_equal(shape.longest, expected.longest);
}

static void each_depth_has_its_own_nulls_and_lengths(void **state)
{
    (void)state;
    const RowShape any = {true, 0, INT32_MAX};
    HeapObject objects[] = {{0},    ARRAY(0, 3), ARRAY(3, 2), ARRAY(5, 4),
                            ROW(7), ROW(9),      ARRAY(9, 0), {&PLAIN, .region = REGION_CONSTANT}};
    uint32_t references[] = {2, 0, 3, 4, 5, 5, 5, 7, 4};
    const Heap heap = {.objects = objects,
                       .object_count = COUNT_OF(objects),
                       .node_numbers = (uint32_t[]){0, 1, 6, 4},
                       .references = {references}};
    expect_shape(&heap, 1, 1, (RowShape){true, 2, 4});
    expect_shape(&heap, 1, 2, (RowShape){false, 7, 9});
    expect_shape(&heap, 1, 3, (RowShape){false, INT32_MAX, 0});
    expect_shape(&heap, 2, 1, (RowShape){false, INT32_MAX, 0});
    expect_shape(&heap, 0, 1, any);
    expect_shape(&heap, 3, 1, any);

    objects[2].region = REGION_COMPARED;
    expect_shape(&heap, 1, 1, (RowShape){true, 2, 4});
    expect_shape(&heap, 1, 2, any);
}

/* Walked as a tree, this would take 10^15 steps. */
static void an_array_that_holds_itself_is_walked_once_for_each_depth(void **state)
{
    (void)state;
    static uint32_t references[100000];
    for (size_t i = 0; i < COUNT_OF(references); i++)
        references[i] = 1;
    const Heap heap = {.objects = (HeapObject[]){{0}, ARRAY(0, COUNT_OF(references))},
                       .object_count = 2,
                       .node_numbers = (uint32_t[]){1},
                       .references = {references}};
    expect_shape(&heap, 0, 3, (RowShape){false, COUNT_OF(references), COUNT_OF(references)});
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_depth_has_its_own_nulls_and_lengths),
        cmocka_unit_test(an_array_that_holds_itself_is_walked_once_for_each_depth),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
