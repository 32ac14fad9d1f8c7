/* The files that name drivers, and what came of trying each driver. */
#include "base/os_inspect.h"
#include "runtime/diagnosis/checks.h"
#include "runtime/system_drivers.h"

#include <string.h>

static const char *subject(Diagnosis *diagnosis, const Driver *driver)
{
    if (driver->entry.source == SOURCE_COMMAND_LINE)
        return SAY(diagnosis, "The driver %s", driver->entry.library);
    return driver->entry.origin ? SAY(diagnosis, "The driver in %s", driver->entry.origin)
                                : SAY(diagnosis, "The installed driver %s", driver->entry.library);
}

static const char *command_to_disable(Diagnosis *diagnosis, const char *file)
{
    return SAY(diagnosis, "sudo mv %s %s", quoted(diagnosis, file),
               quoted(diagnosis, SAY(diagnosis, "%s.off", file)));
}

static void check_icd_file(Diagnosis *diagnosis, const Driver *driver)
{
    const DriverEntry *entry = &driver->entry;
    if (entry->problem) {
        Finding finding = {
            .id = "bad-icd-file", .is_problem = true, .text = SAY(diagnosis, "%s.", entry->problem)};
        if (entry->source == SOURCE_ICD_FILE)
            finding.as_root = strstr(entry->problem, "Permission denied")
                                  ? SAY(diagnosis, "sudo chmod a+rX %s", quoted(diagnosis, entry->origin))
                                  : command_to_disable(diagnosis, entry->origin);
        finding.as_user = command_for_own_vendors(diagnosis);
        diagnosis_add(diagnosis, finding);
    } else if (entry->untidy) {
        diagnosis_add(diagnosis,
                      (Finding){.id = "untidy-icd-file",
                                .text = SAY(diagnosis,
                                            "%s has a byte-order mark, a carriage return, spaces or further "
                                            "lines. Merapi reads it, but loaders do not.",
                                            entry->origin),
                                .as_root = command_to_write(diagnosis, entry->library, entry->origin),
                                .as_user = command_for_own_vendors(diagnosis)});
    }
}

/* For a driver that is no use as it is: install it afresh, or else have it left alone. */
static void add_faulty(Diagnosis *diagnosis, const Driver *driver, const char *id, const char *text)
{
    Finding finding = {.id = id, .is_problem = true, .text = text};
    bool is_absent = diagnosis_report(diagnosis, driver->entry.library).state == LIBRARY_ABSENT;
    if (driver->entry.source == SOURCE_VARIABLE && is_absent) {
        finding.as_user = SAY(diagnosis, "unset %s", driver->entry.origin);
    } else if (driver->entry.source != SOURCE_COMMAND_LINE) {
        if (driver->vendor)
            finding.as_root = command_to_install_driver(diagnosis, driver->vendor, !is_absent);
        else if (driver->entry.source == SOURCE_ICD_FILE)
            finding.as_root = command_to_disable(diagnosis, driver->entry.origin);
        finding.as_user = command_for_own_vendors(diagnosis);
    }
    diagnosis_add(diagnosis, finding);
}

/* After an upgrade, NVIDIA's new library refuses the old kernel module until the next boot. */
static bool check_nvidia_versions(Diagnosis *diagnosis, const Driver *driver)
{
    static const char prefix[] = "libnvidia-opencl.so.";
    Machine *machine = diagnosis->machine;
    const char *file = driver->real_path ? base_name(driver->real_path) : "";
    const char *text = machine_read(machine, machine_path(machine, "/sys/module/nvidia/version"), NULL);
    const char *module = words_next(&machine->words, &text, " \n");
    const char *library = strncmp(file, prefix, strlen(prefix)) == 0 ? file + strlen(prefix) : "";
    if (!module || !strchr(library, '.') || strcmp(library, module) == 0)
        return false;
    diagnosis_add(diagnosis,
                  (Finding){.id = "version-mismatch",
                            .is_problem = true,
                            .text = SAY(diagnosis,
                                        "NVIDIA's library is version %s, but its kernel module is %s, as "
                                        "after an upgrade. So it shows no GPU.",
                                        library, module),
                            .as_root = machine->is_container
                                           ? command_to_install_driver(diagnosis, driver->vendor, true)
                                           : "sudo reboot"});
    return true;
}

static void check_empty_driver(Diagnosis *diagnosis, const Driver *driver, LibraryReport report)
{
    const Vendor *vendor = driver->vendor;
    if (vendor == &vendors[VENDOR_NVIDIA] && check_nvidia_versions(diagnosis, driver))
        return;
    /* Distributions install Mesa's drivers whatever the hardware. */
    if (vendor == &vendors[VENDOR_MESA] && !is_missed(diagnosis, &vendors[VENDOR_AMD]) &&
        !is_missed(diagnosis, &vendors[VENDOR_INTEL]))
        return;
    bool lacks_hardware =
        vendor && vendor->pci_id && diagnosis->machine->shows_pci_bus && !is_missed(diagnosis, vendor);
    bool has_platform = report.state == LIBRARY_NO_DEVICE;
    diagnosis_add(
        diagnosis,
        (Finding){.id = has_platform ? "no-device" : "no-platform",
                  .is_problem = !lacks_hardware,
                  .is_symptom = true,
                  .text = SAY(diagnosis, "%s loads, but shows no %s: %s.%s", subject(diagnosis, driver),
                              has_platform ? "usable device" : "platform", report.problem,
                              lacks_hardware ? " The PCI bus has no GPU that needs it." : ""),
                  .as_root =
                      vendor && !lacks_hardware ? command_to_install_driver(diagnosis, vendor, true) : NULL});
}

static bool is_registered(const Diagnosis *diagnosis, const Driver *driver)
{
    EACH_DRIVER (other, diagnosis)
        if (other->entry.source == SOURCE_ICD_FILE && other->real_path && driver->real_path &&
            strcmp(other->real_path, driver->real_path) == 0)
            return true;
    return false;
}

static void check_registration(Diagnosis *diagnosis, const Driver *driver)
{
    const DriverEntry *entry = &driver->entry;
    bool in_filenames = entry->source == SOURCE_VARIABLE && strcmp(entry->origin, "OCL_ICD_FILENAMES") == 0;
    if (!system_is_diagnosed || (entry->source != SOURCE_USUAL && !in_filenames) ||
        is_registered(diagnosis, driver))
        return;
    const LoaderFile *winner = diagnosis_winner(diagnosis);
    const char *others =
        !in_filenames ? "other OpenCL programs do not see it"
        : winner && !winner->reads_filenames
            ? SAY(diagnosis, "other OpenCL programs do not: %s ignores OCL_ICD_FILENAMES", winner->path)
            : "other OpenCL programs do only while their loader reads OCL_ICD_FILENAMES";
    const char *folder = machine_path(diagnosis->machine, VENDORS_FOLDER);
    const char *file = driver->vendor ? SAY(diagnosis, "%s/%s", folder, driver->vendor->icd_file) : NULL;
    if (!file || os_file_facts(file).exists)
        file = SAY(diagnosis, "%s/%s.icd", folder, base_name(entry->library));
    diagnosis_add(
        diagnosis,
        (Finding){.id = "unregistered-driver",
                  .text =
                      SAY(diagnosis, "%s is installed, but no .icd file names it. Merapi finds it, but %s.",
                          entry->library, others),
                  .as_root = SAY(diagnosis, "sudo mkdir -p %s && %s", quoted(diagnosis, folder),
                                 command_to_write(diagnosis, entry->library, file)),
                  .as_user = command_for_own_vendors(diagnosis)});
}

static void check_outcome(Diagnosis *diagnosis, const Driver *driver)
{
    LibraryReport report = diagnosis_report(diagnosis, driver->entry.library);
    const char *who = subject(diagnosis, driver);
    if (asks_a_server(driver->vendor) && (report.state == LIBRARY_NO_DEVICE || report.state == LIBRARY_HANGS))
        return; /* check_variables has the cause */
    switch (report.state) {
    case LIBRARY_UNTRIED:
        break;
    case LIBRARY_WORKS:
        check_registration(diagnosis, driver);
        break;
    case LIBRARY_ABSENT:
        add_faulty(diagnosis, driver, "missing-driver",
                   SAY(diagnosis, "%s is not installed: %s.", who, report.problem));
        break;
    case LIBRARY_BROKEN:
        add_faulty(diagnosis, driver, "broken-driver",
                   SAY(diagnosis, "%s is broken: %s.", who, report.problem));
        break;
    case LIBRARY_NO_PLATFORM:
    case LIBRARY_NO_DEVICE:
        check_empty_driver(diagnosis, driver, report);
        check_registration(diagnosis, driver);
        break;
    case LIBRARY_HANGS:
        add_faulty(diagnosis, driver, "driver-hangs",
                   SAY(diagnosis, "%s hangs: %s. It delays the start of each program.", who, report.problem));
        break;
    case LIBRARY_CRASHES:
        add_faulty(
            diagnosis, driver, "driver-crashes",
            SAY(diagnosis, "%s crashes: %s. It would end a JVM in the same way.", who, report.problem));
        break;
    }
}

void check_drivers(Diagnosis *diagnosis)
{
    EACH_DRIVER (driver, diagnosis) {
        if (driver->entry.hidden_by)
            continue;
        check_icd_file(diagnosis, driver);
        if (driver->entry.library)
            check_outcome(diagnosis, driver);
    }
}
