/* The commands that findings suggest. Nothing here runs them. */
#include "runtime/diagnosis/checks.h"

#include <string.h>

const char *quoted(Diagnosis *diagnosis, const char *word)
{
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789/._-+:,=";
    if (*word && word[strspn(word, plain)] == '\0')
        return word;
    Text text = {0};
    text_puts(&text, "'");
    for (const char *c = word; *c; c++) {
        if (*c == '\'')
            text_puts(&text, "'\\''");
        else
            text_append(&text, c, 1);
    }
    text_puts(&text, "'");
    return words_take(&diagnosis->machine->words, &text);
}

const char *command_to_install(Diagnosis *diagnosis, const char *package, bool again)
{
    static const char *const commands[DISTRIBUTION_OTHER][2] = {
        [DISTRIBUTION_UBUNTU] = {"apt install", "apt install --reinstall"},
        [DISTRIBUTION_DEBIAN] = {"apt install", "apt install --reinstall"},
        [DISTRIBUTION_FEDORA] = {"dnf install", "dnf reinstall"},
        [DISTRIBUTION_ARCH] = {"pacman -S", "pacman -S"},
    };
    Distribution distribution = diagnosis->machine->distribution;
    if (distribution == DISTRIBUTION_OTHER)
        return SAY(diagnosis, "sudo apt install %s  # on Debian; use your distribution's equivalent",
                   package);
    return SAY(diagnosis, "sudo %s %s", commands[distribution][again], package);
}

const char *command_to_install_driver(Diagnosis *diagnosis, const Vendor *vendor, bool again)
{
    Distribution distribution = diagnosis->machine->distribution;
    if (vendor == &vendors[VENDOR_NVIDIA] && diagnosis->machine->is_container)
        return SAY(diagnosis, "docker run %s ...", vendor->container_options); /* it must be the host's */
    const char *package =
        vendor->packages[distribution == DISTRIBUTION_OTHER ? DISTRIBUTION_DEBIAN : distribution];
    return package ? command_to_install(diagnosis, package, again) : "sudo ubuntu-drivers install";
}

const char *command_to_install_without_root(Diagnosis *diagnosis, const Vendor *vendor)
{
    if (!vendor || !vendor->conda_package)
        return NULL;
    return SAY(
        diagnosis,
        "conda create -p ~/opencl -c conda-forge %s && export OCL_ICD_VENDORS=~/opencl/etc/OpenCL/vendors/",
        vendor->conda_package);
}

const char *command_to_write(Diagnosis *diagnosis, const char *line, const char *file)
{
    return SAY(diagnosis, "echo %s | sudo tee %s", quoted(diagnosis, line), quoted(diagnosis, file));
}

static bool does_no_harm(const Diagnosis *diagnosis, const Driver *driver)
{
    LibraryState state = diagnosis_report(diagnosis, driver->entry.library).state;
    return !driver->entry.hidden_by && (state == LIBRARY_WORKS || state == LIBRARY_NO_DEVICE);
}

const char *command_for_own_vendors(Diagnosis *diagnosis)
{
    Text command = {0};
    text_puts(&command, "d=~/.config/merapi/vendors && mkdir -p \"$d\" && rm -f \"$d\"/*.icd");
    unsigned count = 0;
    EACH_DRIVER (driver, diagnosis)
        if (does_no_harm(diagnosis, driver))
            text_printf(&command, " && echo %s >\"$d\"/%u.icd", quoted(diagnosis, driver->entry.library),
                        ++count);
    text_puts(&command, " && export OCL_ICD_VENDORS=\"$d\"/");
    return words_take(&diagnosis->machine->words, &command);
}
