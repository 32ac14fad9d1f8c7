#include "runtime/driver_list.h"

#include "base/os_inspect.h"
#include "runtime/system_drivers.h"

#include <string.h>

#define BLANKS " \t\r\n"

enum {
    MAX_ICD_BYTES = 64 * 1024
};

void lister_add(const Lister *lister, DriverEntry entry)
{
    entry.hidden_by = lister->hidden_by;
    if (lister->list->count < MAX_DRIVERS)
        lister->list->entries[lister->list->count++] = entry;
}

const char *lister_problem(const Lister *lister, Error *err)
{
    lister->words->failed |= err->status == STATUS_NO_MEMORY;
    const char *problem = words_printf(lister->words, "%s", error_message(err));
    error_clear(err);
    return problem;
}

/* The name is the first line that is not blank. */
static void parse_icd_file(const Lister *lister, const Text *contents, DriverEntry *entry)
{
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    const char *start = text_string(contents);
    const char *name = start + (strncmp(start, byte_order_mark, 3) == 0 ? 3 : 0);
    name += strspn(name, BLANKS);
    size_t length = strcspn(name, "\r\n");
    while (length > 0 && strchr(BLANKS, name[length - 1]))
        length--;
    if (strlen(start) + 1 < contents->length) {
        entry->problem = words_printf(lister->words, "%s holds zero bytes, as UTF-16 does; save it as UTF-8",
                                      entry->origin);
    } else if (length == 0) {
        entry->problem = words_printf(lister->words, "%s names no library", entry->origin);
    } else {
        entry->library = words_printf(lister->words, "%.*s", (int)length, name);
        entry->untidy = name != start || (name[length] != '\0' && strcmp(name + length, "\n") != 0);
    }
}

static void add_icd_file(const Lister *lister, const char *path)
{
    DriverEntry entry = {.source = SOURCE_ICD_FILE, .origin = path};
    OsFileFacts facts = os_file_facts(path);
    Text contents = {0};
    Error err = {0};
    if (facts.exists && (!facts.is_plain || facts.bytes > MAX_ICD_BYTES))
        entry.problem = words_printf(lister->words, "%s is not a small text file", path);
    else if (os_read_file(path, &contents, &err) != STATUS_OK)
        entry.problem = lister_problem(lister, &err);
    else
        parse_icd_file(lister, &contents, &entry);
    text_free(&contents);
    lister_add(lister, entry);
}

void lister_add_icd_folder(const Lister *lister, const char *folder)
{
    Text paths = {0};
    Error err = {0};
    Status status = os_list_folder(folder, ".icd", &paths, &err);
    if (status != STATUS_OK && status != STATUS_NOT_FOUND)
        lister_add(lister, (DriverEntry){.source = SOURCE_ICD_FILE,
                                         .origin = folder,
                                         .problem = lister_problem(lister, &err)});
    const char *rest = status == STATUS_OK ? text_string(&paths) : NULL;
    for (const char *path; (path = words_next(lister->words, &rest, "\n"));)
        add_icd_file(lister, path);
    error_clear(&err);
    text_free(&paths);
}

/* The variable names a folder of .icd files, one such file, or a library; loaders differ in which they take.
 */
static void add_restricted_drivers(const Lister *lister, const char *restriction)
{
    const char *extension = strrchr(restriction, '.');
    const char *copy = words_printf(lister->words, "%s", restriction);
    if (os_file_facts(copy).is_folder)
        lister_add_icd_folder(lister, copy);
    else if (extension && strcmp(extension, ".icd") == 0)
        add_icd_file(lister, copy);
    else
        lister_add(lister,
                   (DriverEntry){.source = SOURCE_VARIABLE, .origin = "OCL_ICD_VENDORS", .library = copy});
}

void driver_list_make(DriverList *list, const char *root, Words *words)
{
    list->count = 0;
    Lister lister = {.list = list, .words = words};
    const char *restriction = os_variable("OCL_ICD_VENDORS");
    if (restriction) {
        add_restricted_drivers(&lister, restriction);
        lister.hidden_by = "OCL_ICD_VENDORS";
    }
    const char *named = os_variable("OCL_ICD_FILENAMES");
    for (const char *library; (library = words_next(words, &named, OS_LIST_SEPARATOR));)
        lister_add(
            &lister,
            (DriverEntry){.source = SOURCE_VARIABLE, .origin = "OCL_ICD_FILENAMES", .library = library});
    system_drivers_add(&lister, root);
}
