/* Runs a task in a process of its own, so that whatever a driver does to it is a finding. The calling process
 * must have one thread and no driver. */
#ifndef MERAPI_TOOLS_CLTEST_CHILD_H
#define MERAPI_TOOLS_CLTEST_CHILD_H

#include "runtime/words.h"

#include <stdint.h>

/* The first member of the caller's own state. */
typedef struct ChildTask ChildTask;
struct ChildTask {
    /* Fills result, which starts zeroed. Pointers in it may point only into it. */
    void (*run)(const ChildTask *task, void *result);
    size_t result_bytes;
};

typedef struct ChildEnd {
    const void *result; /* NULL unless the task returned; it lasts as long as the process */
    bool overdue;
    const char *how; /* without a result: how the process ended, and its last words */
} ChildEnd;

/* Fails only if no process can be started. */
MUST_CHECK Status child_run(const ChildTask *task, uint64_t deadline_ms, Words *words, ChildEnd *end,
                            Error *err);

/* For each system's child_run: the clause that quotes the end of a child's output, which it makes printable.
 */
const char *child_last_words(char *tail, size_t length, Words *words);

#endif
