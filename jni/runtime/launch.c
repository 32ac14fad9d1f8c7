/* The order of a launch. Whatever can fail comes, as far as possible, before anything that changes the host.
 */
#include "runtime/launch.h"

#include "runtime/device.h"
#include "runtime/hash.h"
#include "runtime/launch_check.h"
#include "runtime/page_lock.h"
#include "runtime/program_internal.h"
#include "runtime/transfer.h"

#include <stdlib.h>
#include <string.h>

enum {
    /* A pin this long is like one more pause of the collector's own. */
    BRIEF_KERNEL_NS = 25 * 1000 * 1000
};

static _Atomic(uint64_t) bytes_moved[WAY_COUNT];

typedef struct Flight {
    const Launch *launch;
    const Device *device;
    LaunchResult *result;
    Lane *lane;
    Kernel *kernel;
    Transfer *transfers; /* one for each argument */
    uint8_t *fault_room; /* in the tray; NULL if the kernel cannot fail */
    int32_t pass;
    bool started;
} Flight;

typedef Status (*TransferStep)(const Flight *flight, Transfer *transfer, Error *err);

static Status for_each_transfer(const Flight *flight, TransferStep step, Error *err)
{
    for (size_t i = 0; i < flight->launch->arg_count; i++)
        TRY(step(flight, &flight->transfers[i], err));
    return STATUS_OK;
}

/* Launches with the same range, scalars and lengths are expected to take the same time. */
static uint64_t signature_of(const Launch *launch)
{
    uint64_t hash = hash_more(HASH_START, &launch->range, sizeof launch->range);
    for (size_t i = 0; i < launch->arg_count; i++) {
        const LaunchArg *arg = &launch->args[i];
        if (arg->kind == LAUNCH_SCALAR)
            hash = hash_more(hash, &arg->scalar, arg->bytes);
        else
            hash = hash_more(hash, &arg->bytes, sizeof arg->bytes);
    }
    return hash;
}

static void count_moved(const Flight *flight, const Transfer *transfer, Direction direction, TransferWay way)
{
    size_t bytes = transfer->bytes[direction];
    *(direction == UP ? &flight->result->bytes_up : &flight->result->bytes_down) += bytes;
    atomic_fetch_add_explicit(&bytes_moved[way], bytes, memory_order_relaxed);
}

static void describe_transfers(Flight *flight)
{
    const Launch *launch = flight->launch;
    for (size_t i = 0; i < launch->arg_count; i++) {
        const LaunchArg *arg = &launch->args[i];
        Transfer *transfer = &flight->transfers[i];
        *transfer = (Transfer){.lane = flight->lane, .host = launch->host, .arg = arg};
        if (arg->kind == LAUNCH_FAULT && !launch->cannot_fail && !flight->fault_room)
            flight->fault_room = lane_reserve(flight->lane, sizeof(FaultRecord));
        if (!launch_arg_has_buffer(arg))
            continue;
        bool is_block = arg->kind == LAUNCH_BLOCK;
        transfer->bytes[UP] = is_block ? arg->upload_bytes : arg->bytes;
        transfer->bytes[DOWN] = is_block ? arg->download_bytes : arg->written * arg->bytes;
        if (arg->kept) {
            transfer->buffer = arg->kept->buffer;
            transfer->bytes[UP] = arg->kept->device ? 0 : arg->bytes;
            transfer->bytes[DOWN] = 0;
        }
    }
}

static Status move_large(const Flight *flight, Transfer *transfer, Direction direction, Error *err)
{
    if (transfer->bytes[direction] == 0)
        return STATUS_OK;
    bool moved_in_place = false;
    if (transfer->route == ROUTE_IN_PLACE)
        TRY(transfer_in_place(transfer, direction, &moved_in_place, err));
    if (transfer->route == ROUTE_MAPPED) {
        TRY(transfer_mapped(transfer, direction, err));
    } else if (!moved_in_place) {
        transfer->route = ROUTE_SLOTS;
        TRY(transfer_through_slots(transfer, direction, err));
    }
    count_moved(flight, transfer, direction, moved_in_place ? WAY_IN_PLACE : WAY_STAGED);
    return STATUS_OK;
}

static Status upload(const Flight *flight, Transfer *transfer, Error *err)
{
    if (transfer->route == ROUTE_SHARED || !launch_arg_has_buffer(transfer->arg) || transfer->buffer.mem)
        return STATUS_OK;
    TRY(buffer_take(flight->device, transfer->arg->bytes, &transfer->buffer, err));
    if (transfer->route != ROUTE_TRAY)
        return move_large(flight, transfer, UP, err);
    TRY(transfer_copy_tray(transfer, UP, err));
    count_moved(flight, transfer, UP, WAY_STAGED);
    return transfer_enqueue(transfer, UP, 0, transfer->bytes[UP], transfer->tray, NULL, err);
}

static Status share(const Flight *flight, Transfer *transfer, Error *err)
{
    if (transfer->route != ROUTE_SHARED)
        return STATUS_OK;
    TRY(transfer_share(transfer, err));
    count_moved(flight, transfer, UP, WAY_SHARED);
    return STATUS_OK;
}

/* The lane's record stays zero from launch to launch until a kernel fails. */
static Status clear_fault(const Flight *flight, Error *err)
{
    Lane *lane = flight->lane;
    if (!flight->fault_room || lane->fault_is_zero)
        return STATUS_OK;
    memset(flight->fault_room, 0, sizeof(FaultRecord));
    return CL_CALL(flight->device, err, EnqueueWriteBuffer, lane->queue, lane->fault, CL_FALSE, 0,
                   sizeof(FaultRecord), flight->fault_room, 0, NULL, NULL);
}

static Status set_argument(const Flight *flight, Transfer *transfer, Error *err)
{
    const LaunchArg *arg = transfer->arg;
    cl_uint index = (cl_uint)(transfer - flight->transfers);
    if (arg->kind == LAUNCH_SCALAR)
        return CL_CALL(flight->device, err, SetKernelArg, flight->kernel->handle, index, arg->bytes,
                       &arg->scalar);
    if (arg->kind == LAUNCH_LOCAL)
        return CL_CALL(flight->device, err, SetKernelArg, flight->kernel->handle, index, arg->bytes, NULL);
    if (arg->kind == LAUNCH_PASS)
        return CL_CALL(flight->device, err, SetKernelArg, flight->kernel->handle, index, sizeof flight->pass,
                       &flight->pass);
    const int32_t *size = flight->launch->range.size;
    const SliceBounds whole = {.end_item = {size[0], size[1], size[2]}};
    const int32_t no_shift = 0;
    if (arg->kind == LAUNCH_SLICE)
        return CL_CALL(flight->device, err, SetKernelArg, flight->kernel->handle, index, sizeof whole,
                       &whole);
    if (arg->kind == LAUNCH_SHIFT)
        return CL_CALL(flight->device, err, SetKernelArg, flight->kernel->handle, index, sizeof no_shift,
                       &no_shift);
    cl_mem mem = flight->transfers[arg->kind == LAUNCH_ALIAS ? arg->original : index].buffer.mem;
    if (!mem)
        mem = arg->kind == LAUNCH_FAULT ? flight->lane->fault : flight->lane->placeholder;
    return CL_CALL(flight->device, err, SetKernelArg, flight->kernel->handle, index, sizeof(cl_mem), &mem);
}

static Status start_kernel(Flight *flight, Error *err)
{
    TRY(for_each_transfer(flight, set_argument, err));
    const Range *range = &flight->launch->range;
    size_t global[3];
    size_t group[3];
    for (uint32_t d = 0; d < range->dimensions; d++) {
        group[d] = (size_t)range->group[d];
        size_t tile = (size_t)range_tile(range, d);
        global[d] = ((size_t)range->size[d] + tile - 1) / tile * group[d];
    }
    TRY(CL_CALL(flight->device, err, EnqueueNDRangeKernel, flight->lane->queue, flight->kernel->handle,
                range->dimensions, NULL, global, group, 0, NULL, NULL));
    flight->started = true;
    for (size_t i = 0; i < flight->launch->arg_count; i++) {
        Transfer *transfer = &flight->transfers[i];
        transfer->host_changed = transfer->route == ROUTE_SHARED && transfer->arg->written;
    }
    return STATUS_OK;
}

static Status fetch_to_tray(const Flight *flight, Transfer *transfer, Error *err)
{
    (void)flight;
    if (transfer->route != ROUTE_TRAY)
        return STATUS_OK;
    return transfer_enqueue(transfer, DOWN, 0, transfer->bytes[DOWN], transfer->tray, NULL, err);
}

static Status await_kernel(const Flight *flight, Error *err)
{
    Lane *lane = flight->lane;
    if (!flight->fault_room)
        return CL_CALL(flight->device, err, Finish, lane->queue);
    TRY(CL_CALL(flight->device, err, EnqueueReadBuffer, lane->queue, lane->fault, CL_TRUE, 0,
                sizeof(FaultRecord), flight->fault_room, 0, NULL, NULL));
    memcpy(&flight->result->fault, flight->fault_room, sizeof(FaultRecord));
    lane->fault_is_zero = flight->result->fault.site == 0;
    return STATUS_OK;
}

static Status publish(const Flight *flight, Transfer *transfer, Error *err)
{
    if (transfer->route != ROUTE_SHARED || !transfer->arg->written)
        return STATUS_OK;
    TRY(transfer_publish(transfer, err));
    count_moved(flight, transfer, DOWN, WAY_SHARED);
    return STATUS_OK;
}

static void unshare_all(const Flight *flight)
{
    for (size_t i = flight->launch->arg_count; i > 0; i--)
        if (flight->transfers[i - 1].route == ROUTE_SHARED)
            transfer_unshare(&flight->transfers[i - 1]);
}

static Status start_later_passes(Flight *flight, Error *err)
{
    Passes *passes = flight->launch->passes;
    while (passes && ++flight->pass < passes->count) {
        bool runs = false;
        TRY(await_kernel(flight, err));
        if (flight->result->fault.site == 0)
            TRY(passes->begin(passes, flight->pass, &runs, err));
        if (!runs)
            break;
        TRY(start_kernel(flight, err));
    }
    return STATUS_OK;
}

static Status run_kernel(Flight *flight, Error *err)
{
    TRY(clear_fault(flight, err));
    TRY(for_each_transfer(flight, share, err));
    TRY(start_kernel(flight, err));
    TRY(start_later_passes(flight, err));
    TRY(for_each_transfer(flight, fetch_to_tray, err));
    TRY(await_kernel(flight, err));
    TRY(for_each_transfer(flight, publish, err));
    unshare_all(flight);
    return STATUS_OK;
}

static bool is_large(const Transfer *transfer)
{
    return transfer->route == ROUTE_SLOTS || transfer->route == ROUTE_MAPPED ||
           transfer->route == ROUTE_IN_PLACE;
}

static Status download(const Flight *flight, Transfer *transfer, Error *err)
{
    if (is_large(transfer))
        return move_large(flight, transfer, DOWN, err);
    if (transfer->route != ROUTE_TRAY)
        return STATUS_OK;
    TRY(transfer_copy_tray(transfer, DOWN, err));
    count_moved(flight, transfer, DOWN, WAY_STAGED);
    return STATUS_OK;
}

static Status download_tail(const Flight *flight, const Transfer *block, Error *err)
{
    const LaunchArg *arg = block->arg;
    size_t bytes = arg->tail->bytes(arg->tail);
    if (arg->tail->offset > arg->bytes || bytes > arg->bytes - arg->tail->offset)
        return fail(err, STATUS_INVALID, "%zu bytes at %zu are outside a block of %zu", bytes,
                    arg->tail->offset, arg->bytes);
    Transfer tail = {.lane = block->lane,
                     .arg = arg,
                     .bytes[DOWN] = bytes,
                     .start = arg->tail->offset,
                     .buffer = block->buffer};
    tail.tray = lane_reserve(flight->lane, bytes);
    tail.route = tail.tray ? ROUTE_TRAY : ROUTE_SLOTS;
    TRY(fetch_to_tray(flight, &tail, err));
    TRY(CL_CALL(flight->device, err, Finish, flight->lane->queue));
    return download(flight, &tail, err);
}

static Status download_block(const Flight *flight, Transfer *transfer, Error *err)
{
    if (transfer->arg->kind != LAUNCH_BLOCK)
        return STATUS_OK;
    TRY(download(flight, transfer, err));
    return transfer->arg->tail ? download_tail(flight, transfer, err) : STATUS_OK;
}

static Status download_large_array(const Flight *flight, Transfer *transfer, Error *err)
{
    return transfer->arg->kind == LAUNCH_ARRAY && is_large(transfer) ? download(flight, transfer, err)
                                                                     : STATUS_OK;
}

static Status download_small_array(const Flight *flight, Transfer *transfer, Error *err)
{
    return transfer->arg->kind == LAUNCH_ARRAY && !is_large(transfer) ? download(flight, transfer, err)
                                                                      : STATUS_OK;
}

static Status fly(Flight *flight, Error *err)
{
    const Launch *launch = flight->launch;
    LaunchResult *result = flight->result;
    uint64_t began = os_nanoseconds();
    uint64_t signature = signature_of(launch);
    describe_transfers(flight);
    TRY(kernel_take(launch->program, &flight->kernel, err));
    transfer_choose_routes(flight->transfers, launch->arg_count, launch,
                           atomic_load(&launch->program->brief_signature) == signature);
    TRY(for_each_transfer(flight, upload, err));
    uint64_t uploaded = os_nanoseconds();
    result->upload_ns = uploaded - began;

    TRY(run_kernel(flight, err));
    uint64_t ran = os_nanoseconds();
    result->kernel_ns = ran - uploaded;
    bool brief = result->kernel_ns < BRIEF_KERNEL_NS && result->fault.site == 0;
    atomic_store(&launch->program->brief_signature, brief ? signature : 0);

    result->discarded = result->fault.site != 0 && launch->judge &&
                        launch->judge->discards_results(launch->judge, &result->fault);
    if (result->discarded)
        return STATUS_OK;
    TRY(for_each_transfer(flight, download_block, err));
    TRY(for_each_transfer(flight, download_large_array, err));
    TRY(for_each_transfer(flight, download_small_array, err));
    result->download_ns = os_nanoseconds() - ran;
    return STATUS_OK;
}

/* Returns whether the Kept takes over the buffer. After a failure, what a kernel has written is undefined. */
static bool keep(const Flight *flight, const Transfer *transfer, bool failed)
{
    Kept *kept = transfer->arg->kept;
    bool written = transfer->arg->written && flight->started;
    if (failed && (written || !kept->device)) {
        flight->result->host_changed |= kept->written;
        *kept = (Kept){0};
        return false;
    }
    *kept = (Kept){flight->device, transfer->buffer, transfer->arg->bytes, kept->written || written};
    return true;
}

static void land(const Flight *flight, bool failed)
{
    const Device *device = flight->device;
    if (failed)
        CL_CLEAN_UP(device, Finish, flight->lane->queue);
    unshare_all(flight);
    for (size_t i = 0; i < flight->launch->arg_count; i++) {
        const Transfer *transfer = &flight->transfers[i];
        flight->result->host_changed |= transfer->host_changed;
        if (transfer->buffer.mem && !(transfer->arg->kept && keep(flight, transfer, failed)))
            buffer_return(device, transfer->buffer);
    }
    if (flight->kernel)
        kernel_return(flight->launch->program, flight->kernel);
    lane_return(flight->lane, failed);
    if (failed) { /* the next launch starts afresh, with all the memory that can be had */
        buffer_pool_empty(device);
        page_lock_forget_device(device);
    }
}

static bool is_empty(const Range *range)
{
    for (uint32_t d = 0; d < range->dimensions; d++)
        if (range->size[d] == 0)
            return true;
    return false;
}

Status launch_run(const Launch *launch, LaunchResult *result, Error *err)
{
    *result = (LaunchResult){0};
    TRY(launch_check(launch, err));
    bool runs = !is_empty(&launch->range);
    if (runs && launch->passes)
        TRY(launch->passes->begin(launch->passes, 0, &runs, err));
    if (!runs)
        return STATUS_OK;
    Flight flight = {.launch = launch, .device = launch->program->device, .result = result};
    flight.transfers = malloc((launch->arg_count + 1) * sizeof(Transfer));
    if (!flight.transfers)
        return fail(err, STATUS_NO_MEMORY, "out of memory starting a launch");
    device_begin_turn(flight.device);
    Status status = lane_take(flight.device, &flight.lane, err);
    if (status == STATUS_OK) {
        status = fly(&flight, err);
        land(&flight, status != STATUS_OK);
    }
    device_end_turn(flight.device);
    free(flight.transfers);
    return status;
}

static Status fetch(const Flight *flight, Error *err)
{
    Transfer *transfer = flight->transfers;
    transfer_choose_routes(transfer, 1, flight->launch, false);
    TRY(fetch_to_tray(flight, transfer, err));
    TRY(CL_CALL(flight->device, err, Finish, flight->lane->queue));
    return download(flight, transfer, err);
}

Status launch_download(Kept *kept, ArrayHost *host, HostArray *array, LaunchResult *result, Error *err)
{
    *result = (LaunchResult){0};
    if (!kept->written)
        return STATUS_OK;
    uint64_t began = os_nanoseconds();
    LaunchArg arg = {.kind = LAUNCH_ARRAY, .bytes = kept->bytes, .array = array, .kept = kept};
    Launch launch = {.arg_count = 1, .args = &arg, .host = host};
    Transfer transfer = {.host = host, .arg = &arg, .bytes[DOWN] = kept->bytes, .buffer = kept->buffer};
    Flight flight = {.launch = &launch, .device = kept->device, .result = result, .transfers = &transfer};
    device_begin_turn(flight.device);
    Status status = lane_take(flight.device, &flight.lane, err);
    if (status == STATUS_OK) {
        transfer.lane = flight.lane;
        status = fetch(&flight, err);
        land(&flight, status != STATUS_OK);
    }
    device_end_turn(flight.device);
    kept->written = status != STATUS_OK;
    result->download_ns = os_nanoseconds() - began;
    return status;
}

uint64_t launch_bytes_moved(TransferWay way)
{
    return atomic_load_explicit(&bytes_moved[way], memory_order_relaxed);
}
