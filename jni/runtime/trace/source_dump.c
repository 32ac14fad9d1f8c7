#include "runtime/trace/source_dump.h"

#include "runtime/hash.h"
#include "runtime/trace/journal.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    LONGEST_STEM = 120
};

static char *chosen_folder;

void source_dump_choose(char *folder)
{
    free(chosen_folder);
    chosen_folder = folder;
}

static bool is_letter_or_digit(char c)
{
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9');
}

/* Nothing that a shell or any file system would take for more than a name. The end says the most, but
 * for the address after a lambda's name, which differs from run to run. */
static void put_stem(Text *path, const char *name)
{
    size_t length = strcspn(name, "/");
    const char *start = length > LONGEST_STEM ? name + length - LONGEST_STEM : name;
    for (const char *at = start; at < name + length; at++)
        text_append(path, is_letter_or_digit(*at) ? at : "_", 1);
}

/* Returns 0 or errno. It follows no link that lies at path. */
static int write_file(const char *path, const char *source, const char *options)
{
    (void)remove(path); /* usually there is none */
    FILE *file = fopen(path, "wbx");
    if (!file)
        return errno == EEXIST ? 0 : errno; /* another process is saving the same text */
    /* The options come last, so that lines are numbered as in the driver's log. */
    int code = fprintf(file, "%s\n// Built with: %s\n", source, options) < 0 ? errno : 0;
    if (fclose(file) != 0 && code == 0)
        code = errno;
    return code;
}

void source_dump(const char *kernel_name, const char *source, const char *options)
{
    if (!chosen_folder)
        return;
    const Author *author = journal_author();
    Text path = {0};
    text_printf(&path, "%s/", chosen_folder);
    put_stem(&path, author->subject[0] ? author->subject : kernel_name);
    text_printf(&path, "-%016" PRIx64 ".cl",
                hash_more(hash_more(HASH_START, source, strlen(source)), options, strlen(options)));
    int code = path.failed ? ENOMEM : write_file(text_string(&path), source, options);
    if (code != 0) {
        Error why = {0};
        fail(&why, STATUS_HOST, "-Dmerapi.dump cannot save %s: %s", text_string(&path), strerror(code));
        journal_write(author, (Happening){.kind = HAPPENING_WARNING}, error_message(&why));
        error_clear(&why);
    }
    text_free(&path);
}
