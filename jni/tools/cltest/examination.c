#include "tools/cltest/examination.h"

static bool is_tried(const Examination *examination, const Driver *driver)
{
    return diagnosis_report(&examination->diagnosis, driver->entry.library).state != LIBRARY_UNTRIED;
}

static Status try_driver(const Request *request, Examination *examination, const char *library, Error *err)
{
    Listing alone;
    TRY(probe_list(&(DiscoveryOptions){&library, 1, request->deadline_ms}, &examination->machine.words,
                   &alone, err));
    LibraryReport report = {
        .name = library, .state = alone.overdue ? LIBRARY_HANGS : LIBRARY_CRASHES, .problem = alone.failure};
    if (alone.found)
        report = alone.found->libraries[0];
    examination->reports[examination->diagnosis.report_count++] = report;
    /* One that hangs is worth the wait only if another of its platforms has a device. */
    if (alone.found && (report.state != LIBRARY_HANGS || alone.found->best))
        examination->safe[examination->safe_count++] = library;
    else
        examination->leaves_out = true;
    return STATUS_OK;
}

/* For drivers that are sound alone, but not together or through the loader. */
static Status drop_conflicts(Examination *examination, DiscoveryOptions *options, const char *failure,
                             Error *err)
{
    Words *words = &examination->machine.words;
    Text dropped = {0};
    Listing together = {0};
    Status status = STATUS_OK;
    size_t kept = 0;
    options->libraries = examination->safe;
    for (size_t i = 0; i < examination->safe_count && status == STATUS_OK; i++) {
        examination->safe[kept] = examination->safe[i];
        options->library_count = kept + 1;
        status = probe_list(options, words, &together, err);
        if (together.found)
            kept++;
        else
            text_printf(&dropped, "%s%s", dropped.length > 0 ? ", " : "", examination->safe[i]);
    }
    options->library_count = kept;
    examination->leaves_out = true;
    const char *names = words_take(words, &dropped);
    diagnosis_add(&examination->diagnosis,
                  (Finding){.id = "drivers-conflict",
                            .is_problem = true,
                            .text = words_printf(
                                words, "Each driver works alone, but with all of them %s. The cause is %s%s.",
                                failure, *names ? "the addition of " : "the loader", names),
                            .as_user = "java -Dmerapi.opencl.library=DRIVER ..."});
    return status;
}

static Status list_together(const Request *request, Examination *examination, DiscoveryOptions *options,
                            Error *err)
{
    /* The loader would try every driver of the real machine. */
    bool by_name = examination->leaves_out || request->library || *request->root;
    *options =
        (DiscoveryOptions){by_name ? examination->safe : NULL, examination->safe_count, request->deadline_ms};
    Listing together;
    TRY(probe_list(options, &examination->machine.words, &together, err));
    if (!together.found) {
        TRY(drop_conflicts(examination, options, together.failure, err));
        TRY(probe_list(options, &examination->machine.words, &together, err));
    }
    examination->diagnosis.found = together.found;
    return together.found ? STATUS_OK
                          : fail(err, STATUS_DEVICE, "the drivers fail at random: %s", together.failure);
}

static void add_failed_devices(Examination *examination)
{
    const Discovery *found = examination->diagnosis.found;
    Words *words = &examination->machine.words;
    const char *choice = "threads";
    for (size_t i = found->device_count; i-- > 0;)
        if (!found->devices[i].unusable && !examination->checkups[i].failure)
            choice = words_printf(words, "%zu", i);
    for (size_t i = 0; i < found->device_count; i++)
        if (examination->checkups[i].failure)
            diagnosis_add(
                &examination->diagnosis,
                (Finding){.id = "device-fails",
                          .is_problem = true,
                          .text = words_printf(words,
                                               "%s fails its test: %s. Use another device until its "
                                               "driver is replaced.",
                                               found->devices[i].name, examination->checkups[i].failure),
                          .as_user = words_printf(words, "java -Dmerapi.device=%s ...", choice)});
}

Status examine(const Request *request, Examination *examination, Error *err)
{
    Machine *machine = &examination->machine;
    TRY(machine_survey(machine, request->root, request->library, err));
    examination->diagnosis = (Diagnosis){.machine = machine, .reports = examination->reports};
    for (const Driver *driver = machine->drivers; driver < machine->drivers + machine->driver_count; driver++)
        if (driver->entry.library && !driver->entry.hidden_by && !is_tried(examination, driver))
            TRY(try_driver(request, examination, driver->entry.library, err));
    DiscoveryOptions options;
    TRY(list_together(request, examination, &options, err));
    const Discovery *found = examination->diagnosis.found;
    for (size_t i = 0; i < found->device_count; i++) {
        if (found->devices[i].unusable)
            continue;
        TRY(probe_check(&options, &found->devices[i], &machine->words, &examination->checkups[i], err));
        examination->working_count += !examination->checkups[i].failure;
    }
    add_failed_devices(examination);
    return diagnosis_make(&examination->diagnosis, err);
}

const char *driver_state_name(const Examination *examination, const Driver *driver)
{
    static const char *const names[] = {[LIBRARY_UNTRIED] = "unreadable",
                                        [LIBRARY_WORKS] = "works",
                                        [LIBRARY_ABSENT] = "missing",
                                        [LIBRARY_BROKEN] = "broken",
                                        [LIBRARY_NO_PLATFORM] = "no-platform",
                                        [LIBRARY_NO_DEVICE] = "no-device",
                                        [LIBRARY_HANGS] = "hangs",
                                        [LIBRARY_CRASHES] = "crashes"};
    return driver->entry.hidden_by
               ? "hidden"
               : names[diagnosis_report(&examination->diagnosis, driver->entry.library).state];
}
