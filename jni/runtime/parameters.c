#include "runtime/parameters.h"

#include "runtime/device.h"
#include "runtime/kernel_pool.h"
#include "runtime/program_internal.h"
#include "runtime/trace/call_log.h"

#include <stdlib.h>
#include <string.h>

typedef struct Question {
    const Device *device;
    ClArgInfo *ask;
    cl_kernel kernel;
    cl_uint index;
} Question;

static Status out_of_memory(Error *err)
{
    fail(err, STATUS_NO_MEMORY, "out of memory describing a kernel's parameters");
    return STATUS_NO_MEMORY;
}

static Status ask(const Question *question, cl_kernel_arg_info what, size_t bytes, void *answer,
                  size_t *needed, Error *err)
{
    cl_int code =
        logged_arg_info(question->ask, question->kernel, question->index, what, bytes, answer, needed);
    return device_check(question->device, code, "clGetKernelArgInfo", err);
}

static Status ask_text(const Question *question, cl_kernel_arg_info what, Arena *arena, const char **text,
                       Error *err)
{
    size_t bytes = 0;
    TRY(ask(question, what, 0, NULL, &bytes, err));
    char *answer = bytes < SIZE_MAX ? ARENA_ARRAY(arena, char, bytes + 1) : NULL;
    if (!answer)
        return out_of_memory(err);
    *text = answer;
    return ask(question, what, bytes, answer, NULL, err);
}

static ParameterSpace space_of(cl_kernel_arg_address_qualifier qualifier)
{
    switch (qualifier) {
    case CL_KERNEL_ARG_ADDRESS_GLOBAL:
        return PARAMETER_GLOBAL;
    case CL_KERNEL_ARG_ADDRESS_CONSTANT:
        return PARAMETER_CONSTANT;
    case CL_KERNEL_ARG_ADDRESS_LOCAL:
        return PARAMETER_LOCAL;
    default:
        return PARAMETER_VALUE;
    }
}

static Status read_parameter(const Question *question, Arena *arena, Parameter *parameter, Error *err)
{
    cl_kernel_arg_address_qualifier space = 0;
    cl_kernel_arg_type_qualifier qualifiers = 0;
    TRY(ask(question, CL_KERNEL_ARG_ADDRESS_QUALIFIER, sizeof space, &space, NULL, err));
    TRY(ask(question, CL_KERNEL_ARG_TYPE_QUALIFIER, sizeof qualifiers, &qualifiers, NULL, err));
    parameter->space = space_of(space);
    parameter->is_const = qualifiers & CL_KERNEL_ARG_TYPE_CONST;
    TRY(ask_text(question, CL_KERNEL_ARG_NAME, arena, &parameter->name, err));
    return ask_text(question, CL_KERNEL_ARG_TYPE_NAME, arena, &parameter->type, err);
}

/* PoCL-Remote has the required group only among the attributes, which the server has spelt out in digits. */
static Status read_required_group_of_server(const Device *device, cl_kernel kernel, Arena *arena,
                                            size_t group[3], Error *err)
{
    static const char attribute[] = "reqd_work_group_size(";
    size_t bytes = 0;
    TRY(CL_CALL(device, err, GetKernelInfo, kernel, CL_KERNEL_ATTRIBUTES, 0, NULL, &bytes));
    char *text = bytes < SIZE_MAX ? ARENA_ARRAY(arena, char, bytes + 1) : NULL;
    if (!text)
        return out_of_memory(err);
    TRY(CL_CALL(device, err, GetKernelInfo, kernel, CL_KERNEL_ATTRIBUTES, bytes, text, NULL));
    char *at = strstr(text, attribute);
    for (size_t d = 0; at && d < 3; d++)
        group[d] = strtoul(at + (d == 0 ? strlen(attribute) : strspn(at, ", ")), &at, 10);
    return STATUS_OK;
}

static Status read_all(const Device *device, cl_kernel kernel, Arena *arena, Parameters *parameters,
                       Error *err)
{
    Question question = {device, cl_api_arg_info(device->state->api), kernel, 0};
    if (!question.ask)
        return fail(err, STATUS_DEVICE, "the driver of %s lacks clGetKernelArgInfo", device->name);
    for (; question.index < parameters->count; question.index++)
        TRY(read_parameter(&question, arena, &parameters->items[question.index], err));
    TRY(CL_CALL(device, err, GetKernelWorkGroupInfo, kernel, device->state->id,
                CL_KERNEL_COMPILE_WORK_GROUP_SIZE, sizeof parameters->required_group,
                parameters->required_group, NULL));
    if (device->is_remote && parameters->required_group[0] == 0)
        return read_required_group_of_server(device, kernel, arena, parameters->required_group, err);
    return STATUS_OK;
}

Status parameters_read(Program *program, Arena *arena, Parameters *parameters, Error *err)
{
    *parameters = (Parameters){.count = program->parameter_count,
                               .items = ARENA_ARRAY(arena, Parameter, (size_t)program->parameter_count + 1)};
    if (!parameters->items)
        return out_of_memory(err);
    Kernel *kernel = NULL;
    device_begin_turn(program->device);
    Status status = kernel_take(program, &kernel, err);
    if (status == STATUS_OK) {
        status = read_all(program->device, kernel->handle, arena, parameters, err);
        kernel_return(program, kernel);
    }
    device_end_turn(program->device);
    return status;
}
