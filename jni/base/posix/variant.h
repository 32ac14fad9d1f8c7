/* What the POSIX files need that Linux and macOS each do in their own way. */
#ifndef MERAPI_BASE_POSIX_VARIANT_H
#define MERAPI_BASE_POSIX_VARIANT_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/stat.h>
#include <time.h>

/* The lowest address of the calling thread's stack, or 0 if unknown. */
uintptr_t variant_stack_floor(void);

/* Whether dlerror's message says that the library itself is not there, rather than something that it needs.
 */
bool variant_says_absent(const char *message, const char *name);

typedef struct CodeSegment {
    uintptr_t start;
    uintptr_t bytes;
} CodeSegment;

/* Empty if no library holds that address. */
CodeSegment variant_segment_around(uintptr_t address);

struct timespec variant_change_time(const struct stat *facts);

#endif
