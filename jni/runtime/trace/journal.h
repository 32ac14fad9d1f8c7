/* What has happened, kept until the host comes for it. Any thread may write, with arrays pinned too. */
#ifndef MERAPI_RUNTIME_TRACE_JOURNAL_H
#define MERAPI_RUNTIME_TRACE_JOURNAL_H

#include "base/os.h"

enum {
    SUBJECT_BYTES = 256
};

/* This and the next two are mirrored in Journal.java and Happening.java. */
typedef enum Topic {
    TOPIC_CALLS = 1,
    TOPIC_TIMES = 2,
    TOPIC_ARRAYS = 4
} Topic;

typedef enum HappeningKind {
    HAPPENING_WARNING,
    HAPPENING_CALL,
    HAPPENING_TRANSLATION,
    HAPPENING_BUILD,     /* text: the device */
    HAPPENING_HOST_COPY, /* values: bytes */
    HAPPENING_QUEUE,     /* one was created; text: the device */
    HAPPENING_KERNEL,    /* values: slice, slices, pass */
    HAPPENING_TRANSFER,  /* values: bytes */
    HAPPENING_ARRAY,     /* of a launch; values: bytes copied up, bytes copied down, identity */
    HAPPENING_OBJECTS    /* the same for the device heap */
} HappeningKind;

/* In the journal, it is followed by the subject and the text, each with a final NUL. */
typedef struct Happening {
    int64_t kind;
    int64_t thread; /* the host's number for it; negative if it gave none */
    int64_t client; /* the thread whose launch it is part of */
    int64_t queue;  /* from 1; 0 on the host */
    uint64_t start_ns;
    uint64_t end_ns;
    uint64_t values[3];
} Happening;

/* For whom a thread works. */
typedef struct Author {
    int64_t thread;
    int64_t client;
    char subject[SUBJECT_BYTES]; /* the kernel's name; may be empty */
} Author;

/* Set once, before discovery. */
extern unsigned journal_topics;

static inline bool journal_wants(Topic topic)
{
    return (journal_topics & topic) != 0;
}

/* For the calling thread. With thread 0, it gets a number of the journal's. */
void journal_set_author(int64_t thread, const char *subject);
const Author *journal_author(void);

/* The calling thread does a part of another's launch, in that thread's place or beside it. */
void journal_act_as(const Author *other);
void journal_assist(const Author *other);

/* Fills in the threads. What does not fit is counted, and becomes a warning. */
void journal_write(const Author *author, Happening happening, const char *text);

/* Writes what the calling thread has done from start_ns until now, if times are wanted. */
void journal_write_span(HappeningKind kind, uint64_t start_ns, const char *text);

/* Empties the journal. The caller frees the result. */
Text journal_take(void);

#endif
