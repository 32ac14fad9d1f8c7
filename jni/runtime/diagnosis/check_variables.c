/* Environment variables that hide drivers or devices. */
#include "base/os_inspect.h"
#include "runtime/diagnosis/checks.h"

#include <string.h>

static const struct {
    const char *name;
    VendorIndex vendor;
} device_filters[] = {
    {"CUDA_VISIBLE_DEVICES", VENDOR_NVIDIA}, {"ROCR_VISIBLE_DEVICES", VENDOR_AMD},
    {"GPU_DEVICE_ORDINAL", VENDOR_AMD},      {"ZE_AFFINITY_MASK", VENDOR_INTEL},
    {"POCL_DEVICES", VENDOR_POCL},
};

static void add_hidden_devices(Diagnosis *diagnosis, bool is_problem, const char *text, const char *command)
{
    diagnosis_add(
        diagnosis,
        (Finding){.id = "hidden-devices", .is_problem = is_problem, .text = text, .as_user = command});
}

static bool has_working_driver(const Diagnosis *diagnosis, const Vendor *vendor)
{
    EACH_DRIVER (driver, diagnosis)
        if (driver->vendor == vendor &&
            diagnosis_report(diagnosis, driver->entry.library).state == LIBRARY_WORKS)
            return true;
    return false;
}

bool asks_a_server(const Vendor *vendor)
{
    const char *devices = os_variable("POCL_DEVICES");
    return vendor == &vendors[VENDOR_POCL] && devices && strstr(devices, "remote");
}

static void add_absent_server(Diagnosis *diagnosis)
{
    const char *server = os_variable("POCL_REMOTE0_PARAMETERS");
    const char *text = SAY(
        diagnosis,
        "POCL_DEVICES asks for a remote device, and PoCL shows no device at all. It needs a running pocld at "
        "the HOST:PORT/DEVICE in POCL_REMOTE0_PARAMETERS, which is %s. PoCL 7.1 also hangs if the standard "
        "input is at its end, as /dev/null is.",
        server ? quoted(diagnosis, server) : "not set");
    diagnosis_add(
        diagnosis,
        (Finding){.id = "no-server", .is_problem = true, .text = text, .as_user = "unset POCL_DEVICES"});
}

static void check_device_filters(Diagnosis *diagnosis)
{
    for (size_t i = 0; i < COUNT_OF(device_filters); i++) {
        const char *name = device_filters[i].name;
        const char *value = os_variable_even_empty(name);
        const Vendor *vendor = &vendors[device_filters[i].vendor];
        if (!value || (!has_driver_of(diagnosis, vendor) && !is_missed(diagnosis, vendor)))
            continue;
        bool hides_all = !has_working_driver(diagnosis, vendor);
        if (asks_a_server(vendor)) {
            if (hides_all)
                add_absent_server(diagnosis);
            continue;
        }
        add_hidden_devices(diagnosis, hides_all,
                           SAY(diagnosis, "%s=%s limits the devices that %s shows%s.", name,
                               quoted(diagnosis, value), vendor->name,
                               hides_all ? ", and it shows none" : ""),
                           SAY(diagnosis, "unset %s", name));
    }
}

/* These two take effect as a container starts, so unsetting them is no use. */
static void check_container_variables(Diagnosis *diagnosis)
{
    const Vendor *nvidia = &vendors[VENDOR_NVIDIA];
    if (is_seen(diagnosis, nvidia) || has_working_driver(diagnosis, nvidia))
        return;
    const char *command = SAY(diagnosis, "docker run %s ...", nvidia->container_options);
    const char *devices = os_variable("NVIDIA_VISIBLE_DEVICES");
    if (devices && (strcmp(devices, "none") == 0 || strcmp(devices, "void") == 0))
        add_hidden_devices(diagnosis, true,
                           SAY(diagnosis, "NVIDIA_VISIBLE_DEVICES=%s gives this container no GPU.", devices),
                           command);
    const char *abilities = os_variable("NVIDIA_DRIVER_CAPABILITIES");
    if (abilities && !strstr(abilities, "compute") && !strstr(abilities, "all"))
        add_hidden_devices(
            diagnosis, true,
            SAY(diagnosis, "NVIDIA_DRIVER_CAPABILITIES=%s lacks compute, so this container has no OpenCL.",
                quoted(diagnosis, abilities)),
            command);
}

static void check_rusticl(Diagnosis *diagnosis, VendorIndex vendor, const char *mesa_name)
{
    const char *enabled = os_variable("RUSTICL_ENABLE");
    if (!is_missed(diagnosis, &vendors[vendor]) || (enabled && strstr(enabled, mesa_name)))
        return;
    EACH_DRIVER (driver, diagnosis) {
        if (driver->entry.library && !driver->entry.hidden_by && strstr(driver->entry.library, "Rusticl")) {
            add_hidden_devices(
                diagnosis, true,
                SAY(diagnosis, "Mesa's rusticl shows %s GPUs only if RUSTICL_ENABLE names %s.",
                    vendors[vendor].name, mesa_name),
                SAY(diagnosis, "export RUSTICL_ENABLE=%s${RUSTICL_ENABLE:+,$RUSTICL_ENABLE}", mesa_name));
            return;
        }
    }
}

static bool is_in_use(const Diagnosis *diagnosis, const Driver *driver)
{
    EACH_DRIVER (other, diagnosis)
        if (!other->entry.hidden_by && other->real_path && strcmp(other->real_path, driver->real_path) == 0)
            return true;
    return false;
}

static void check_hidden_drivers(Diagnosis *diagnosis, const char *variable)
{
    Text names = {0};
    bool hides_a_gpu = false;
    EACH_DRIVER (driver, diagnosis) {
        const char *hidden_by = driver->entry.hidden_by;
        if (!hidden_by || strcmp(hidden_by, variable) != 0 || !driver->real_path ||
            is_in_use(diagnosis, driver))
            continue;
        text_printf(&names, "%s%s", names.length > 0 ? ", " : "", driver->entry.library);
        hides_a_gpu |= driver->vendor && driver->vendor->pci_id && !is_seen(diagnosis, driver->vendor);
    }
    const char *list = words_take(&diagnosis->machine->words, &names);
    const char *value = os_variable(variable);
    if (*list && value)
        diagnosis_add(diagnosis, (Finding){.id = "hidden-drivers",
                                           .is_problem = hides_a_gpu || !diagnosis->found->best,
                                           .text = SAY(diagnosis, "%s=%s hides %s.", variable,
                                                       quoted(diagnosis, value), list),
                                           .as_user = SAY(diagnosis, "unset %s", variable)});
}

void check_variables(Diagnosis *diagnosis)
{
    check_hidden_drivers(diagnosis, "OCL_ICD_VENDORS");
    check_hidden_drivers(diagnosis, "OPENCL_VENDOR_PATH");
    check_device_filters(diagnosis);
    check_container_variables(diagnosis);
    check_rusticl(diagnosis, VENDOR_AMD, "radeonsi");
    check_rusticl(diagnosis, VENDOR_INTEL, "iris");
}
