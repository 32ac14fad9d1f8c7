/* The report for programs. */
#include "tools/cltest/examination.h"
#include "tools/cltest/json.h"

static void print_size(Json *json, const char *key, uint64_t value)
{
    json_integer(json, key, value > INT64_MAX ? INT64_MAX : (int64_t)value);
}

static void print_gpus(Json *json, const Machine *machine)
{
    json_open(json, "gpus", '[');
    for (const PciGpu *gpu = machine->gpus; gpu < machine->gpus + machine->gpu_count; gpu++) {
        json_open(json, NULL, '{');
        json_string(json, "address", gpu->address);
        json_string(json, "vendor", gpu->vendor->name);
        json_integer(json, "model", gpu->model);
        json_string(json, "kernelDriver", gpu->kernel_driver);
        json_close(json, '}');
    }
    json_close(json, ']');
}

static void print_loaders(Json *json, const Examination *examination)
{
    const Machine *machine = &examination->machine;
    json_open(json, "loaders", '[');
    for (const LoaderFile *loader = machine->loaders; loader < machine->loaders + machine->loader_count;
         loader++) {
        json_open(json, NULL, '{');
        json_string(json, "path", loader->path);
        json_string(json, "foundThrough", loader->found_by);
        json_boolean(json, "wins", loader == diagnosis_winner(&examination->diagnosis));
        json_boolean(json, "readsIcdFilenames", loader->reads_filenames);
        json_close(json, '}');
    }
    json_close(json, ']');
}

static void print_drivers(Json *json, const Examination *examination)
{
    const Machine *machine = &examination->machine;
    json_open(json, "drivers", '[');
    for (const Driver *driver = machine->drivers; driver < machine->drivers + machine->driver_count;
         driver++) {
        const DriverEntry *entry = &driver->entry;
        LibraryReport report =
            diagnosis_report(&examination->diagnosis, entry->hidden_by ? NULL : entry->library);
        json_open(json, NULL, '{');
        json_string(json, "library", entry->library);
        json_string(json, "path", report.path ? report.path : driver->real_path);
        json_string(json, "namedBy", entry->origin);
        json_string(json, "hiddenBy", entry->hidden_by);
        json_string(json, "state", driver_state_name(examination, driver));
        json_string(json, "problem", entry->problem ? entry->problem : report.problem);
        json_close(json, '}');
    }
    json_close(json, ']');
}

static void print_speed(Json *json, const Speed *speed)
{
    json_open(json, "speed", '{');
    json_real(json, "launchMicroseconds", speed->launch_microseconds);
    print_size(json, "transferBytes", speed->transfer_bytes);
    json_real(json, "pinnedUpGBps", speed->pinned.up);
    json_real(json, "pinnedDownGBps", speed->pinned.down);
    json_real(json, "pageableUpGBps", speed->pageable.up);
    json_real(json, "pageableDownGBps", speed->pageable.down);
    json_close(json, '}');
}

static void print_device(Json *json, const Device *device, const Checkup *checkup)
{
    const char *problem = device->unusable ? device->unusable : checkup->failure;
    json_open(json, NULL, '{');
    print_size(json, "index", device->index);
    json_string(json, "name", device->name);
    json_string(json, "type", device_type_name(device->type));
    json_string(json, "vendor", device->vendor);
    json_string(json, "version", device->version);
    json_string(json, "driverVersion", device->driver_version);
    print_size(json, "computeUnits", device->compute_units);
    print_size(json, "clockMegahertz", device->clock_mhz);
    print_size(json, "maxGroupItems", device->max_group_items);
    print_size(json, "memoryBytes", device->memory_bytes);
    print_size(json, "maxBufferBytes", device->max_buffer_bytes);
    print_size(json, "localMemoryBytes", device->local_memory_bytes);
    json_boolean(json, "remote", device->is_remote);
    json_boolean(json, "sharesHostMemory", device->shares_host_memory);
    json_boolean(json, "doubles", device->doubles);
    json_boolean(json, "longAtomics", device->long_atomics);
    json_boolean(json, "denormalFloats", device->float_denormals);
    json_boolean(json, "exactFloatDivision", device->exact_float_divide);
    json_boolean(json, "works", !problem);
    json_string(json, "problem", problem);
    if (problem)
        json_string(json, "speed", NULL);
    else
        print_speed(json, &checkup->speed);
    json_close(json, '}');
}

static void print_platforms(Json *json, const Examination *examination)
{
    const Discovery *found = examination->diagnosis.found;
    json_open(json, "platforms", '[');
    for (const Platform *platform = found->platforms; platform < found->platforms + found->platform_count;
         platform++) {
        json_open(json, NULL, '{');
        json_string(json, "name", platform->name);
        json_string(json, "vendor", platform->vendor);
        json_string(json, "version", platform->version);
        json_string(json, "library", platform->library);
        json_string(json, "problem", platform->problem);
        json_open(json, "devices", '[');
        for (size_t i = 0; i < found->device_count; i++)
            if (found->devices[i].platform == platform)
                print_device(json, &found->devices[i], &examination->checkups[i]);
        json_close(json, ']');
        json_close(json, '}');
    }
    json_close(json, ']');
}

static void print_findings(Json *json, const Diagnosis *diagnosis)
{
    json_open(json, "findings", '[');
    for (size_t i = 0; i < diagnosis->finding_count; i++) {
        const Finding *finding = &diagnosis->findings[i];
        json_open(json, NULL, '{');
        json_string(json, "id", finding->id);
        json_string(json, "severity", finding->is_problem ? "problem" : "remark");
        json_string(json, "text", finding->text);
        json_string(json, "fix", finding->as_root ? finding->as_root : finding->as_user);
        json_string(json, "fixWithoutRoot", finding->as_user);
        json_close(json, '}');
    }
    json_close(json, ']');
}

static void print_choice(Json *json, const char *key, const Device *device)
{
    if (device)
        print_size(json, key, device->index);
    else
        json_string(json, key, NULL);
}

void print_json(const Examination *examination)
{
    const Discovery *found = examination->diagnosis.found;
    Json json = {0};
    json_open(&json, NULL, '{');
    print_gpus(&json, &examination->machine);
    print_loaders(&json, examination);
    print_drivers(&json, examination);
    print_platforms(&json, examination);
    print_findings(&json, &examination->diagnosis);
    print_choice(&json, "best", found->best);
    print_choice(&json, "firstGPU", found->first_gpu);
    print_choice(&json, "firstCPU", found->first_cpu);
    print_size(&json, "workingDevices", examination->working_count);
    json_close(&json, '}');
}
