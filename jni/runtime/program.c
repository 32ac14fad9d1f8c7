/* Building a program. */
#include "runtime/program_internal.h"

#include "runtime/device.h"
#include "runtime/program_binary.h"
#include "runtime/signal_guard.h"
#include "runtime/trace/journal.h"
#include "runtime/trace/source_dump.h"

#include <stdlib.h>

enum {
    MAX_LOG_BYTES = 16 * 1024 * 1024,
    MAX_QUOTED_LOG_BYTES = 16 * 1024
};

/* Some drivers print their warnings on the application's terminal. */
#define BASIC_OPTIONS "-cl-std=CL1.2 -w"
/* Nothing stronger: a kernel that tests for NaN or infinity must still find them. */
#define FAST_OPTIONS BASIC_OPTIONS " -cl-mad-enable"
#define EXACT_DIVIDE " -cl-fp32-correctly-rounded-divide-sqrt"
#define DIVIDE_IN_DOUBLE " -DMERAPI_DIVIDE_IN_DOUBLE"

/* NULL if the device has all that is needed. */
static const char *find_lack(const Device *device, const PlanNeeds *needs)
{
    if (needs->doubles && !device->doubles)
        return "double precision (cl_khr_fp64)";
    if (needs->long_atomics && !device->long_atomics)
        return "atomics on long and double (cl_khr_int64_base_atomics)";
    if (needs->float_denormals && !device->float_denormals)
        return "denormal floats for Java's exact results (@FastMath does without)";
    if (needs->exact_float_divide && !device->exact_float_divide && !device->doubles)
        return "correctly rounded float division and square root (@FastMath does without)";
    return NULL;
}

Status program_options(const Device *device, const PlanNeeds *needs, bool fast_math, const char **options,
                       Error *err)
{
    const char *lack = find_lack(device, needs);
    if (lack)
        return fail(err, STATUS_UNSUPPORTED, "the kernel needs %s, which %s lacks", lack, device->name);
    if (!needs->exact_float_divide)
        *options = fast_math ? FAST_OPTIONS : BASIC_OPTIONS;
    else if (device->exact_float_divide)
        *options = fast_math ? FAST_OPTIONS EXACT_DIVIDE : BASIC_OPTIONS EXACT_DIVIDE;
    else
        *options = fast_math ? FAST_OPTIONS DIVIDE_IN_DOUBLE : BASIC_OPTIONS DIVIDE_IN_DOUBLE;
    return STATUS_OK;
}

static Status out_of_memory(Error *err)
{
    return fail(err, STATUS_NO_MEMORY, "out of memory building a program");
}

/* The caller frees it. NULL if there is none. */
static char *read_log(const Program *program)
{
    const DeviceState *state = program->device->state;
    size_t size = 0;
    cl_int code =
        state->api->GetProgramBuildInfo(program->handle, state->id, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char *log = code == CL_SUCCESS && size > 1 && size <= MAX_LOG_BYTES ? calloc(size + 1, 1) : NULL;
    if (log && state->api->GetProgramBuildInfo(program->handle, state->id, CL_PROGRAM_BUILD_LOG, size, log,
                                               NULL) != CL_SUCCESS) {
        free(log);
        return NULL;
    }
    return log;
}

static Status fail_build(const Program *program, cl_int code, Error *err)
{
    bool rejected = code == CL_BUILD_PROGRAM_FAILURE || code == CL_INVALID_BUILD_OPTIONS;
    Status status = rejected ? STATUS_UNSUPPORTED : STATUS_DEVICE;
    char *log = read_log(program);
    fail_cl(err, code, "clBuildProgram", program->device->name);
    fail(err, status, "%s. Build log:\n%.*s", error_message(err), MAX_QUOTED_LOG_BYTES,
         log ? log : "(empty)");
    free(log);
    return status;
}

static Status compile(Program *program, const char *options, Error *err)
{
    const DeviceState *state = program->device->state;
    const char *source = program->key.source;
    cl_int code = CL_SUCCESS;
    cl_program made = state->api->CreateProgramWithSource(state->context, 1, &source, NULL, &code);
    TRY(device_check_made(program->device, made != NULL, code, "clCreateProgramWithSource", err));
    program->handle = made;
    Status status = device_build(program->device, program->handle, options, &code, err);
    return code == CL_SUCCESS ? status : fail_build(program, code, err);
}

static Status ask_kernel_facts(Program *program, cl_kernel kernel, Error *err)
{
    const Device *device = program->device;
    TRY(CL_CALL(device, err, GetKernelInfo, kernel, CL_KERNEL_NUM_ARGS, sizeof program->parameter_count,
                &program->parameter_count, NULL));
    TRY(CL_CALL(device, err, GetKernelWorkGroupInfo, kernel, device->state->id, CL_KERNEL_WORK_GROUP_SIZE,
                sizeof program->max_group_items, &program->max_group_items, NULL));
    TRY(CL_CALL(device, err, GetKernelWorkGroupInfo, kernel, device->state->id,
                CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE, sizeof program->group_multiple,
                &program->group_multiple, NULL));
    TRY(CL_CALL(device, err, GetKernelWorkGroupInfo, kernel, device->state->id, CL_KERNEL_PRIVATE_MEM_SIZE,
                sizeof program->private_bytes, &program->private_bytes, NULL));
    return CL_CALL(device, err, GetKernelWorkGroupInfo, kernel, device->state->id, CL_KERNEL_LOCAL_MEM_SIZE,
                   sizeof program->own_local_bytes, &program->own_local_bytes, NULL);
}

static Status examine_kernel(Program *program, Error *err)
{
    Kernel *kernel = NULL;
    TRY(kernel_take(program, &kernel, err));
    Status status = ask_kernel_facts(program, kernel->handle, err);
    kernel_return(program, kernel);
    return status;
}

static void release_handles(Program *program)
{
    widening_clear(&program->widening, program->device);
    kernel_pool_empty(program);
    release_program(program->device, program->handle);
    program->handle = NULL;
}

static bool load_from_disk(Program *program, const Text *disk_key, const char *options)
{
    Error ignored = {0};
    program->handle = program_binary_load(program->device, disk_key, options);
    bool works = program->handle && examine_kernel(program, &ignored) == STATUS_OK;
    error_clear(&ignored);
    if (!works)
        release_handles(program);
    return works;
}

/* disk_key is NULL for a program that is not cached. */
static Status load_or_compile(Program *program, const Text *disk_key, const char *options, Error *err)
{
    if (disk_key && load_from_disk(program, disk_key, options))
        return STATUS_OK;
    TRY(quarantine_check(program->device, err)); /* loading may have begun one */
    TRY(compile(program, options, err));
    TRY(examine_kernel(program, err));
    if (disk_key)
        program_binary_store(program->device, disk_key, program->handle);
    return STATUS_OK;
}

typedef struct Build {
    GuardedTask task;
    Program *program;
} Build;

static Status run_build(GuardedTask *task, const OsSignals *saved, Error *err)
{
    Program *program = ((Build *)task)->program;
    TRY(quarantine_check(program->device, err));
    TRY(device_open(program->device, err));
    os_signals_restore(saved);
    signal_guard_disarm_llvm(saved); /* the context may have loaded it only now */
    Text options = {0};
    /* Copies of the runtime cannot take turns as widening.h needs, so to the driver their kernels differ. */
    if (program->device->state->user > 0 && program->device->state->quirks.aborts_on_wider_grids)
        text_printf(&options, "-DMERAPI_USER=%u ", program->device->state->user);
    Text disk_key = {0};
    text_printf(&options, "%s%s", program->key.options,
                program->device->state->quirks.simulator ? " -cl-opt-disable" : "");
    /* Nor do two devices take turns, and PoCL has one table of kernels for all. */
    if (program->device->index > 0 && program->device->state->quirks.aborts_on_wider_grids)
        text_printf(&options, " -DMERAPI_DEVICE=%zu", program->device->index);
    bool cached = program_binary_key(program->device, program->key.source, text_string(&options), &disk_key);
    Status status = options.failed
                        ? out_of_memory(err)
                        : load_or_compile(program, cached ? &disk_key : NULL, text_string(&options), err);
    text_free(&disk_key);
    text_free(&options);
    return status;
}

static Status keep_key(Program *program, const ProgramKey *key, Error *err)
{
    program->key = (ProgramKey){
        .source = arena_strdup(&program->arena, key->source),
        .kernel_name = arena_strdup(&program->arena, key->kernel_name),
        .options = arena_strdup(&program->arena, key->options),
        .source_hash = key->source_hash,
    };
    return program->key.source && program->key.kernel_name && program->key.options ? STATUS_OK
                                                                                   : out_of_memory(err);
}

static void program_free(Program *program)
{
    const Device *device = program->device;
    device_begin_turn(device);
    release_handles(program);
    device_end_turn(device);
    arena_free(&program->arena);
    free(program);
}

Status program_build(const Device *device, const ProgramKey *key, Program **program, Error *err)
{
    Program *made = malloc(sizeof *made);
    if (!made)
        return out_of_memory(err);
    *made = (Program){.device = device,
                      .owners = 1,
                      .kernels = {.mutex = OS_MUTEX_INIT},
                      .widening = {.mutex = OS_MUTEX_INIT}};
    Status status = keep_key(made, key, err);
    if (status == STATUS_OK) {
        Build build = {.task = {run_build}, .program = made};
        source_dump(key->kernel_name, key->source, key->options);
        uint64_t start_ns = os_nanoseconds();
        device_begin_turn(device);
        status = signal_guard_run(&build.task, err);
        device_end_turn(device);
        journal_write_span(HAPPENING_BUILD, start_ns, device->name);
    }
    if (status == STATUS_OK)
        *program = made;
    else
        program_free(made);
    return status;
}

ProgramFacts program_facts(const Program *program)
{
    return (ProgramFacts){.source = program->key.source,
                          .max_group_items = program->max_group_items,
                          .group_multiple = program->group_multiple,
                          .local_bytes = program->own_local_bytes,
                          .private_bytes = program->private_bytes};
}

bool program_claim_build(Program *program)
{
    return !atomic_exchange(&program->build_is_claimed, true);
}

void program_release(Program *program)
{
    if (program && atomic_fetch_sub(&program->owners, 1) == 1)
        program_free(program);
}
