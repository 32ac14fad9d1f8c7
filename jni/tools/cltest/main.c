/* cltest: says what OpenCL a machine offers to Merapi, what is wrong with it, and how to mend that. */
#include "base/os_inspect.h"
#include "tools/cltest/examination.h"
#include "tools/cltest/explain.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    EXIT_WORKS = 0,
    EXIT_NOTHING_WORKS = 1,
    EXIT_USAGE = 2,
    MAX_TIMEOUT_SECONDS = 24 * 60 * 60
};

static const char usage[] =
    "Usage: cltest [--json] [--library FILE] [--timeout SECONDS] [--root FOLDER]\n"
    "       cltest [--json] --explain CODE\n"
    "Lists the GPUs, OpenCL loaders, drivers and devices, checks and times a small kernel on each device, "
    "and\n"
    "says what is wrong and which command mends it. Drivers run in child processes. It changes no settings.\n"
    "\n"
    "  --explain CODE     explain an OpenCL error, such as -54 or CL_OUT_OF_RESOURCES\n"
    "  --json             print JSON\n"
    "  --library FILE     use only this loader or driver, like -Dmerapi.opencl.library\n"
    "  --timeout SECONDS  how long a driver may take to answer (20); a child gets three times that\n"
    "  --root FOLDER      look for /sys, /dev, /etc and the system's libraries under this folder\n"
    "  --help             print this text\n"
    "\n"
    "Exit status: 0 if a device works, 1 if none does, 2 for a wrong command line or an unknown code.\n";

typedef struct Options {
    Request request;
    const char *code;
    const char *timeout;
    bool json;
    bool help;
} Options;

static bool complain(const char *subject, const char *complaint)
{
    (void)fprintf(stderr, "cltest: %s %s\n%s", subject, complaint, usage);
    return false;
}

static bool read_words(int argc, char **argv, Options *options)
{
    const struct {
        const char *name;
        const char **value;
        const char *complaint;
    } valued[] = {{"--library", &options->request.library, "needs a file"},
                  {"--root", &options->request.root, "needs a folder"},
                  {"--timeout", &options->timeout, "needs a number of seconds"},
                  {"--explain", &options->code, "needs a code"}};
    for (int i = 1; i < argc && !options->help; i++) {
        size_t option = 0;
        while (option < COUNT_OF(valued) && strcmp(argv[i], valued[option].name) != 0)
            option++;
        if (option < COUNT_OF(valued) && i + 1 == argc)
            return complain(argv[i], valued[option].complaint);
        if (option < COUNT_OF(valued))
            *valued[option].value = argv[++i];
        else if (strcmp(argv[i], "--json") == 0)
            options->json = true;
        else if (strcmp(argv[i], "--help") == 0 || strcmp(argv[i], "-h") == 0)
            options->help = true;
        else
            return complain(argv[i], "is not an option");
    }
    return true;
}

static bool check_values(Options *options)
{
    Request *request = &options->request;
    if (request->library && !*request->library)
        request->library = NULL;
    if (*request->root && !os_file_facts(request->root).is_folder)
        return complain(request->root, "is not a folder");
    if (!options->timeout)
        return true;
    char *end = NULL;
    double seconds = strtod(options->timeout, &end);
    if (*end != '\0' || !(seconds >= 0.001 && seconds <= MAX_TIMEOUT_SECONDS))
        return complain("--timeout", "needs a number of seconds from 0.001 to 86400");
    request->deadline_ms = (uint32_t)(seconds * 1000);
    return true;
}

static int report(const Options *options)
{
    static Examination examination;
    Error err = {0};
    Status status = examine(&options->request, &examination, &err);
    if (status != STATUS_OK)
        (void)fprintf(stderr, "cltest: %s\n", error_message(&err));
    else if (options->json)
        print_json(&examination);
    else
        print_text(&examination);
    error_clear(&err);
    machine_free(&examination.machine);
    return status == STATUS_OK && examination.working_count > 0 ? EXIT_WORKS : EXIT_NOTHING_WORKS;
}

int main(int argc, char **argv)
{
    Options options = {.request = {.root = "", .deadline_ms = DEFAULT_DISCOVERY_DEADLINE_MS}};
    if (!read_words(argc, argv, &options) || (!options.help && !check_values(&options)))
        return EXIT_USAGE;
    if (options.help) {
        printf("%s", usage);
        return EXIT_WORKS;
    }
    if (!options.code)
        return report(&options);
    if (explain(options.code, options.json))
        return EXIT_WORKS;
    (void)fprintf(stderr, "cltest: OpenCL defines no error %s\n", options.code);
    return EXIT_USAGE;
}
