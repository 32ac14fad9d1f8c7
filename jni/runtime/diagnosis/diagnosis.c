#include "runtime/diagnosis/checks.h"
#include "runtime/system_drivers.h"

#include <stdlib.h>
#include <string.h>

void diagnosis_add(Diagnosis *diagnosis, Finding finding)
{
    if (diagnosis->finding_count < MAX_FINDINGS)
        diagnosis->findings[diagnosis->finding_count++] = finding;
}

LibraryReport diagnosis_report(const Diagnosis *diagnosis, const char *library)
{
    for (size_t i = 0; library && i < diagnosis->report_count; i++)
        if (strcmp(diagnosis->reports[i].name, library) == 0)
            return diagnosis->reports[i];
    return (LibraryReport){.name = library, .state = LIBRARY_UNTRIED};
}

bool is_seen(const Diagnosis *diagnosis, const Vendor *vendor)
{
    for (size_t i = 0; i < diagnosis->found->device_count; i++) {
        const Device *device = &diagnosis->found->devices[i];
        if (device->type == DEVICE_GPU && !device->unusable && vendor_with_id(device->vendor_id) == vendor)
            return true;
    }
    return false;
}

bool is_missed(const Diagnosis *diagnosis, const Vendor *vendor)
{
    for (size_t i = 0; i < diagnosis->machine->gpu_count; i++)
        if (diagnosis->machine->gpus[i].vendor == vendor)
            return !is_seen(diagnosis, vendor);
    return false;
}

bool has_driver_of(const Diagnosis *diagnosis, const Vendor *vendor)
{
    EACH_DRIVER (driver, diagnosis)
        if (driver->vendor == vendor)
            return true;
    return false;
}

static void check_for_any_driver(Diagnosis *diagnosis)
{
    const Vendor *pocl = &vendors[VENDOR_POCL];
    if (diagnosis->found->best || has_driver_of(diagnosis, pocl))
        return;
    diagnosis_add(diagnosis,
                  (Finding){.id = "no-cpu-driver",
                            .text = "No OpenCL device is usable, so kernels run on Java threads. PoCL "
                                    "would run them on the CPU.",
                            .as_root = command_to_install_driver(diagnosis, pocl, false),
                            .as_user = command_to_install_without_root(diagnosis, pocl)});
}

/* Elsewhere than on Linux a driver's faults are named, but the commands would be wrong. */
static void leave_out_commands(Diagnosis *diagnosis, size_t first)
{
    for (size_t i = first; i < diagnosis->finding_count; i++)
        diagnosis->findings[i].as_root = diagnosis->findings[i].as_user = NULL;
}

Status diagnosis_make(Diagnosis *diagnosis, Error *err)
{
    size_t first = diagnosis->finding_count;
    check_drivers(diagnosis);
    if (!system_is_diagnosed) {
        leave_out_commands(diagnosis, first);
    } else if (!diagnosis->machine->only_library) {
        check_hardware(diagnosis);
        check_variables(diagnosis);
        check_loaders(diagnosis);
        check_for_any_driver(diagnosis);
    }
    return diagnosis->machine->words.failed ? fail(err, STATUS_NO_MEMORY, "out of memory in the diagnosis")
                                            : STATUS_OK;
}

static void write_findings(const Diagnosis *diagnosis, bool problems, bool symptoms, Text *text)
{
    for (const Finding *finding = diagnosis->findings;
         finding < diagnosis->findings + diagnosis->finding_count; finding++) {
        if (finding->is_problem != problems || finding->is_symptom != symptoms)
            continue;
        text_printf(text, "%s [%s]: %s\n", problems ? "Problem" : "Remark", finding->id, finding->text);
        if (finding->as_root)
            text_printf(text, "  Fix: %s\n", finding->as_root);
        if (finding->as_user)
            text_printf(text, "  Fix%s: %s\n", finding->as_root ? " without root" : "", finding->as_user);
    }
}

void diagnosis_write(const Diagnosis *diagnosis, Text *text)
{
    write_findings(diagnosis, true, false, text);
    write_findings(diagnosis, true, true, text);
    write_findings(diagnosis, false, false, text);
    write_findings(diagnosis, false, true, text);
}

Status diagnosis_in_short(const Discovery *found, const char *only_library, Text *text, Error *err)
{
    Machine *machine = calloc(1, sizeof *machine);
    if (!machine)
        return fail(err, STATUS_NO_MEMORY, "out of memory in the diagnosis");
    Diagnosis diagnosis = {.machine = machine,
                           .found = found,
                           .report_count = found->library_count,
                           .reports = found->libraries};
    Status status = machine_survey(machine, "", only_library, err);
    if (status == STATUS_OK)
        status = diagnosis_make(&diagnosis, err);
    if (status == STATUS_OK)
        diagnosis_write(&diagnosis, text);
    machine_free(machine);
    free(machine);
    return status == STATUS_OK && text->failed ? fail(err, STATUS_NO_MEMORY, "out of memory in the diagnosis")
                                               : status;
}
