#include "bridge/report.h"

void report_add_launch(Report *report, const LaunchResult *result)
{
    report->upload_ns += result->upload_ns;
    report->kernel_ns += result->kernel_ns;
    report->download_ns += result->download_ns;
    report->bytes_up += result->bytes_up;
    report->bytes_down += result->bytes_down;
    report->slices += result->slices;
    report->host_changed |= result->host_changed;
}

jobject report_outcome(JNIEnv *env, Status status, const Report *report, Error *err)
{
    jstring reason = status == STATUS_OK ? NULL : java_new_string(env, error_message(err));
    error_clear(err);
    if (status != STATUS_OK) {
        if (!reason)
            return NULL;
        return report->host_changed ? (*env)->NewObject(env, java.failed, java.new_failed, reason)
                                    : (*env)->NewObject(env, java.declined, java.new_declined, reason);
    }
    if (report->thrown)
        return (*env)->NewObject(env, java.threw, java.new_threw, report->thrown);
    return (*env)->NewObject(env, java.ran, java.new_ran, (jlong)report->translate_ns,
                             (jlong)report->build_ns, (jlong)report->upload_ns, (jlong)report->kernel_ns,
                             (jlong)report->download_ns, (jlong)report->bytes_up, (jlong)report->bytes_down,
                             (jint)report->checks_kept, (jint)report->merged_items, (jint)report->slices,
                             (jobject)NULL);
}

jobject report_costs_or_outcome(JNIEnv *env, Status status, const Report *report, jlongArray costs,
                                Error *err)
{
    jobject other = NULL;
    if (status != STATUS_OK || report->thrown) {
        other = report_outcome(env, status, report, err);
        if (!other)
            return NULL; /* with an exception pending */
    }
    error_clear(err);
    const jlong values[] = {(jlong)report->translate_ns, (jlong)report->build_ns,
                            (jlong)report->upload_ns,    (jlong)report->kernel_ns,
                            (jlong)report->download_ns,  (jlong)report->bytes_up,
                            (jlong)report->bytes_down,   report->checks_kept,
                            report->merged_items,        report->slices};
    (*env)->SetLongArrayRegion(env, costs, 0, (jsize)COUNT_OF(values), values);
    return other;
}

static jint as_int(size_t value)
{
    return value < INT32_MAX ? (jint)value : INT32_MAX;
}

static Status report_field(JNIEnv *env, const char *field, jobject inspection, Error *err)
{
    jstring name = (*env)->NewStringUTF(env, field);
    if (!name)
        return java_failure(env, "describe a kernel", err);
    (*env)->CallVoidMethod(env, inspection, java.inspection_add_field, name);
    Status status = java_check(env, "describe a kernel", err);
    (*env)->DeleteLocalRef(env, name);
    return status;
}

Status report_facts(JNIEnv *env, const Program *program, const Plan *plan, jobject inspection, Error *err)
{
    if (!inspection)
        return STATUS_OK;
    for (uint32_t i = 0; plan && i < plan->node_count; i++) {
        if (plan->nodes[i].parent == NODE_ROOT)
            TRY(report_field(env, plan->nodes[i].field.name, inspection, err));
    }
    ProgramFacts facts = program_facts(program);
    facts.max_group_items = range_group_limit(program, plan ? plan->private_bytes : 0);
    jstring source = java_new_string(env, facts.source);
    if (!source)
        return java_failure(env, "describe a kernel", err);
    (*env)->CallVoidMethod(env, inspection, java.inspection_report, source, as_int(facts.max_group_items),
                           as_int(facts.group_multiple), (jlong)facts.local_bytes,
                           (jlong)facts.private_bytes);
    Status status = java_check(env, "describe a kernel", err);
    (*env)->DeleteLocalRef(env, source);
    return status;
}
