#include "runtime/diagnosis/machine.h"

#include "base/os_inspect.h"
#include "runtime/diagnosis/search_path.h"
#include "runtime/discovery.h"
#include "runtime/system_drivers.h"

#include <stdlib.h>
#include <string.h>

enum {
    PCI_CLASS_DISPLAY = 0x03,
    PCI_CLASS_ACCELERATOR = 0x12,
    MAX_FILE_BYTES = 64 * 1024 * 1024
};

const char *machine_path(Machine *machine, const char *path)
{
    return words_printf(&machine->words, "%s%s", machine->root, path);
}

const char *machine_read(Machine *machine, const char *full_path, size_t *bytes)
{
    Text contents = {0};
    Error err = {0};
    OsFileFacts facts = os_file_facts(full_path);
    char *copy = NULL;
    if (facts.is_plain && facts.bytes <= MAX_FILE_BYTES &&
        os_read_file(full_path, &contents, &err) == STATUS_OK) {
        copy = ARENA_ARRAY(&machine->words.arena, char, contents.length + 1);
        machine->words.failed |= !copy;
    }
    machine->words.failed |= err.status == STATUS_NO_MEMORY;
    if (copy)
        memcpy(copy, text_string(&contents), contents.length);
    if (bytes)
        *bytes = copy ? contents.length : 0;
    text_free(&contents);
    error_clear(&err);
    return copy ? copy : "";
}

const char *machine_list(Machine *machine, const char *folder)
{
    Text paths = {0};
    Error err = {0};
    machine->words.failed |=
        os_list_folder(machine_path(machine, folder), "", &paths, &err) == STATUS_NO_MEMORY;
    error_clear(&err);
    return words_take(&machine->words, &paths);
}

static Distribution find_distribution(Machine *machine)
{
    static const char *const names[] = {"ubuntu", "debian", "fedora", "arch"}; /* in the order of the enum */
    const char *release = machine_read(machine, machine_path(machine, "/etc/os-release"), NULL);
    Distribution found = DISTRIBUTION_OTHER;
    for (const char *line; (line = words_next(&machine->words, &release, "\n"));) {
        bool names_family = strncmp(line, "ID=", 3) == 0 || strncmp(line, "ID_LIKE=", 8) == 0;
        for (size_t i = 0; names_family && i < (size_t)found; i++)
            if (strstr(line, names[i]))
                found = (Distribution)i;
    }
    return found;
}

static uint32_t read_pci_number(Machine *machine, const char *device, const char *name)
{
    const char *path = words_printf(&machine->words, "%s/%s", device, name);
    return (uint32_t)strtoul(machine_read(machine, path, NULL), NULL, 16);
}

static void find_gpus(Machine *machine)
{
    const char *devices = machine_list(machine, "/sys/bus/pci/devices");
    for (const char *device; (device = words_next(&machine->words, &devices, "\n"));) {
        if (*base_name(device) == '.')
            continue;
        machine->shows_pci_bus = true;
        uint32_t kind = read_pci_number(machine, device, "class") >> 16;
        if (kind != PCI_CLASS_DISPLAY && kind != PCI_CLASS_ACCELERATOR)
            continue;
        const Vendor *vendor = vendor_with_id(read_pci_number(machine, device, "vendor"));
        /* AMD's GPUs for data centres call themselves accelerators; Intel's accelerators are no GPUs. */
        if (!vendor || (kind == PCI_CLASS_ACCELERATOR && vendor != &vendors[VENDOR_AMD]))
            continue;
        const char *link = words_printf(&machine->words, "%s/driver", device);
        const char *bound = os_link_target(link, &machine->words.arena);
        if (machine->gpu_count < MAX_GPUS)
            machine->gpus[machine->gpu_count++] =
                (PciGpu){.address = base_name(device),
                         .vendor = vendor,
                         .model = read_pci_number(machine, device, "device"),
                         .kernel_driver = bound ? base_name(bound) : NULL};
    }
}

static bool file_mentions(Machine *machine, const char *path, const char *word)
{
    size_t bytes = 0;
    const char *contents = machine_read(machine, path, &bytes);
    for (size_t at = 0; at < bytes; at += strlen(contents + at) + 1)
        if (strstr(contents + at, word))
            return true;
    return false;
}

static void find_loaders(Machine *machine)
{
    FoundLibrary found[MAX_LOADERS];
    machine->loader_count = search_path_find(machine, LOADER_NAME, found, MAX_LOADERS);
    for (size_t i = 0; i < machine->loader_count; i++)
        machine->loaders[i] = (LoaderFile){found[i].path, found[i].real_path, found[i].found_by,
                                           file_mentions(machine, found[i].path, "OCL_ICD_FILENAMES")};
}

static bool is_listed(const Machine *machine, const Driver *driver)
{
    for (const Driver *other = machine->drivers; other < machine->drivers + machine->driver_count; other++)
        if (driver->real_path && other->real_path && strcmp(driver->real_path, other->real_path) == 0 &&
            (driver->entry.hidden_by || !other->entry.hidden_by))
            return true;
    return false;
}

static void add_driver(Machine *machine, DriverEntry entry)
{
    Driver driver = {.entry = entry};
    bool is_usual = entry.source == SOURCE_USUAL;
    if (is_usual && *entry.library == '/')
        driver.entry.library = machine_path(machine, entry.library);
    FoundLibrary found;
    if (entry.library && search_path_find(machine, driver.entry.library, &found, 1) > 0) {
        driver.real_path = found.real_path;
        if (*machine->root)
            driver.entry.library = found.path; /* the dynamic linker knows nothing of the root */
    }
    if (entry.library)
        driver.vendor = vendor_of_library(base_name(entry.library));
    if (!is_usual || (driver.real_path && !is_listed(machine, &driver)))
        machine->drivers[machine->driver_count++] = driver;
}

Status machine_survey(Machine *machine, const char *root, const char *only_library, Error *err)
{
    machine->root = root;
    machine->only_library = only_library;
    machine->distribution = find_distribution(machine);
    machine->is_container = os_file_facts(machine_path(machine, "/.dockerenv")).exists ||
                            os_file_facts(machine_path(machine, "/run/.containerenv")).exists ||
                            (!*root && os_variable("KUBERNETES_SERVICE_HOST"));
    machine->linker_cache =
        machine_read(machine, machine_path(machine, "/etc/ld.so.cache"), &machine->linker_cache_bytes);
    if (only_library) {
        add_driver(machine, (DriverEntry){.source = SOURCE_COMMAND_LINE,
                                          .origin = "the command line",
                                          .library = only_library});
    } else {
        DriverList list;
        driver_list_make(&list, root, &machine->words);
        for (size_t i = 0; i < list.count; i++)
            add_driver(machine, list.entries[i]);
    }
    if (!only_library && system_is_diagnosed) {
        find_loaders(machine);
        find_gpus(machine);
    }
    return machine->words.failed ? fail(err, STATUS_NO_MEMORY, "out of memory looking at the machine")
                                 : STATUS_OK;
}

void machine_free(Machine *machine)
{
    arena_free(&machine->words.arena);
}
