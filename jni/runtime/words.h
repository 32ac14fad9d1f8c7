/* Strings for discovery and diagnosis, which live in one arena. Running out of memory is sticky, so that a
 * writer checks once, at the end; until then each function returns an empty string, never NULL. */
#ifndef MERAPI_RUNTIME_WORDS_H
#define MERAPI_RUNTIME_WORDS_H

#include "base/arena.h"
#include "base/text.h"

/* Starts zeroed. Whoever declares one frees its arena. */
typedef struct Words {
    Arena arena;
    bool failed;
} Words;

const char *words_printf(Words *words, const char *format, ...) PRINTF_LIKE(2);

/* Empties text. */
const char *words_take(Words *words, Text *text);

/* The next item of a list, skipping empty ones, or NULL at its end. Advances *list, which may be NULL. */
const char *words_next(Words *words, const char **list, const char *separators);

/* What follows the last slash. */
const char *base_name(const char *path);

#endif
