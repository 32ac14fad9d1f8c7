#include "bridge/givens.h"

static int64_t of_rows(const Heap *heap, const Given *given)
{
    RowShape shape =
        heap_row_shape(heap, heap->binding->variant->plan->args[given->index].node, given->depth);
    if (given->kind == GIVEN_LOWEST_HANDLE)
        return !shape.has_null;
    if (given->kind == GIVEN_LONGEST_ROW)
        return shape.longest;
    return shape.has_null || shape.shortest > shape.longest ? 0 : shape.shortest;
}

static int64_t value_of(const Heap *heap, const Given *given, const LaunchArg *args, int32_t passes)
{
    switch (given->kind) {
    case GIVEN_GLOBAL_SIZE:
    case GIVEN_GROUP_SIZE:
        return 0;
    case GIVEN_LAST_PASS:
        return passes > 1 ? passes - 1 : 0;
    case GIVEN_ARGUMENT: {
        const LaunchArg *arg = &args[given->index];
        return arg->bytes == sizeof(int64_t) ? (int64_t)arg->scalar.bits64 : (int32_t)arg->scalar.bits32;
    }
    case GIVEN_LENGTH:
        return (int64_t)(args[given->index].bytes / args[given->index].element_bytes);
    default:
        return of_rows(heap, given);
    }
}

void givens_read(const Heap *heap, const LaunchArg *args, int32_t passes, int64_t *givens)
{
    const Outline *outline = &heap->binding->variant->plan->outline;
    for (uint32_t i = 0; i < outline->given_count; i++)
        givens[i] = value_of(heap, &outline->givens[i], args, passes);
}
