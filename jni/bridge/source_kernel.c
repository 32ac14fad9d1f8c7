#include "bridge/source_kernel.h"

#include "bridge/java_arrays.h"
#include "bridge/kept_arrays.h"

#include <stdlib.h>

enum {
    SPARE_REFERENCES = 8
};

/* The array, if there is one, stays a local reference. */
static LaunchArg read_argument(JNIEnv *env, jobjectArray arguments, size_t index)
{
    jobject argument = (*env)->GetObjectArrayElement(env, arguments, (jsize)index);
    jarray array = (*env)->GetObjectField(env, argument, java.argument_array);
    bool local = (*env)->GetBooleanField(env, argument, java.argument_local);
    LaunchArg arg = {.kind = local ? LAUNCH_LOCAL : LAUNCH_SCALAR,
                     .read = true,
                     .written = (*env)->GetBooleanField(env, argument, java.argument_written),
                     .bytes = (size_t)(*env)->GetLongField(env, argument, java.argument_bytes),
                     /* Hosts and devices are little-endian, so a narrower value comes first. */
                     .scalar.bits64 = (uint64_t)(*env)->GetLongField(env, argument, java.argument_bits),
                     .array = java_array(array)};
    if (array)
        arg.kind = LAUNCH_ARRAY;
    (*env)->DeleteLocalRef(env, argument);
    return arg;
}

/* Two buffers for one array would lose the writes to one of them. */
static void merge_with_earlier(JNIEnv *env, LaunchArg *args, size_t index)
{
    for (size_t i = 0; i < index && args[index].kind == LAUNCH_ARRAY; i++) {
        if (args[i].kind == LAUNCH_ARRAY &&
            (*env)->IsSameObject(env, (jarray)args[i].array, (jarray)args[index].array)) {
            args[i].written |= args[index].written;
            args[index] = (LaunchArg){.kind = LAUNCH_ALIAS, .original = i};
        }
    }
}

static Status launch_with(SourceKernel *kernel, Program *program, LaunchArg *args, size_t count, Error *err)
{
    JNIEnv *env = kernel->env;
    JavaArrays arrays;
    TRY(java_arrays_open(&arrays, env, err));
    Launch launch = {.program = program,
                     .range = kernel->work->range,
                     .arg_count = count,
                     .args = args,
                     .host = &arrays.host};
    TRY(range_choose_group(&launch.range, program, true, 0, err));
    for (size_t i = 0; i < count; i++) {
        args[i] = read_argument(env, kernel->arguments, i);
        merge_with_earlier(env, args, i);
    }
    TRY(kept_arrays_attach(env, kernel->work->kept, args, count, err));
    LaunchResult result;
    Status status = launch_run(&launch, &result, err);
    report_add_launch(&kernel->report, &result);
    return status;
}

static Status launch(SourceKernel *kernel, Program *program, Error *err)
{
    JNIEnv *env = kernel->env;
    size_t count = (size_t)(*env)->GetArrayLength(env, kernel->arguments);
    TRY(java_push_frame(env, count + SPARE_REFERENCES, err));
    LaunchArg *args = calloc(count + 1, sizeof *args);
    Status status =
        args ? launch_with(kernel, program, args, count, err) : no_memory_for("the kernel's arguments", err);
    free(args);
    (*env)->PopLocalFrame(env, NULL);
    return status;
}

Status source_kernel_execute(SourceKernel *kernel, Error *err)
{
    const char *options = NULL;
    Program *program = NULL;
    uint64_t start = os_nanoseconds();
    TRY(program_options(kernel->device, &(PlanNeeds){0}, false, &options, err));
    TRY(program_acquire(kernel->device, kernel->source, kernel->name, options, &program, err));
    kernel->report.build_ns = os_nanoseconds() - start;
    Status status = report_facts(kernel->env, program, NULL, kernel->inspection, err);
    if (status == STATUS_OK && kernel->work)
        status = launch(kernel, program, err);
    program_release(program);
    return status;
}
