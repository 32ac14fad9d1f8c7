#include "runtime/cl_api.h"

#include "runtime/trace/interpose.h"

static const char *complete(ClApi *api)
{
#define ROW(name) {"cl" #name, api->name != NULL},
    const struct {
        const char *name;
        bool present;
    } functions[] = {CL_FUNCTIONS(ROW)};
#undef ROW
    for (size_t i = 0; i < COUNT_OF(functions); i++)
        if (!functions[i].present)
            return functions[i].name;
    interpose(api);
    return NULL;
}

const char *cl_api_from_exports(ClApi *api, OsLibrary *library)
{
#define LOOK_UP(name) api->name = (__typeof__(api->name))os_library_function(library, "cl" #name);
    CL_ALL_FUNCTIONS(LOOK_UP)
#undef LOOK_UP
    api->exported_arg_info = (ClArgInfo *)os_library_function(library, "clGetKernelArgInfo");
    api->table = NULL;
    return complete(api);
}

const char *cl_api_from_dispatch(ClApi *api, cl_platform_id platform)
{
    /* By cl_khr_icd, every object of a driver starts with a pointer to its table. */
    const cl_icd_dispatch *table = *(const cl_icd_dispatch *const *)platform;
    if (!table)
        return "a dispatch table";
#define COPY(name) api->name = table->cl##name;
    CL_ALL_FUNCTIONS(COPY)
#undef COPY
    api->table = table;
    return complete(api);
}

ClArgInfo *cl_api_arg_info(const ClApi *api)
{
    return api->table ? api->table->clGetKernelArgInfo : api->exported_arg_info;
}
