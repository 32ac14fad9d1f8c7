/* Follows each GPU that OpenCL does not show from the bus through the kernel's driver and the device nodes.
 */
#include "base/os_inspect.h"
#include "runtime/diagnosis/checks.h"

#include <string.h>

static bool starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

static bool is_bound_to(const PciGpu *gpu, const char *module)
{
    return gpu->kernel_driver && strcmp(gpu->kernel_driver, module) == 0;
}

static bool has_kernel_driver(const PciGpu *gpu)
{
    return gpu->kernel_driver && !is_bound_to(gpu, "nouveau") && !is_bound_to(gpu, "vfio-pci") &&
           !is_bound_to(gpu, "pci-stub");
}

static const char *describe(Diagnosis *diagnosis, const PciGpu *gpu)
{
    return SAY(diagnosis, "The %s GPU %04x:%04x at %s", gpu->vendor->name, gpu->vendor->pci_id, gpu->model,
               gpu->address);
}

static const char *command_for_kernel_driver(Diagnosis *diagnosis, const PciGpu *gpu)
{
    static const char *const nvidia_packages[] = {[DISTRIBUTION_DEBIAN] = "nvidia-driver nvidia-opencl-icd",
                                                  [DISTRIBUTION_FEDORA] =
                                                      "akmod-nvidia xorg-x11-drv-nvidia-cuda",
                                                  [DISTRIBUTION_ARCH] = "nvidia-open opencl-nvidia",
                                                  [DISTRIBUTION_OTHER] = "nvidia-driver nvidia-opencl-icd"};
    if (is_bound_to(gpu, "vfio-pci") || is_bound_to(gpu, "pci-stub"))
        return SAY(diagnosis, "sudo driverctl set-override %s %s", quoted(diagnosis, gpu->address),
                   gpu->vendor->kernel_module);
    if (gpu->vendor != &vendors[VENDOR_NVIDIA] ||
        (!gpu->kernel_driver && has_driver_of(diagnosis, gpu->vendor)))
        return SAY(diagnosis, "sudo modprobe %s", gpu->vendor->kernel_module);
    const char *packages = nvidia_packages[diagnosis->machine->distribution];
    return packages ? command_to_install(diagnosis, packages, false) : "sudo ubuntu-drivers install";
}

static void add_no_kernel_driver(Diagnosis *diagnosis, const PciGpu *gpu)
{
    const char *state = !gpu->kernel_driver ? "has no kernel driver"
                        : is_bound_to(gpu, "nouveau")
                            ? "is driven by nouveau, not by NVIDIA's own driver"
                            : SAY(diagnosis, "is set aside for virtual machines by %s", gpu->kernel_driver);
    diagnosis_add(
        diagnosis,
        (Finding){.id = "no-kernel-driver",
                  .is_problem = true,
                  .text = SAY(diagnosis, "%s %s. Mend that%s; an installation needs a reboot.",
                              describe(diagnosis, gpu), state,
                              diagnosis->machine->is_container ? " on the container's host" : " as root"),
                  .as_root = command_for_kernel_driver(diagnosis, gpu)});
}

static const char *missing_node(Diagnosis *diagnosis, const Vendor *vendor)
{
    Machine *machine = diagnosis->machine;
    if (vendor == &vendors[VENDOR_NVIDIA]) {
        static const char *const nodes[] = {"/dev/nvidiactl", "/dev/nvidia-uvm"};
        for (size_t i = 0; i < COUNT_OF(nodes); i++)
            if (!os_file_facts(machine_path(machine, nodes[i])).exists)
                return nodes[i];
        return NULL;
    }
    if (!strstr(machine_list(machine, "/dev/dri"), "/renderD"))
        return "/dev/dri/renderD*";
    bool needs_kfd = vendor == &vendors[VENDOR_AMD] && has_driver_of(diagnosis, vendor);
    return needs_kfd && !os_file_facts(machine_path(machine, "/dev/kfd")).exists ? "/dev/kfd" : NULL;
}

static void check_nodes_exist(Diagnosis *diagnosis, const PciGpu *gpu)
{
    const char *node = missing_node(diagnosis, gpu->vendor);
    if (!node)
        return;
    bool is_container = diagnosis->machine->is_container;
    Finding finding = {.id = "missing-node",
                       .is_problem = true,
                       .text =
                           SAY(diagnosis, "%s has a kernel driver, but %s is missing%s.",
                               describe(diagnosis, gpu), node, is_container ? " from this container" : "")};
    if (is_container) {
        finding.as_root = SAY(diagnosis, "docker run %s ...", gpu->vendor->container_options);
    } else if (gpu->vendor == &vendors[VENDOR_NVIDIA]) {
        finding.as_root = "sudo nvidia-modprobe -u -c 0";
        finding.as_user = "nvidia-modprobe -u -c 0"; /* where it is installed setuid, as is usual */
    } else {
        finding.as_root = "sudo udevadm trigger";
    }
    diagnosis_add(diagnosis, finding);
}

static void check_vendor(Diagnosis *diagnosis, const Vendor *vendor)
{
    const Machine *machine = diagnosis->machine;
    const PciGpu *gpu = NULL; /* the one that has come furthest stands for all */
    for (const PciGpu *other = machine->gpus; other < machine->gpus + machine->gpu_count; other++)
        if (other->vendor == vendor && (!gpu || (has_kernel_driver(other) && !has_kernel_driver(gpu))))
            gpu = other;
    if (!gpu || is_seen(diagnosis, vendor))
        return;
    if (!has_kernel_driver(gpu)) {
        add_no_kernel_driver(diagnosis, gpu);
        return;
    }
    check_nodes_exist(diagnosis, gpu);
    bool mesa_serves = vendor == &vendors[VENDOR_AMD] && has_driver_of(diagnosis, &vendors[VENDOR_MESA]);
    if (!has_driver_of(diagnosis, vendor) && !mesa_serves)
        diagnosis_add(diagnosis,
                      (Finding){.id = "no-opencl-driver",
                                .is_problem = true,
                                .text = SAY(diagnosis, "%s has no OpenCL driver.", describe(diagnosis, gpu)),
                                .as_root = command_to_install_driver(diagnosis, vendor, false),
                                .as_user = command_to_install_without_root(diagnosis, vendor)});
}

static bool is_gpu_node(const char *name)
{
    return starts_with(name, "renderD") || strcmp(name, "kfd") == 0 || strcmp(name, "nvidiactl") == 0 ||
           strcmp(name, "nvidia-uvm") == 0 ||
           (starts_with(name, "nvidia") && name[6] >= '0' && name[6] <= '9');
}

static void check_node_access(Diagnosis *diagnosis, const char *folder)
{
    Machine *machine = diagnosis->machine;
    const char *nodes = machine_list(machine, folder);
    for (const char *node; (node = words_next(&machine->words, &nodes, "\n"));) {
        OsFileFacts facts = is_gpu_node(base_name(node)) ? os_file_facts(node) : (OsFileFacts){0};
        if (!facts.exists || facts.may_use)
            continue;
        const char *group = facts.group_may_use ? os_group_name(facts.group, &machine->words.arena) : NULL;
        bool misses_a_gpu = !diagnosis->found->first_gpu;
        for (size_t i = 0; i < VENDOR_COUNT; i++)
            misses_a_gpu |= is_missed(diagnosis, &vendors[i]);
        diagnosis_add(diagnosis,
                      (Finding){.id = "unreadable-node",
                                .is_problem = misses_a_gpu,
                                .text = SAY(diagnosis, "This user may not read and write %s.%s", node,
                                            group ? " Join its group, and log in again." : ""),
                                .as_root = group ? SAY(diagnosis, "sudo usermod -aG %s \"$(id -un)\"",
                                                       quoted(diagnosis, group))
                                                 : SAY(diagnosis, "sudo setfacl -m \"u:$(id -u):rw\" %s",
                                                       quoted(diagnosis, node))});
    }
}

void check_hardware(Diagnosis *diagnosis)
{
    const Machine *machine = diagnosis->machine;
    for (size_t i = 0; i < VENDOR_COUNT; i++)
        check_vendor(diagnosis, &vendors[i]);
    check_node_access(diagnosis, "/dev");
    check_node_access(diagnosis, "/dev/dri");
    if (machine->gpu_count == 0 && !diagnosis->found->first_gpu)
        diagnosis_add(
            diagnosis,
            (Finding){.id = "no-gpu",
                      .text = machine->shows_pci_bus
                                  ? "The PCI bus has no GPU from NVIDIA, AMD or Intel."
                                  : "This system shows no PCI bus, so whether it has a GPU is unknown."});
}
