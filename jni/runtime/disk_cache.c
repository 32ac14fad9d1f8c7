/* An entry is a file named after its key's hash: an EntryHeader, the key, the value. */
#include "runtime/disk_cache.h"

#include "base/os.h"
#include "base/os_folder.h"
#include "runtime/hash.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SUFFIX ".merapi"

enum {
    HASH_DIGITS = 16,
    MAX_PATH_BYTES = 4096
};

typedef struct EntryHeader {
    uint64_t key_bytes;
    uint64_t value_bytes;
    uint64_t value_hash;
} EntryHeader;

typedef struct EntryName {
    char chars[HASH_DIGITS + sizeof SUFFIX];
} EntryName;

/* Empty while the cache is off. */
static char folder_path[MAX_PATH_BYTES];

static bool set_path(const char *start, const char *rest)
{
    int length = snprintf(folder_path, sizeof folder_path, "%s%s", start, rest);
    if (length < 0 || (size_t)length >= sizeof folder_path)
        folder_path[0] = '\0';
    return folder_path[0] != '\0';
}

Status disk_cache_choose(const char *setting, Error *err)
{
    folder_path[0] = '\0';
    if (strcmp(setting, "off") == 0)
        return STATUS_OK;
    if (!*setting) {
        Text caches = {0};
        if (os_user_cache_folder(&caches))
            set_path(text_string(&caches), "/merapi");
        text_free(&caches);
        return STATUS_OK;
    }
    if (!set_path(setting, ""))
        return fail(err, STATUS_INVALID, "the path is longer than %d bytes", MAX_PATH_BYTES - 1);
    OsFolder folder;
    TRY(os_folder_open(folder_path, &folder, err));
    os_folder_close(folder);
    return STATUS_OK;
}

static bool went_well(Status status, Error *err)
{
    error_clear(err);
    return status == STATUS_OK;
}

/* Anew for each use, since the user may delete the folder at any time. */
static bool open_folder(OsFolder *folder)
{
    Error err = {0};
    return folder_path[0] && went_well(os_folder_open(folder_path, folder, &err), &err);
}

bool disk_cache_is_on(void)
{
    OsFolder folder;
    if (!open_folder(&folder))
        return false;
    os_folder_close(folder);
    return true;
}

static EntryName name_for(const Text *key)
{
    EntryName name;
    (void)snprintf(name.chars, sizeof name.chars, "%016llx" SUFFIX,
                   (unsigned long long)hash_more(HASH_START, key->chars, key->length));
    return name;
}

static bool unpack(const Text *entry, const Text *key, Text *value)
{
    EntryHeader header;
    size_t value_start = sizeof header + key->length;
    if (entry->length < value_start)
        return false;
    memcpy(&header, entry->chars, sizeof header);
    size_t value_bytes = entry->length - value_start;
    if (header.key_bytes != key->length || header.value_bytes != value_bytes ||
        memcmp(entry->chars + sizeof header, key->chars, key->length) != 0 ||
        header.value_hash != hash_more(HASH_START, entry->chars + value_start, value_bytes))
        return false;
    text_append(value, entry->chars + value_start, value_bytes);
    return !value->failed;
}

bool disk_cache_load(const Text *key, Text *value)
{
    OsFolder folder;
    if (!open_folder(&folder))
        return false;
    EntryName name = name_for(key);
    Text entry = {0};
    Error err = {0};
    bool found =
        went_well(os_folder_read(folder, name.chars, DISK_CACHE_MAX_ENTRY_BYTES, &entry, &err), &err) &&
        unpack(&entry, key, value);
    text_free(&entry);
    os_folder_close(folder);
    return found;
}

/* Drafts count too, and so age out. The folder may hold other files of the user's. */
static bool is_ours(const char *name)
{
    return strspn(name, "0123456789abcdef") == HASH_DIGITS &&
           strncmp(name + HASH_DIGITS, SUFFIX, strlen(SUFFIX)) == 0;
}

static int newest_first(const void *first, const void *second)
{
    uint64_t first_ns = ((const OsFile *)first)->used_ns;
    uint64_t second_ns = ((const OsFile *)second)->used_ns;
    return (first_ns < second_ns) - (first_ns > second_ns);
}

static void trim(OsFolder folder)
{
    OsFile *files = NULL;
    size_t count = 0;
    Error err = {0};
    if (went_well(os_folder_list(folder, is_ours, &files, &count, &err), &err))
        qsort(files, count, sizeof *files, newest_first);
    else
        count = 0; /* part of a list does not tell which are the oldest */
    uint64_t bytes = 0;
    for (size_t i = 0; i < count; i++) {
        bytes += files[i].bytes;
        if (i >= DISK_CACHE_MAX_ENTRIES || bytes > DISK_CACHE_MAX_BYTES)
            os_folder_remove(folder, files[i].name);
    }
    free(files);
}

void disk_cache_store(const Text *key, const char *value, size_t value_bytes)
{
    OsFolder folder;
    if (sizeof(EntryHeader) + key->length + value_bytes > DISK_CACHE_MAX_ENTRY_BYTES || !open_folder(&folder))
        return;
    EntryHeader header = {key->length, value_bytes, hash_more(HASH_START, value, value_bytes)};
    Text entry = {0};
    text_append(&entry, (const char *)&header, sizeof header);
    text_append(&entry, key->chars, key->length);
    text_append(&entry, value, value_bytes);
    EntryName name = name_for(key);
    Error err = {0};
    if (!entry.failed && went_well(os_folder_replace(folder, name.chars, &entry, &err), &err))
        trim(folder);
    text_free(&entry);
    os_folder_close(folder);
}
