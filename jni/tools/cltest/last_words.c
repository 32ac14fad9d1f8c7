#include "tools/cltest/child.h"

const char *child_last_words(char *tail, size_t length, Words *words)
{
    while (length > 0 && (tail[length - 1] == '\n' || tail[length - 1] == '\r'))
        length--;
    for (size_t i = 0; i < length; i++)
        if (tail[i] < ' ' || tail[i] > '~')
            tail[i] = ' ';
    return length > 0 ? words_printf(words, ", after printing \"%.*s\"", (int)length, tail) : "";
}
