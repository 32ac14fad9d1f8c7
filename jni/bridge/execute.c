#include "bridge/execute.h"

#include "bridge/claim.h"
#include "runtime/trace/journal.h"

enum {
    /* Each round can reveal classes behind the fields of those that the one before it revealed. */
    MAX_TRANSLATIONS = 64
};

static const ClassTable NO_CLASSES = {0};

static Status refuse(const Variant *variant, Error *err)
{
    return fail(err, STATUS_UNSUPPORTED, "%s", variant->refusal);
}

static Status add_variant(Execution *execution, const ClassTable *met, const Variant *outgrown, Error *err)
{
    uint64_t start = os_nanoseconds();
    Status status =
        kernel_cache_translate(execution->env, execution->cache, &execution->entry, met, outgrown, err);
    execution->report.translate_ns += os_nanoseconds() - start;
    journal_write_span(HAPPENING_TRANSLATION, start, "");
    return status;
}

/* A class that cannot be translated spoils only the launches whose heap holds it. */
static Status admit_unknown_classes(Execution *execution, const Heap *heap, Error *err)
{
    Binding refused;
    TRY(kernel_cache_bind(execution->env, execution->cache, &execution->entry, &heap->unknown, &refused,
                          err));
    if (!refused.variant)
        return add_variant(execution, &heap->unknown, heap->binding->variant, err);
    Status status = refuse(refused.variant, err);
    binding_close(&refused, NULL);
    return status;
}

static Status use_variant(Execution *execution, Heap *heap, bool *finished, Error *err)
{
    Variant *variant = heap->binding->variant;
    Report *report = &execution->report;
    if (variant->refusal)
        return refuse(variant, err);
    if (variant->has_heap) {
        uint64_t start = os_nanoseconds();
        TRY(heap_survey(heap, err));
        if (heap->unknown.count > 0)
            return admit_unknown_classes(execution, heap, err);
        report->upload_ns += os_nanoseconds() - start;
    }
    *finished = true;
    if (!execution->work)
        return prepare_kernel(heap, execution->device, execution->inspection, report, err);
    return run_kernel(heap, execution->device, execution->work, report, err);
}

/* Either finishes, or translates so that the next attempt gets further. */
static Status attempt(Execution *execution, bool *finished, Error *err)
{
    Binding binding;
    TRY(kernel_cache_bind(execution->env, execution->cache, &execution->entry, &NO_CLASSES, &binding, err));
    if (!binding.variant)
        return add_variant(execution, &NO_CLASSES, NULL, err);
    Heap heap = {.binding = &binding};
    Claim claim = {0};
    Status status = execution->work ? claim_take(&claim, &binding, err) : STATUS_OK;
    if (status == STATUS_OK)
        status = use_variant(execution, &heap, finished, err);
    claim_release(&claim);
    heap_free(&heap);
    execution->report.thrown = binding_close(&binding, status == STATUS_OK ? execution->report.thrown : NULL);
    return status;
}

Status execute(Execution *execution, Error *err)
{
    for (int translations = 0; translations <= MAX_TRANSLATIONS; translations++) {
        bool finished = false;
        TRY(attempt(execution, &finished, err));
        if (finished)
            return STATUS_OK;
    }
    return fail(err, STATUS_UNSUPPORTED,
                "none of %d translations fits the kernel's objects; is another thread changing its fields?",
                MAX_TRANSLATIONS);
}
