#include "runtime/streaming.h"

#include "runtime/launch_check.h"
#include "runtime/slice.h"

#include <inttypes.h>

/* What a way of cutting needs of the device. */
typedef struct Need {
    uint64_t bytes;
    const Transfer *largest; /* by its buffer; NULL if none needs a new one */
    size_t largest_bytes;
} Need;

static bool needs_new_buffer(const Flight *flight, const Transfer *transfer)
{
    const Kept *kept = transfer->arg->kept;
    return !extent_is_empty(transfer->window) &&
           (!kept || !kept->device || (transfer->is_modified && flight->launch->judge));
}

static void add_to(Need *need, const Transfer *transfer, size_t bytes, uint32_t copies)
{
    need->bytes += (uint64_t)bytes * copies;
    if (bytes > need->largest_bytes) {
        need->largest = transfer;
        need->largest_bytes = bytes;
    }
}

static bool fits(const Flight *flight, Need need, uint64_t budget)
{
    return need.bytes <= budget && need.largest_bytes <= flight->device->max_buffer_bytes;
}

static bool may_stream(const Flight *flight, const Transfer *transfer)
{
    return transfer->is_shiftable && !(transfer->is_modified && flight->launch->judge) &&
           slices_are_independent(flight, transfer);
}

static Need need_of_unstreamable(const Flight *flight)
{
    Need need = {0};
    EACH_TRANSFER (transfer, flight)
        if (needs_new_buffer(flight, transfer) && !(flight->plan.footprints && may_stream(flight, transfer)))
            add_to(&need, transfer, extent_bytes(transfer->window), 1);
    return need;
}

static size_t largest_window(const Flight *flight, const Transfer *transfer)
{
    size_t largest = 0;
    for (uint32_t slice = 0; slice < flight->plan.count; slice++) {
        size_t bytes =
            extent_bytes(transfer_window(transfer, flight->device, slice_touch(flight, slice, transfer)));
        largest = bytes > largest ? bytes : largest;
    }
    return largest;
}

/* An array is streamed if that takes less room, or if no buffer could hold it. */
static Need choose_streamed(Flight *flight, uint32_t window_count)
{
    Need need = {0};
    flight->plan.window_count = window_count;
    EACH_TRANSFER (transfer, flight) {
        if (!needs_new_buffer(flight, transfer))
            continue;
        size_t whole = extent_bytes(transfer->window);
        transfer->by_slice = may_stream(flight, transfer);
        size_t part = transfer->by_slice ? largest_window(flight, transfer) : whole;
        bool streams = part > 0 && part < whole &&
                       ((uint64_t)part * window_count < whole || whole > flight->device->max_buffer_bytes);
        transfer->by_slice = streams;
        transfer->streamed_bytes = streams ? part : 0;
        add_to(&need, transfer, streams ? part : whole, streams ? window_count : 1);
    }
    return need;
}

/* Cuts ever finer. Only the finest cut makes do with fewer windows, and so with less overlap. */
static Status cut_along(Flight *flight, uint32_t dimension, uint32_t count, uint64_t budget, Need *need,
                        Error *err)
{
    uint32_t tiles = slice_tiles_in(&flight->launch->range, dimension);
    uint32_t finest = tiles < MAX_SLICES ? tiles : MAX_SLICES;
    for (;; count *= 2) {
        count = count < finest ? count : finest;
        TRY(slice_cut(flight, dimension, count, false, err));
        *need = need_of_unstreamable(flight);
        if (!fits(flight, *need, budget))
            return STATUS_OK;
        for (uint32_t windows = MAX_WINDOWS; windows >= (count == finest ? 1 : MAX_WINDOWS); windows--) {
            *need = choose_streamed(flight, windows);
            if (fits(flight, *need, budget))
                return STATUS_OK;
        }
        if (count == finest)
            return STATUS_OK;
    }
}

/* need becomes the least that was found, which may not fit. */
static Status try_cuts(Flight *flight, uint32_t fewest_slices, uint64_t budget, Need *need, Error *err)
{
    const Launch *launch = flight->launch;
    if (!launch->reach || !launch_has(launch, LAUNCH_SLICE))
        return STATUS_OK;
    for (uint32_t dimension = launch->range.dimensions; dimension-- > 0;) {
        if (slice_tiles_in(&launch->range, dimension) == 1)
            continue;
        Need found = {0};
        TRY(cut_along(flight, dimension, fewest_slices > 2 ? fewest_slices : 2, budget, &found, err));
        if (fits(flight, found, budget) || found.bytes < need->bytes)
            *need = found;
        if (fits(flight, found, budget))
            return STATUS_OK;
    }
    return slice_cut(flight, 0, 1, false, err);
}

static Status refuse(const Flight *flight, Need need, uint64_t kept_bytes, Error *err)
{
    const Device *device = flight->device;
    const char *name = need.largest->arg->name ? need.largest->arg->name : "an argument";
    if (need.largest_bytes > device->max_buffer_bytes)
        return fail(err, STATUS_UNSUPPORTED,
                    "%s takes %zu bytes, but the largest buffer on %s is %" PRIu64 " bytes", name,
                    need.largest_bytes, device->name, device->max_buffer_bytes);
    return fail(err, STATUS_UNSUPPORTED,
                "the kernel's data takes %" PRIu64 " bytes at once, %zu of them for %s, but %s has %" PRIu64
                " bytes",
                need.bytes + kept_bytes, need.largest_bytes, name, device->name, device->memory_bytes);
}

static uint64_t what_is_left(uint64_t bytes, uint64_t taken)
{
    return taken < bytes ? bytes - taken : 0;
}

Status streaming_plan(Flight *flight, uint32_t fewest_slices, Error *err)
{
    const Device *device = flight->device;
    Need whole = need_of_unstreamable(flight);
    if (!whole.largest)
        return STATUS_OK;
    /* The driver needs some of the memory, and buffers are rounded up. */
    uint64_t ample = what_is_left(device->memory_bytes, buffer_pool_lent_bytes(device)) / 8 * 7;
    if (fits(flight, whole, ample))
        return STATUS_OK;
    Need need = whole;
    TRY(try_cuts(flight, fewest_slices, ample, &need, err));
    if (flight->plan.window_count > 0)
        return STATUS_OK;

    /* Other launches may soon give their memory back, so only this one's own data is grounds for refusal. */
    uint64_t kept_bytes = 0;
    EACH_TRANSFER (transfer, flight)
        kept_bytes += transfer->arg->kept && transfer->arg->kept->device ? extent_bytes(transfer->window) : 0;
    uint64_t utmost = what_is_left(device->memory_bytes, kept_bytes);
    if (fits(flight, whole, utmost))
        return STATUS_OK;
    need = whole;
    TRY(try_cuts(flight, fewest_slices, utmost, &need, err));
    return flight->plan.window_count > 0 ? STATUS_OK : refuse(flight, need, kept_bytes, err);
}
