#include "bridge/work.h"

static Status read_range(JNIEnv *env, jobject record, Range *range, Error *err)
{
    jint dimensions = (*env)->GetIntField(env, record, java.work_dimensions);
    if (dimensions < 1 || dimensions > (jint)COUNT_OF(range->size))
        return fail(err, STATUS_INVALID, "a range has one to three sizes");
    range->dimensions = (uint32_t)dimensions;
    for (jint i = 0; i < dimensions; i++) {
        range->size[i] = (*env)->GetIntField(env, record, java.work_sizes[i]);
        range->group[i] = (*env)->GetIntField(env, record, java.work_group_sizes[i]);
        bool grouped = range->group[0] != 0;
        if (range->size[i] < 1 || (grouped && (range->group[i] < 1 || range->size[i] % range->group[i] != 0)))
            return fail(err, STATUS_INVALID, "a range's sizes are positive, and its group sizes divide them");
    }
    return STATUS_OK;
}

static Status ask_gate(Passes *passes, int32_t pass, bool *runs, Error *err)
{
    const Work *work = (const Work *)passes;
    *runs = (*work->env)->CallBooleanMethod(work->env, work->gate, java.gate_test, (jint)pass);
    return java_check(work->env, "begin a pass", err);
}

static Status tell_watcher(Watcher *watcher, uint64_t items_done, uint64_t items, bool *goes_on, Error *err)
{
    const JavaWatcher *told = (const JavaWatcher *)watcher;
    *goes_on = (*told->env)
                   ->CallBooleanMethod(told->env, told->object, java.watcher_goes_on, (jlong)items_done,
                                       (jlong)items);
    return java_check(told->env, "report progress", err);
}

Status work_read(JNIEnv *env, jobject record, jobject kept, Work *work, Error *err)
{
    *work = (Work){.passes = {(*env)->GetIntField(env, record, java.work_passes), ask_gate},
                   .env = env,
                   .gate = (*env)->GetObjectField(env, record, java.work_gate),
                   .watcher = {{tell_watcher}, env, (*env)->GetObjectField(env, record, java.work_watcher)},
                   .group_is_hint = (*env)->GetBooleanField(env, record, java.work_group_is_hint),
                   .team = (*env)->GetObjectField(env, record, java.work_team),
                   .kept = kept};
    return read_range(env, record, &work->range, err);
}
