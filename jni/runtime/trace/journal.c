#include "runtime/trace/journal.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_BYTES = 32 << 20,
    FIRST_CAPACITY = 4096
};

unsigned journal_topics;

static OsMutex lock = OS_MUTEX_INIT;
static Text pages;
static size_t lost_count;
static _Thread_local Author own;

void journal_set_author(int64_t thread, const char *subject)
{
    static _Atomic(int64_t) last_number;
    static _Thread_local int64_t number;
    if (thread == 0 && number == 0)
        number = atomic_fetch_sub(&last_number, 1) - 1;
    own.thread = thread != 0 ? thread : number;
    own.client = own.thread;
    (void)snprintf(own.subject, sizeof own.subject, "%s", subject); /* a long name may be cut */
}

const Author *journal_author(void)
{
    if (own.thread == 0)
        journal_set_author(0, "");
    return &own;
}

void journal_act_as(const Author *other)
{
    own = *other;
}

void journal_assist(const Author *other)
{
    journal_set_author(0, other->subject);
    own.client = other->client;
}

/* All or nothing, so that lack of memory costs only this entry. */
static bool append(const Author *author, Happening happening, const char *text, size_t most_bytes)
{
    size_t subject_bytes = strlen(author->subject) + 1;
    size_t text_bytes = strlen(text) + 1;
    size_t end = pages.length + sizeof happening + subject_bytes + text_bytes;
    if (end > most_bytes)
        return false;
    if (end > pages.capacity) {
        char *grown = realloc(pages.chars, FIRST_CAPACITY + 2 * end);
        if (!grown)
            return false;
        pages.chars = grown;
        pages.capacity = FIRST_CAPACITY + 2 * end;
    }
    happening.thread = author->thread;
    happening.client = author->client;
    memcpy(pages.chars + pages.length, &happening, sizeof happening);
    memcpy(pages.chars + end - text_bytes - subject_bytes, author->subject, subject_bytes);
    memcpy(pages.chars + end - text_bytes, text, text_bytes);
    pages.length = end;
    return true;
}

void journal_write(const Author *author, Happening happening, const char *text)
{
    os_lock(&lock);
    lost_count += !append(author, happening, text, MOST_BYTES);
    os_unlock(&lock);
}

void journal_write_span(HappeningKind kind, uint64_t start_ns, const char *text)
{
    if (journal_wants(TOPIC_TIMES))
        journal_write(journal_author(),
                      (Happening){.kind = kind, .start_ns = start_ns, .end_ns = os_nanoseconds()}, text);
}

Text journal_take(void)
{
    os_lock(&lock);
    if (lost_count > 0) {
        char warning[SUBJECT_BYTES];
        (void)snprintf(warning, sizeof warning, "The trace lacks %zu entries for which there was no room",
                       lost_count);
        if (append(journal_author(), (Happening){.kind = HAPPENING_WARNING}, warning, SIZE_MAX))
            lost_count = 0;
    }
    Text taken = pages;
    pages = (Text){0};
    os_unlock(&lock);
    return taken;
}
