#include "runtime/loader.h"

#include "base/os_inspect.h"
#include "runtime/driver_list.h"
#include "runtime/signal_guard.h"
#include "runtime/system_drivers.h"
#include "runtime/trace/call_log.h"

#include <stdlib.h>
#include <string.h>

typedef cl_int(CL_API_CALL *ListPlatforms)(cl_uint capacity, cl_platform_id *platforms, cl_uint *count);
typedef void *(CL_API_CALL *FindExtension)(const char *name);

/* All that the calls into one library touch, since they may outlive the discovery. */
typedef struct Probe {
    TimedTask task;
    OsLibrary *library;
    LibraryState state;
    Error problem;
    size_t platform_count;
    LoadedPlatform platforms[MAX_PLATFORMS];
    char name[];
} Probe;

typedef struct Loader {
    Loaded *loaded;
    Words *words;
    uint32_t deadline_ms;
    OsLibrary *handles[MAX_LIBRARIES]; /* of loaded->libraries */
    bool linker_is_stuck;              /* a library hangs as it loads, and holds up every other */
    DriverList drivers;
} Loader;

static void free_probe(TimedTask *task)
{
    error_clear(&((Probe *)task)->problem);
    free(task);
}

static Status open_library(GuardedTask *task, const OsSignals *saved, Error *err)
{
    (void)saved;
    (void)err;
    Probe *probe = (Probe *)task;
    Status opened = os_library_open(probe->name, &probe->library, &probe->problem);
    if (opened != STATUS_OK) {
        probe->state = opened == STATUS_NOT_FOUND ? LIBRARY_ABSENT : LIBRARY_BROKEN;
        fail(&probe->problem, opened, "cannot load %s (%s)", probe->name, error_message(&probe->problem));
    }
    return STATUS_OK;
}

/* Some drivers do not export this function, but all must answer when asked for it. */
static ListPlatforms find_driver_entry(OsLibrary *library)
{
    FindExtension find = (FindExtension)os_library_function(library, "clGetExtensionFunctionAddress");
    union {
        void *object;
        ListPlatforms function;
    } entry = {.object = find ? find("clIcdGetPlatformIDsKHR") : NULL};
    return entry.function;
}

/* exports is NULL for a driver, whose platforms carry their own functions. */
static LibraryState ask_for_platforms(Probe *probe, ListPlatforms list, const ClApi *exports)
{
    cl_platform_id ids[MAX_PLATFORMS] = {0};
    cl_uint count = 0;
    cl_int code = logged_list_platforms(list, probe->name, MAX_PLATFORMS, ids, &count);
    const char *missing = NULL;
    for (size_t i = 0; code == CL_SUCCESS && i < count && i < MAX_PLATFORMS; i++) {
        LoadedPlatform platform = {.id = ids[i], .api = exports ? *exports : (ClApi){0}};
        const char *lacks = exports || !ids[i] ? NULL : cl_api_from_dispatch(&platform.api, ids[i]);
        if (lacks)
            missing = lacks;
        else if (ids[i])
            probe->platforms[probe->platform_count++] = platform;
    }
    if (missing) {
        fail(&probe->problem, STATUS_UNSUPPORTED, "the driver %s lacks %s", probe->name, missing);
        return LIBRARY_BROKEN;
    }
    if (probe->platform_count > 0)
        return LIBRARY_WORKS;
    fail_cl(&probe->problem, code == CL_SUCCESS ? CL_PLATFORM_NOT_FOUND_KHR : code,
            exports ? "clGetPlatformIDs" : "clIcdGetPlatformIDsKHR", probe->name);
    return LIBRARY_NO_PLATFORM;
}

static Status list_platforms(GuardedTask *task, const OsSignals *saved, Error *err)
{
    (void)saved;
    (void)err;
    Probe *probe = (Probe *)task;
    ClApi exports;
    ListPlatforms list = (ListPlatforms)os_library_function(probe->library, "clGetPlatformIDs");
    if (list && !cl_api_from_exports(&exports, probe->library)) {
        probe->state = ask_for_platforms(probe, list, &exports);
    } else if ((list = find_driver_entry(probe->library))) {
        probe->state = ask_for_platforms(probe, list, NULL);
    } else {
        probe->state = LIBRARY_BROKEN;
        fail(&probe->problem, STATUS_INVALID, "%s is neither an OpenCL loader nor a driver", probe->name);
    }
    return STATUS_OK;
}

/* A loader hands out the driver's own pointer, so a platform that is reached twice is the same pointer. */
static void take_results(Loader *loader, const Probe *probe, LibraryReport *report)
{
    Loaded *loaded = loader->loaded;
    report->state = probe->state;
    if (probe->problem.status != STATUS_OK)
        report->problem = words_printf(loader->words, "%s", error_message(&probe->problem));
    for (size_t i = 0; i < probe->platform_count; i++) {
        size_t index = 0;
        while (index < loaded->platform_count && loaded->platforms[index].id != probe->platforms[i].id)
            index++;
        if (index == MAX_PLATFORMS)
            return;
        if (index == loaded->platform_count) {
            loaded->platforms[loaded->platform_count++] = probe->platforms[i];
            loaded->platforms[index].library = report->name;
        }
        report->platforms |= UINT32_C(1) << index;
    }
}

/* Several names may lead to one library, which must not be waited for twice. */
static bool copy_earlier_report(const Loader *loader, const OsLibrary *library, LibraryReport *report)
{
    for (size_t i = 0; i < loader->loaded->library_count; i++) {
        if (loader->handles[i] == library) {
            const char *name = report->name;
            *report = loader->loaded->libraries[i];
            report->name = name;
            return true;
        }
    }
    return false;
}

static Status run_probe(Loader *loader, Probe *probe, LibraryReport *report, bool *overdue, Error *err)
{
    probe->task = (TimedTask){{open_library}, free_probe};
    TRY(signal_guard_run_timed(&probe->task, loader->deadline_ms, overdue, err));
    loader->linker_is_stuck = *overdue;
    if (!*overdue && probe->library) {
        loader->handles[loader->loaded->library_count] = probe->library;
        if (copy_earlier_report(loader, probe->library, report))
            return STATUS_OK;
        report->path = os_library_path(probe->library, &loader->words->arena);
        probe->task.guarded.run = list_platforms;
        TRY(signal_guard_run_timed(&probe->task, loader->deadline_ms, overdue, err));
    }
    if (*overdue) {
        report->state = LIBRARY_HANGS;
        report->linker_is_stuck = loader->linker_is_stuck;
        report->problem = words_printf(loader->words, "%s did not %s within %g s", report->name,
                                       loader->linker_is_stuck ? "load" : "list its platforms",
                                       loader->deadline_ms / 1000.0);
    } else {
        take_results(loader, probe, report);
    }
    return STATUS_OK;
}

static void add_note(Loaded *loaded, const char *note)
{
    for (size_t i = 0; i < loaded->note_count; i++)
        if (strcmp(loaded->notes[i], note) == 0)
            return;
    if (loaded->note_count < MAX_NOTES)
        loaded->notes[loaded->note_count++] = note;
}

static Status add_library(Loader *loader, const char *name, bool may_be_absent, Error *err)
{
    Loaded *loaded = loader->loaded;
    if (loader->linker_is_stuck || loaded->library_count == MAX_LIBRARIES)
        return STATUS_OK;
    size_t name_bytes = strlen(name) + 1;
    Probe *probe = calloc(1, sizeof *probe + name_bytes);
    if (!probe)
        return fail(err, STATUS_NO_MEMORY, "out of memory loading OpenCL");
    memcpy(probe->name, name, name_bytes);
    LibraryReport report = {.name = words_printf(loader->words, "%s", name)};
    bool overdue = false;
    Status status = run_probe(loader, probe, &report, &overdue, err);
    if (!overdue)
        free_probe(&probe->task);
    loaded->libraries[loaded->library_count++] = report;
    if (report.problem && !(may_be_absent && report.state == LIBRARY_ABSENT))
        add_note(loaded, report.problem);
    return status;
}

static Status add_system_loader(Loader *loader, Error *err)
{
    Loaded *loaded = loader->loaded;
    for (size_t i = 0; system_loaders[i]; i++) {
        TRY(add_library(loader, system_loaders[i], true, err));
        if (loaded->libraries[loaded->library_count - 1].state != LIBRARY_ABSENT)
            return STATUS_OK;
    }
    add_note(loaded, words_printf(loader->words, "the OpenCL loader %s is not installed", system_loaders[0]));
    return STATUS_OK;
}

/* The oclgrind command preloads its runtime, whose LLVM then crashes the compilers of other drivers. */
static const char *preloaded_oclgrind(Words *words)
{
    const char *preloaded = os_variable("LD_PRELOAD");
    for (const char *library; (library = words_next(words, &preloaded, ": "));)
        if (strcmp(base_name(library), "liboclgrind-rt.so") == 0)
            return library;
    return NULL;
}

static Status add_installed(Loader *loader, Error *err)
{
    const char *oclgrind = preloaded_oclgrind(loader->words);
    if (oclgrind)
        return add_library(loader, oclgrind, false, err);
    TRY(add_system_loader(loader, err));
    driver_list_make(&loader->drivers, "", loader->words);
    for (size_t i = 0; i < loader->drivers.count; i++) {
        const DriverEntry *entry = &loader->drivers.entries[i];
        if (entry->hidden_by)
            continue;
        if (entry->problem)
            add_note(loader->loaded, entry->problem);
        else
            TRY(add_library(loader, entry->library, entry->source == SOURCE_USUAL, err));
    }
    const char *restriction = os_variable("OCL_ICD_VENDORS");
    if (restriction && loader->loaded->platform_count == 0)
        add_note(loader->loaded,
                 words_printf(loader->words, "OCL_ICD_VENDORS restricts the drivers to %s", restriction));
    return STATUS_OK;
}

Status loader_load(const DiscoveryOptions *options, Words *words, Loaded *loaded, Error *err)
{
    TRY(signal_guard_set_variables(err));
    Loader loader = {.loaded = loaded, .words = words, .deadline_ms = options->deadline_ms};
    if (!options->libraries)
        return add_installed(&loader, err);
    for (size_t i = 0; i < options->library_count; i++)
        TRY(add_library(&loader, options->libraries[i], false, err));
    return STATUS_OK;
}
