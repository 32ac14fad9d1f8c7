/* Merapi finds drivers without the loader, so what is wrong with that matters mostly to other programs. */
#include "runtime/diagnosis/checks.h"

#include <string.h>

static const char *const loader_packages[] = {[DISTRIBUTION_UBUNTU] = "ocl-icd-libopencl1",
                                              [DISTRIBUTION_DEBIAN] = "ocl-icd-libopencl1",
                                              [DISTRIBUTION_FEDORA] = "ocl-icd",
                                              [DISTRIBUTION_ARCH] = "ocl-icd",
                                              [DISTRIBUTION_OTHER] = "ocl-icd-libopencl1"};

static LibraryReport loader_report(const Diagnosis *diagnosis)
{
    const Discovery *found = diagnosis->found;
    if (found->library_count > 0 && strcmp(found->libraries[0].name, LOADER_NAME) == 0)
        return found->libraries[0];
    return (LibraryReport){.state = LIBRARY_UNTRIED};
}

const LoaderFile *diagnosis_winner(const Diagnosis *diagnosis)
{
    const Machine *machine = diagnosis->machine;
    const char *loaded = loader_report(diagnosis).path;
    for (size_t i = 0; i < machine->loader_count; i++)
        if (!loaded || strcmp(loaded, machine->loaders[i].real_path) == 0)
            return &machine->loaders[i];
    return NULL;
}

static const char *command_to_prefer(Diagnosis *diagnosis, const LoaderFile *loader)
{
    const char *folder = SAY(diagnosis, "%.*s", (int)(base_name(loader->path) - loader->path), loader->path);
    return SAY(diagnosis, "export LD_LIBRARY_PATH=%s${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}",
               quoted(diagnosis, folder));
}

void check_loaders(Diagnosis *diagnosis)
{
    const Machine *machine = diagnosis->machine;
    const char *package = loader_packages[machine->distribution];
    const LoaderFile *winner = diagnosis_winner(diagnosis);
    LibraryReport report = loader_report(diagnosis);
    const LoaderFile *other = NULL;
    for (size_t i = machine->loader_count; i-- > 0;)
        if (&machine->loaders[i] != winner)
            other = &machine->loaders[i];
    if (report.state == LIBRARY_BROKEN) {
        diagnosis_add(diagnosis,
                      (Finding){.id = "broken-loader",
                                .text = SAY(diagnosis, "The loader is broken: %s. Merapi does without it.",
                                            report.problem),
                                .as_root = other ? NULL : command_to_install(diagnosis, package, true),
                                .as_user = other ? command_to_prefer(diagnosis, other) : NULL});
    } else if (winner && other) {
        diagnosis_add(diagnosis,
                      (Finding){.id = "several-loaders",
                                .text = SAY(diagnosis,
                                            "There are %zu loaders, and %s wins. Merapi finds the same "
                                            "drivers with each; other programs may need %s.",
                                            machine->loader_count, winner->path, other->path),
                                .as_user = command_to_prefer(diagnosis, other)});
    } else if (!winner && !report.path) {
        diagnosis_add(diagnosis, (Finding){.id = "no-loader",
                                           .text = "The loader " LOADER_NAME " is not installed. Merapi does "
                                                   "without it, but other OpenCL programs cannot.",
                                           .as_root = command_to_install(diagnosis, package, false)});
    }
}
