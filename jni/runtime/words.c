#include "runtime/words.h"

#include "base/os.h"

#include <string.h>

static const char *kept(Words *words, const char *copy)
{
    words->failed |= !copy;
    return copy ? copy : "";
}

const char *words_take(Words *words, Text *text)
{
    const char *copy = text->failed ? NULL : arena_strdup(&words->arena, text_string(text));
    text_free(text);
    return kept(words, copy);
}

const char *words_printf(Words *words, const char *format, ...)
{
    Text text = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&text, format, arguments);
    va_end(arguments);
    return words_take(words, &text);
}

const char *words_next(Words *words, const char **list, const char *separators)
{
    if (!*list)
        return NULL;
    const char *item = *list + strspn(*list, separators);
    size_t length = strcspn(item, separators);
    *list = item + length;
    return length > 0 ? kept(words, arena_strndup(&words->arena, item, length)) : NULL;
}

const char *base_name(const char *path)
{
    const char *name = path + strlen(path);
    while (name > path && !strchr(OS_FOLDER_SEPARATORS, name[-1]))
        name--;
    return name;
}
