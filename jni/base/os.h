/* The one layer over the operating system: threads, locks, clocks, libraries, files and signals. Folders
 * named after a system implement it; posix is for both linux and macos. Strings are UTF-8 on Windows. */
#ifndef MERAPI_BASE_OS_H
#define MERAPI_BASE_OS_H

#include "base/error.h"
#include "base/text.h"

#ifdef _WIN32
#include "base/windows/os_types.h"
#else
#include "base/posix/os_types.h"
#endif

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Not recursive. Starts as OS_MUTEX_INIT, static or not, and needs no release. */
typedef struct OsMutex OsMutex;

void os_lock(OsMutex *mutex);
void os_unlock(OsMutex *mutex);

/* Starts as OS_CONDITION_INIT and needs no release. A wait may end early, so wait in a loop. */
typedef struct OsCondition OsCondition;

void os_wait(OsCondition *condition, OsMutex *mutex);
void os_wait_at_most(OsCondition *condition, OsMutex *mutex, uint64_t nanoseconds);
void os_wake_all(OsCondition *condition);

typedef void (*OsTask)(void *argument);

/* Runs task on a new thread with a stack of that size, and waits for it. */
MUST_CHECK Status os_run_on_new_stack(size_t stack_bytes, OsTask task, void *argument, Error *err);

/* Starts a thread that nobody waits for. */
MUST_CHECK Status os_start_thread(OsTask task, void *argument, Error *err);

void os_yield(void);

/* The bytes left on the calling thread's stack, or SIZE_MAX if unknown. */
size_t os_stack_remaining(void);

/* The stack of a thread whose creator, such as a driver, asked for no particular size. */
size_t os_default_stack_size(void);

/* How many processors this process may use; at least 1. */
unsigned os_processor_count(void);

size_t os_page_size(void);

/* A monotonic clock. */
uint64_t os_nanoseconds(void);

/* NULL if the variable is unset or empty. */
const char *os_variable(const char *name);

/* Sets an environment variable unless the user has. */
MUST_CHECK Status os_default_variable(const char *name, const char *value, Error *err);

typedef struct OsLibrary OsLibrary;
typedef void (*OsFunction)(void);

/* Libraries are never closed: drivers leave threads and exit handlers behind.
 * STATUS_NOT_FOUND: there is no such file. STATUS_HOST: there is, but it does not load. */
MUST_CHECK Status os_library_open(const char *name, OsLibrary **library, Error *err);

/* NULL if the library has no such function. */
OsFunction os_library_function(OsLibrary *library, const char *name);

/* Finds a function in each loaded library whose file name starts with prefix. Returns how many it found.
 * It serves to keep libraries from taking signals, so on Windows, which has none, it finds nothing. */
size_t os_loaded_functions(const char *prefix, const char *name, OsFunction *found, size_t capacity);

/* Appends the file's bytes to contents. STATUS_NOT_FOUND if there is no such file. */
MUST_CHECK Status os_read_file(const char *path, Text *contents, Error *err);

/* Appends the paths of the folder's entries that end in suffix, sorted, each followed by a newline. */
MUST_CHECK Status os_list_folder(const char *folder, const char *suffix, Text *paths, Error *err);

/* The process's signal handlers at one moment. The thread that saves them restores them. */
typedef struct OsSignals OsSignals;

/* NULL when memory runs out. The caller frees it with os_signals_free. */
OsSignals *os_signals_save(void);

/* Puts back each handler that another library has replaced since. One that now belongs to the owner of the
 * saved memory-fault handler, such as the JVM, stays. Returns whether that handler had been replaced. */
bool os_signals_restore(const OsSignals *saved);

void os_signals_free(OsSignals *saved);

#endif
