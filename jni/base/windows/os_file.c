/* Files on Windows. */
#include "base/os_inspect.h"
#include "base/windows/win32.h"

#include <stdlib.h>
#include <string.h>

Status os_read_file(const char *path, Text *contents, Error *err)
{
    HANDLE file = open_existing(path, GENERIC_READ, 0);
    if (file == INVALID_HANDLE_VALUE)
        return fail_windows("read", path, GetLastError(), err);
    Status status = read_handle(file, path, contents, err);
    (void)CloseHandle(file); /* nothing was written, so nothing can be lost */
    return status;
}

typedef struct Name {
    struct Name *next;
    const char *chars;
} Name;

typedef struct Sorter {
    EntryVisitor visitor;
    const char *suffix;
    Arena arena;
    Name *first;
    bool failed;
} Sorter;

static void insert_name(EntryVisitor *visitor, const char *chars, const WIN32_FIND_DATAW *facts)
{
    (void)facts;
    Sorter *sorter = (Sorter *)visitor;
    size_t length = strlen(chars);
    size_t suffix_length = strlen(sorter->suffix);
    if (length < suffix_length || _stricmp(chars + length - suffix_length, sorter->suffix) != 0)
        return;
    Name **place = &sorter->first;
    while (*place && strcmp((*place)->chars, chars) < 0)
        place = &(*place)->next;
    Name *name = ARENA_ARRAY(&sorter->arena, Name, 1);
    const char *copy = arena_strdup(&sorter->arena, chars);
    sorter->failed |= !name || !copy;
    if (name && copy) {
        *name = (Name){*place, copy};
        *place = name;
    }
}

Status os_list_folder(const char *folder, const char *suffix, Text *paths, Error *err)
{
    Sorter sorter = {.visitor = {insert_name}, .suffix = suffix};
    Status status = visit_entries(folder, &sorter.visitor, err);
    const char *separator = *folder && strchr(OS_FOLDER_SEPARATORS, folder[strlen(folder) - 1]) ? "" : "\\";
    for (const Name *name = sorter.first; name && status == STATUS_OK; name = name->next)
        text_printf(paths, "%s%s%s\n", folder, separator, name->chars);
    arena_free(&sorter.arena);
    if (status == STATUS_OK && (sorter.failed || paths->failed))
        return fail(err, STATUS_NO_MEMORY, "out of memory listing %s", folder);
    return status;
}

static bool may_open(const char *path, DWORD access)
{
    HANDLE file = open_existing(path, access, FILE_FLAG_BACKUP_SEMANTICS);
    return file != INVALID_HANDLE_VALUE && CloseHandle(file);
}

OsFileFacts os_file_facts(const char *path)
{
    HANDLE file = open_existing(path, FILE_READ_ATTRIBUTES, FILE_FLAG_BACKUP_SEMANTICS);
    if (file == INVALID_HANDLE_VALUE)
        return (OsFileFacts){0};
    OsFileFacts facts = {.exists = true};
    BY_HANDLE_FILE_INFORMATION about;
    if (GetFileType(file) == FILE_TYPE_DISK && GetFileInformationByHandle(file, &about)) {
        facts.is_folder = about.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY;
        facts.is_plain = !facts.is_folder;
        facts.may_use = may_open(path, GENERIC_READ | GENERIC_WRITE);
        facts.bytes = (uint64_t)about.nFileSizeHigh << 32 | about.nFileSizeLow;
    }
    (void)CloseHandle(file);
    return facts;
}

const char *os_real_path(const char *path, Arena *arena)
{
    HANDLE file = open_existing(path, FILE_READ_ATTRIBUTES, FILE_FLAG_BACKUP_SEMANTICS);
    if (file == INVALID_HANDLE_VALUE)
        return NULL;
    Text real = {0};
    const char *copy = NULL;
    if (final_path(file, &real)) {
        const size_t prefix = strlen("\\\\?\\");
        bool has_drive = real.length > prefix + 1 && real.chars[prefix + 1] == ':';
        copy = arena_strdup(arena, text_string(&real) + (has_drive ? prefix : 0));
    }
    text_free(&real);
    (void)CloseHandle(file);
    return copy;
}

/* These two are asked only about Linux's /sys and /dev. */
const char *os_link_target(const char *path, Arena *arena)
{
    (void)path;
    (void)arena;
    return NULL;
}

const char *os_group_name(uint32_t group, Arena *arena)
{
    (void)group;
    (void)arena;
    return NULL;
}
