/* On the device the rows lie between the image's two parts. */
#include "bridge/heap.h"

#include "runtime/copy_crew.h"

static size_t clamp(size_t value, size_t low, size_t high)
{
    return value < low ? low : value > high ? high : value;
}

static void move_image(const HeapMove *move, size_t from, size_t to, uint8_t *memory)
{
    if (from == to)
        return;
    uint8_t *image = move->heap->image + heap_image_offset(move->heap, from);
    copy_crew_copy((CopyPiece){
        .to = move->gathers ? memory : image, .from = move->gathers ? image : memory, .bytes = to - from});
}

static Status move_span(HeapCopier *copier, bool gathers, size_t start, size_t bytes, uint8_t *memory,
                        Error *err)
{
    const HeapMove move = {copier->heap, copier->host, gathers};
    size_t end = start + bytes;
    size_t rows_start = clamp(move.heap->region_end[REGION_COMPARED], start, end);
    size_t rows_end = clamp(move.heap->region_end[REGION_CONSTANT_ROWS], start, end);
    move_image(&move, start, rows_start, memory);
    move_image(&move, rows_end, end, memory + (rows_end - start));
    if (rows_start == rows_end)
        return STATUS_OK;
    copier->changed_rows |= !gathers;
    return heap_move_rows(&move, rows_start, rows_end - rows_start, memory + (rows_start - start), err);
}

static Status fill(BlockCopier *copier, size_t offset, size_t bytes, uint8_t *to, Error *err)
{
    return move_span((HeapCopier *)copier, true, offset, bytes, to, err);
}

static Status drain(BlockCopier *copier, size_t offset, size_t bytes, const uint8_t *from, Error *err)
{
    return move_span((HeapCopier *)copier, false, offset, bytes, (uint8_t *)from, err);
}

HeapCopier heap_copier(Heap *heap, ArrayHost *host)
{
    return (HeapCopier){.copier = {.fill = fill, .drain = drain}, .heap = heap, .host = host};
}
