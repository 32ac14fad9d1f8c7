/* The report for people. */
#include "tools/cltest/examination.h"

#include <inttypes.h>
#include <stdio.h>

static void print_machine(const Examination *examination)
{
    const Machine *machine = &examination->machine;
    for (const PciGpu *gpu = machine->gpus; gpu < machine->gpus + machine->gpu_count; gpu++)
        printf("GPU at %s: %s %04x:%04x, kernel driver: %s\n", gpu->address, gpu->vendor->name,
               gpu->vendor->pci_id, gpu->model, gpu->kernel_driver ? gpu->kernel_driver : "none");
    const LoaderFile *winner = diagnosis_winner(&examination->diagnosis);
    for (const LoaderFile *loader = machine->loaders; loader < machine->loaders + machine->loader_count;
         loader++)
        printf("Loader %s: %s; found through %s; %s OCL_ICD_FILENAMES\n", loader->path,
               loader == winner ? "wins" : "is passed over", loader->found_by,
               loader->reads_filenames ? "reads" : "ignores");
    for (const Driver *driver = machine->drivers; driver < machine->drivers + machine->driver_count;
         driver++) {
        const DriverEntry *entry = &driver->entry;
        LibraryReport report = diagnosis_report(&examination->diagnosis, entry->library);
        printf("Driver %s (%s): %s", entry->library ? entry->library : "unknown",
               entry->origin ? entry->origin : "not registered", driver_state_name(examination, driver));
        if (entry->hidden_by)
            printf(" by %s", entry->hidden_by);
        printf("\n");
        if (!entry->hidden_by && (entry->problem || report.problem))
            printf("  %s\n", entry->problem ? entry->problem : report.problem);
    }
}

static const char *yes_or_no(bool answer)
{
    return answer ? "yes" : "no";
}

static void print_facts(const Device *device)
{
    printf("  Device %zu: %s\n", device->index, device->name);
    printf("    %s%s by %s, %s, driver %s\n", device->is_remote ? "remote " : "",
           device_type_name(device->type), device->vendor, device->version, device->driver_version);
    printf("    %u compute units at %u MHz, groups of up to %zu items\n", device->compute_units,
           device->clock_mhz, device->max_group_items);
    printf("    %" PRIu64 " MiB of %s memory, buffers of up to %" PRIu64 " MiB, %" PRIu64
           " KiB of local memory\n",
           device->memory_bytes >> 20, device->shares_host_memory ? "the host's" : "its own",
           device->max_buffer_bytes >> 20, device->local_memory_bytes >> 10);
    printf("    doubles: %s, long atomics: %s, denormal floats: %s, exact float division: %s\n",
           yes_or_no(device->doubles), yes_or_no(device->long_atomics), yes_or_no(device->float_denormals),
           yes_or_no(device->exact_float_divide));
}

static void print_device(const Device *device, const Checkup *checkup)
{
    const Speed *speed = &checkup->speed;
    print_facts(device);
    if (device->unusable) {
        printf("    Not used: %s\n", device->unusable);
    } else if (checkup->failure) {
        printf("    Test kernel: FAILED: %s\n", checkup->failure);
    } else {
        printf("    Test kernel: passed\n");
        printf("    Launch: %.0f us with 4 KB each way\n", speed->launch_microseconds);
        printf(
            "    Transfers of %zu KiB, up and down: %.1f and %.1f GB/s pinned, %.1f and %.1f GB/s pageable\n",
            speed->transfer_bytes >> 10, speed->pinned.up, speed->pinned.down, speed->pageable.up,
            speed->pageable.down);
    }
}

static void print_platform(const Examination *examination, size_t index)
{
    const Discovery *found = examination->diagnosis.found;
    const Platform *platform = &found->platforms[index];
    printf("Platform %zu: %s\n", index, platform->name);
    printf("  %s, %s, through %s\n", platform->vendor, platform->version, platform->library);
    if (platform->problem)
        printf("  No devices: %s\n", platform->problem);
    for (size_t i = 0; i < found->device_count; i++)
        if (found->devices[i].platform == platform)
            print_device(&found->devices[i], &examination->checkups[i]);
}

static void print_choice(const char *label, const Device *device)
{
    if (device)
        printf("%-9s device %zu, %s\n", label, device->index, device->name);
    else
        printf("%-9s none\n", label);
}

void print_text(const Examination *examination)
{
    const Discovery *found = examination->diagnosis.found;
    print_machine(examination);
    printf("\n");
    for (size_t i = 0; i < found->platform_count; i++)
        print_platform(examination, i);
    for (size_t i = 0; i < found->note_count; i++)
        printf("Note: %s\n", found->notes[i]);
    if (examination->leaves_out)
        printf(
            "Note: drivers that hang or crash were left out, so a JVM may number the devices differently\n");
    Text findings = {0};
    diagnosis_write(&examination->diagnosis, &findings);
    printf("%s%s\n", findings.length > 0 ? "\n" : "", text_string(&findings));
    text_free(&findings);
    print_choice("best:", found->best);
    print_choice("firstGPU:", found->first_gpu);
    print_choice("firstCPU:", found->first_cpu);
    if (examination->working_count > 0)
        printf("Working devices: %zu of %zu\n", examination->working_count, found->device_count);
    else
        printf("No device works: %s.\n",
               found->why_none ? found->why_none : "the test kernel failed on each");
}
