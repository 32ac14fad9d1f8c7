#include "bridge/source_kernel.h"

#include "base/text.h"
#include "bridge/claim.h"
#include "bridge/java_arrays.h"
#include "bridge/kept_arrays.h"
#include "runtime/parameters.h"

#include <stdlib.h>
#include <string.h>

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
    if (array) {
        arg.kind = LAUNCH_ARRAY;
        arg.element_bytes = (uint32_t)arg.bytes;
        arg.bytes *= (size_t)kept_arrays_length(env, array);
    }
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
    Claim claim = {0};
    LaunchResult result = {0};
    Status status = claim_take_arrays(&claim, env, args, count, err);
    if (status == STATUS_OK)
        status = kept_arrays_attach(env, kernel->work->kept, args, count, err);
    if (status == STATUS_OK)
        status = launch_run(&launch, &result, err);
    claim_release(&claim);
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

static Status report_parameter(const SourceKernel *kernel, const Parameter *parameter, Error *err)
{
    JNIEnv *env = kernel->env;
    jstring name = java_new_string(env, parameter->name);
    jstring type = java_new_string(env, parameter->type);
    if (type)
        (*env)->CallVoidMethod(env, kernel->inspection, java.inspection_add_parameter, name, type,
                               (jint)parameter->space, (jboolean)parameter->is_const);
    Status status = java_check(env, "describe a kernel", err);
    (*env)->DeleteLocalRef(env, name);
    (*env)->DeleteLocalRef(env, type);
    return status;
}

static Status report_parameters(const SourceKernel *kernel, Program *program, Arena *arena, Error *err)
{
    Parameters parameters;
    TRY(parameters_read(program, arena, &parameters, err));
    for (uint32_t i = 0; i < parameters.count; i++)
        TRY(report_parameter(kernel, &parameters.items[i], err));
    const size_t *group = parameters.required_group;
    (*kernel->env)
        ->CallVoidMethod(kernel->env, kernel->inspection, java.inspection_require_group, (jint)group[0],
                         (jint)group[1], (jint)group[2]);
    return java_check(kernel->env, "describe a kernel", err);
}

static Status inspect(const SourceKernel *kernel, Program *program, Error *err)
{
    Arena arena = {0};
    Status status = kernel->options ? report_parameters(kernel, program, &arena, err) : STATUS_OK;
    arena_free(&arena);
    TRY(status);
    return report_facts(kernel->env, program, NULL, kernel->inspection, err);
}

static Status build(const SourceKernel *kernel, Program **program, Error *err)
{
    const char *usual = NULL;
    TRY(program_options(kernel->device, &(PlanNeeds){0}, false, &usual, err));
    if (!kernel->options)
        return program_acquire(kernel->device, kernel->source, kernel->name, usual, program, err);
    Text options = {0};
    /* Drivers differ in which of two versions counts. */
    text_printf(&options, "%s " PARAMETERS_OPTION " %s", strstr(kernel->options, "-cl-std=") ? "-w" : usual,
                kernel->options);
    Status status = options.failed ? no_memory_for("the build options", err)
                                   : program_acquire(kernel->device, kernel->source, kernel->name,
                                                     text_string(&options), program, err);
    text_free(&options);
    return status;
}

Status source_kernel_execute(SourceKernel *kernel, Error *err)
{
    Program *program = NULL;
    uint64_t start = os_nanoseconds();
    TRY(build(kernel, &program, err));
    kernel->report.build_ns = program_claim_build(program) ? os_nanoseconds() - start : 0;
    Status status = kernel->inspection ? inspect(kernel, program, err) : STATUS_OK;
    if (status == STATUS_OK && kernel->work)
        status = launch(kernel, program, err);
    program_release(program);
    return status;
}
