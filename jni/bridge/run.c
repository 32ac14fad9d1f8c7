#include "bridge/run.h"

#include "bridge/arguments.h"
#include "bridge/fault.h"
#include "bridge/givens.h"
#include "bridge/java_arrays.h"
#include "bridge/kept_arrays.h"
#include "bridge/team_launch.h"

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
    const Device *device;
    const Work *work; /* NULL when preparing */
    size_t heap_limit;
    LaunchArg *args;
    Fitting fitting;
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

static Status launch_on_one_or_all(Run *run, Error *err)
{
    if (!run->work->team)
        return launch_run(&run->launch, &run->result, err);
    TeamLaunch job = {.launch = &run->launch,
                      .plan = run->variant->plan,
                      .fitting = &run->fitting,
                      .asked = run->work->range,
                      .ledger = &run->variant->ledger};
    return team_launch(run->work->env, run->work->team, job, &run->result, run->report, err);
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
    Status status = launch_on_one_or_all(run, err);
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

/* One allocation holds the arguments and the fitting's arrays. */
static Status open_run(Run *run, Error *err)
{
    const Plan *plan = run->variant->plan;
    run->args = malloc(plan->arg_count * (sizeof(LaunchArg) + sizeof(Footprint)) +
                       plan->outline.given_count * sizeof(int64_t));
    if (!run->args)
        return no_memory_for("the kernel's arguments", err);
    run->fitting.givens = (int64_t *)(run->args + plan->arg_count);
    run->fitting.footprints = (Footprint *)(run->fitting.givens + plan->outline.given_count);
    return STATUS_OK;
}

static void close_run(Run *run)
{
    fitting_close(&run->fitting, run->report->kernel_ns);
    free(run->args);
}

static Status fit(Run *run, Error *err)
{
    const Work *work = run->work;
    Range range = work ? work->range : (Range){0};
    if (work && work->group_is_hint && !run->variant->plan->uses_groups)
        range.group[0] = range.group[1] = range.group[2] = 0;
    TRY(arguments_read(run->heap, &range, run->args, err));
    givens_read(run->heap, run->args, work ? work->passes.count : 1, run->fitting.givens);
    return tailor_fit(run->variant->tailor, run->device, work ? &range : NULL, &run->fitting,
                      &run->report->build_ns, err);
}

static Status describe_launch(Run *run, Error *err)
{
    Fitting *fitting = &run->fitting;
    TRY(fit(run, err));
    run->launch.program = fitting->program;
    run->launch.range = fitting->range;
    run->launch.reach = &fitting->reach;
    run->launch.cannot_fail = fitting->cannot_fail;
    run->launch.args = run->args;
    run->report->checks_kept = fitting->checks_kept;
    run->report->merged_items = (uint32_t)(fitting->range.merged[0] * fitting->range.merged[1]);
    return arguments_size_local_arrays(run->variant->plan, &fitting->range, run->args, err);
}

static Status marshal_and_launch(Run *run, Error *err)
{
    Heap *heap = run->heap;
    Report *report = run->report;
    JNIEnv *env = heap->binding->env;
    bool has_heap = run->variant->has_heap;
    if (has_heap) {
        uint64_t start = os_nanoseconds();
        TRY(kept_arrays_evict_among(env, run->work->kept, heap->table, err));
        TRY(heap_fill(heap, run->heap_limit, err));
        report->upload_ns += os_nanoseconds() - start;
    }
    TRY(describe_launch(run, err));
    TRY(kept_arrays_attach(env, run->work->kept, run->args, run->launch.arg_count, err));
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

Status run_kernel(Heap *heap, const Device *device, Work *work, Report *report, Error *err)
{
    Variant *variant = heap->binding->variant;
    const Plan *plan = variant->plan;
    JavaArrays arrays;
    TRY(java_arrays_open(&arrays, heap->binding->env, err));
    const FullHeapJudge judge = {{heap_was_full}, plan};
    uint64_t addressable = smaller((uint64_t)INT32_MAX * HEAP_UNIT, SIZE_MAX);
    Run run = {.heap = heap,
               .variant = variant,
               .report = report,
               .device = device,
               .work = work,
               .heap_limit = (size_t)smaller(device->max_buffer_bytes, addressable),
               .launch = {.arg_count = plan->arg_count,
                          .host = &arrays.host,
                          .watcher = work_watcher(work),
                          .passes = work->gate ? &work->passes : NULL,
                          .judge = plan->allocates ? &judge.judge : NULL}};
    TRY(open_run(&run, err));
    Status status = marshal_and_launch(&run, err);
    close_run(&run);
    return status;
}

Status prepare_kernel(Heap *heap, const Device *device, jobject inspection, Report *report, Error *err)
{
    Run run = {.heap = heap, .variant = heap->binding->variant, .report = report, .device = device};
    TRY(open_run(&run, err));
    Status status = fit(&run, err);
    if (status == STATUS_OK)
        status = report_facts(heap->binding->env, run.fitting.program, run.variant->plan, inspection, err);
    close_run(&run);
    return status;
}
