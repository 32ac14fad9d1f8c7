/* On POSIX. */
#define _GNU_SOURCE
#include "base/os_inspect.h"

#include <grp.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    GROUP_RECORD_BYTES = 64 * 1024 /* it lists the members */
};

OsFileFacts os_file_facts(const char *path)
{
    struct stat facts;
    if (stat(path, &facts) != 0)
        return (OsFileFacts){0};
    const mode_t group_bits = S_IRGRP | S_IWGRP;
    return (OsFileFacts){.exists = true,
                         .is_plain = S_ISREG(facts.st_mode),
                         .is_folder = S_ISDIR(facts.st_mode),
                         .may_use = access(path, R_OK | W_OK) == 0,
                         .group_may_use = facts.st_gid != 0 && (facts.st_mode & group_bits) == group_bits,
                         .group = facts.st_gid,
                         .bytes = (uint64_t)facts.st_size};
}

const char *os_real_path(const char *path, Arena *arena)
{
    char real[PATH_MAX];
    return realpath(path, real) ? arena_strdup(arena, real) : NULL;
}

const char *os_link_target(const char *path, Arena *arena)
{
    char target[PATH_MAX];
    ssize_t length = readlink(path, target, sizeof target);
    return length > 0 ? arena_strndup(arena, target, (size_t)length) : NULL;
}

const char *os_group_name(uint32_t group, Arena *arena)
{
    char *strings = ARENA_ARRAY(arena, char, GROUP_RECORD_BYTES);
    struct group record;
    struct group *found = NULL;
    if (!strings || getgrgid_r(group, &record, strings, GROUP_RECORD_BYTES, &found) != 0 || !found)
        return NULL;
    return found->gr_name;
}

const char *os_variable_even_empty(const char *name)
{
    return getenv(name);
}
