/* The child is a fork. */
#define _GNU_SOURCE
#include "tools/cltest/child.h"

#include "base/os.h"
#include "tools/cltest/posix/variant.h"

#include <errno.h>
#include <signal.h>
#include <stddef.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    POLL_MICROSECONDS = 2000,
    DYING_MS = 1000, /* a process that is stuck inside the kernel never dies */
    LAST_WORDS_BYTES = 240
};

typedef struct Shared {
    bool returned;
    _Alignas(max_align_t) char result[];
} Shared;

static _Noreturn void be_the_child(const ChildTask *task, Shared *shared, int output)
{
    /* None of these is worth giving up for. */
    variant_end_with_parent();
    (void)setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    (void)dup2(output, STDOUT_FILENO);
    (void)dup2(output, STDERR_FILENO);
    task->run(task, shared->result);
    shared->returned = true;
    _exit(0); /* a driver's exit handlers may hang too */
}

static bool ends_within(pid_t child, uint64_t milliseconds, int *status)
{
    uint64_t deadline = os_nanoseconds() + milliseconds * 1000 * 1000;
    while (waitpid(child, status, WNOHANG) != child) {
        if (os_nanoseconds() >= deadline)
            return false;
        (void)usleep(POLL_MICROSECONDS);
    }
    return true;
}

static const char *last_words(int output, Words *words)
{
    char tail[LAST_WORDS_BYTES];
    off_t size = lseek(output, 0, SEEK_END);
    ssize_t length =
        pread(output, tail, LAST_WORDS_BYTES, size > LAST_WORDS_BYTES ? size - LAST_WORDS_BYTES : 0);
    return child_last_words(tail, length > 0 ? (size_t)length : 0, words);
}

static void await(pid_t child, uint64_t deadline_ms, int output, Words *words, ChildEnd *end)
{
    int status = 0;
    end->overdue = !ends_within(child, deadline_ms, &status);
    if (end->overdue && kill(child, SIGKILL) == 0)
        (void)ends_within(child, DYING_MS, &status);
    const char *printed = last_words(output, words);
    if (end->overdue)
        end->how =
            words_printf(words, "the process was stopped after %g s%s", (double)deadline_ms / 1000, printed);
    else if (WIFSIGNALED(status))
        end->how = words_printf(words, "the process died of signal %d (%s)%s", WTERMSIG(status),
                                strsignal(WTERMSIG(status)), printed);
    else
        end->how = words_printf(words, "the process exited with status %d%s", WEXITSTATUS(status), printed);
}

Status child_run(const ChildTask *task, uint64_t deadline_ms, Words *words, ChildEnd *end, Error *err)
{
    *end = (ChildEnd){0};
    (void)signal(SIGCHLD, SIG_DFL); /* inherited as ignored, it would discard the child's status */
    size_t bytes = sizeof(Shared) + task->result_bytes;
    Shared *shared = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (shared == MAP_FAILED)
        return fail(err, STATUS_NO_MEMORY, "out of memory starting a process");
    int output = variant_nameless_file();
    pid_t child = output < 0 ? -1 : fork();
    int code = errno;
    if (child == 0)
        be_the_child(task, shared, output);
    if (child > 0)
        await(child, deadline_ms, output, words, end);
    if (output >= 0)
        (void)close(output);
    if (shared->returned) {
        (void)mprotect(shared, bytes, PROT_READ); /* later children inherit it */
        end->result = shared->result;
    } else {
        (void)munmap(shared, bytes);
    }
    return child > 0 ? STATUS_OK : fail(err, STATUS_HOST, "cannot start a process: %s", strerror(code));
}
