#include "bridge/run.h"

#include "bridge/arguments.h"
#include "bridge/fault.h"
#include "bridge/java_arrays.h"
#include "bridge/kept_arrays.h"

#include <stdlib.h>

enum {
    SMALLEST_FREE_BYTES = 64 << 10,
    LARGEST_BLIND_GUESS = 256 << 20,
    GUESSED_ARRAY_BYTES = 64,
    GROWTH_FACTOR = 8
};

typedef struct FullHeapJudge {
    FaultJudge judge;
    const Plan *plan;
} FullHeapJudge;

typedef struct NewObjects {
    BlockTail tail;
    const Heap *heap;
} NewObjects;

typedef struct Run {
    Heap *heap;
    Variant *variant;
    Report *report;
    jobject kept;
    size_t heap_limit;
    LaunchArg *args;
    NewObjects new_objects;
    Launch launch;
    LaunchResult result;
} Run;

static bool heap_was_full(const FaultJudge *judge, const FaultRecord *fault)
{
    const PlanSite *site = fault_site(((const FullHeapJudge *)judge)->plan, fault->site);
    return site && site->kind == SITE_HEAP_FULL;
}

static size_t bytes_of_new_objects(const BlockTail *tail)
{
    return heap_allocated_bytes(((const NewObjects *)tail)->heap);
}

static uint64_t smaller(uint64_t first, uint64_t second)
{
    return first < second ? first : second;
}

static uint64_t larger(uint64_t first, uint64_t second)
{
    return first > second ? first : second;
}

/* Saturates at a number of items that no heap could serve. */
static uint64_t item_count(const Range *range)
{
    uint64_t items = 1;
    for (uint32_t i = 0; i < range->dimensions; i++)
        items = smaller(items * (uint64_t)range->size[i], UINT32_MAX);
    return larger(items, 1);
}

/* What each item took last time and a half, or at first one object of each class. Few items that took much
 * say little about many, hence the ceiling. */
static uint64_t guess_free_bytes(const Run *run)
{
    const Plan *plan = run->variant->plan;
    uint64_t per_item = atomic_load(&run->variant->allocated_per_item);
    uint64_t most = atomic_load(&run->variant->most_allocated);
    for (uint32_t i = 0; most == 0 && i < plan->heap_class_count; i++) {
        const PlanHeapClass *planned = &plan->heap_classes[i];
        if (planned->allocated)
            per_item += planned->element == TYPE_VOID ? planned->size : GUESSED_ARRAY_BYTES;
    }
    uint64_t items = item_count(&run->launch.range);
    uint64_t ceiling = larger(LARGEST_BLIND_GUESS, 2 * most);
    uint64_t guess = per_item > ceiling / items ? ceiling : items * per_item;
    return larger(SMALLEST_FREE_BYTES, guess + guess / 2);
}

static void remember_allocation(const Run *run)
{
    uint64_t bytes = heap_allocated_bytes(run->heap);
    uint64_t items = item_count(&run->launch.range);
    atomic_store(&run->variant->allocated_per_item, (bytes + items - 1) / items);
    atomic_store(&run->variant->most_allocated, larger(bytes, atomic_load(&run->variant->most_allocated)));
}

static Status launch_once(Run *run, Error *err)
{
    Heap *heap = run->heap;
    HeapCopier copier = heap_copier(heap, run->launch.host);
    run->new_objects = (NewObjects){{heap->region_end[REGION_CONSTANT], bytes_of_new_objects}, heap};
    for (LaunchArg *arg = run->args; arg < run->args + run->launch.arg_count; arg++) {
        if (arg->kind != LAUNCH_BLOCK)
            continue;
        arg->copier = &copier.copier;
        arg->bytes = heap->size;
        arg->upload_bytes = heap->region_end[REGION_CONSTANT];
        arg->download_bytes = heap_changeable_bytes(heap);
        arg->tail = run->variant->plan->allocates ? &run->new_objects.tail : NULL;
    }
    Status status = launch_run(&run->launch, &run->result, err);
    run->result.host_changed |= copier.changed_rows;
    report_add_launch(run->report, &run->result);
    return status;
}

static Status launch_until_it_fits(Run *run, Error *err)
{
    size_t room = run->heap_limit - run->heap->size;
    for (uint64_t wanted = guess_free_bytes(run);; wanted *= GROWTH_FACTOR) {
        TRY(heap_reserve(run->heap, (size_t)smaller(wanted, room) / HEAP_UNIT * HEAP_UNIT, err));
        TRY(launch_once(run, err));
        if (!run->result.discarded) {
            remember_allocation(run);
            return STATUS_OK;
        }
        if (wanted >= room)
            return fail(
                err, STATUS_UNSUPPORTED,
                "the objects that the kernel creates do not fit into the %zu bytes that one buffer on "
                "the device has left for them; run fewer items at a time",
                room);
    }
}

static Status marshal_and_launch(Run *run, Error *err)
{
    Heap *heap = run->heap;
    Report *report = run->report;
    JNIEnv *env = heap->binding->env;
    bool has_heap = run->variant->has_heap;
    if (has_heap) {
        uint64_t start = os_nanoseconds();
        TRY(kept_arrays_evict_among(env, run->kept, heap->table, err));
        TRY(heap_fill(heap, run->heap_limit, err));
        report->upload_ns += os_nanoseconds() - start;
    }
    TRY(arguments_read(heap, &run->launch.range, run->args, err));
    TRY(kept_arrays_attach(env, run->kept, run->args, run->launch.arg_count, err));
    TRY(has_heap && run->variant->plan->allocates ? launch_until_it_fits(run, err) : launch_once(run, err));
    /* From here on the kernel has run, and another attempt elsewhere might apply its work twice. */
    report->host_changed = true;
    if (has_heap) {
        uint64_t start = os_nanoseconds();
        TRY(heap_store_results(heap, err));
        report->download_ns += os_nanoseconds() - start;
    }
    const FaultRecord *fault = &run->result.fault;
    return fault->site == 0 ? STATUS_OK : fault_make_throwable(heap, fault, &report->thrown, err);
}

Status run_kernel(Heap *heap, const Device *device, Program *program, Work *work, Report *report, Error *err)
{
    Variant *variant = heap->binding->variant;
    const Plan *plan = variant->plan;
    JavaArrays arrays;
    TRY(java_arrays_open(&arrays, heap->binding->env, err));
    Range range = work->range;
    if (work->group_is_hint && !plan->uses_groups)
        range.group[0] = 0;
    TRY(range_choose_group(&range, program, plan->uses_groups, plan->private_bytes, err));
    LaunchArg *args = calloc(plan->arg_count + 1, sizeof *args);
    if (!args)
        return no_memory_for("the kernel's arguments", err);
    const FullHeapJudge judge = {{heap_was_full}, plan};
    uint64_t addressable = smaller((uint64_t)INT32_MAX * HEAP_UNIT, SIZE_MAX);
    Run run = {.heap = heap,
               .variant = variant,
               .report = report,
               .kept = work->kept,
               .heap_limit = (size_t)smaller(device->max_buffer_bytes, addressable),
               .args = args,
               .launch = {.program = program,
                          .range = range,
                          .arg_count = plan->arg_count,
                          .args = args,
                          .host = &arrays.host,
                          .watcher = work_watcher(work),
                          .passes = work->gate ? &work->passes : NULL,
                          .judge = plan->allocates ? &judge.judge : NULL}};
    Status status = marshal_and_launch(&run, err);
    free(args);
    return status;
}
