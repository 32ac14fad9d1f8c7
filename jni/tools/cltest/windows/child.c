/* Windows cannot fork. A child is cltest again, with the same command line: it is handed the results of the
 * earlier tasks, at the addresses that they have in the parent, and so arrives at its own task. */
#include "tools/cltest/child.h"

#include "base/os.h"
#include "base/windows/win32.h"

#include <stdio.h>
#include <stdlib.h>

#define PARENT_VARIABLE "MERAPI_CLTEST_PARENT"
/* Far from the heaps and stacks at the bottom of the address space, and from the libraries at its top. */
#define FIRST_ADDRESS UINT64_C(0x200000000000)

enum {
    ADDRESS_STEP = 64 * 1024 * 1024,
    DYING_MS = 1000, /* a process that is stuck inside the kernel never dies */
    LAST_WORDS_BYTES = 240,
    MAX_PATH_CHARS = 4096
};

typedef struct Shared {
    bool ended; /* false while its child runs */
    bool returned;
    bool overdue;
    char how[LAST_WORDS_BYTES + 128];
    _Alignas(max_align_t) char result[];
} Shared;

/* Creates the next task's memory, or finds it if the parent has. It lasts as long as the process. */
static Shared *map_next(const char *parent, size_t bytes)
{
    static unsigned task_count;
    char name[64];
    (void)snprintf(name, sizeof name, "merapi-cltest-%.20s-%u", parent, task_count);
    void *address = (void *)(FIRST_ADDRESS + (uint64_t)task_count++ * ADDRESS_STEP);
    HANDLE memory = CreateFileMappingA(INVALID_HANDLE_VALUE, NULL, PAGE_READWRITE, 0, (DWORD)bytes, name);
    return memory ? MapViewOfFileEx(memory, FILE_MAP_WRITE, 0, 0, bytes, address) : NULL;
}

static _Noreturn void be_the_child(const ChildTask *task, Shared *shared)
{
    (void)SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX);
    task->run(task, shared->result);
    shared->returned = true;
    for (;;)
        (void)TerminateProcess(GetCurrentProcess(), 0); /* a driver's exit handlers may hang too */
}

static HANDLE create_output(void)
{
    WCHAR folder[MAX_PATH + 1];
    WCHAR path[MAX_PATH + 1];
    SECURITY_ATTRIBUTES inherited = {.nLength = sizeof inherited, .bInheritHandle = TRUE};
    if (!GetTempPathW(COUNT_OF(folder), folder) || !GetTempFileNameW(folder, L"clt", 0, path))
        return INVALID_HANDLE_VALUE;
    return CreateFileW(path, GENERIC_READ | GENERIC_WRITE, 0, &inherited, CREATE_ALWAYS,
                       FILE_ATTRIBUTE_TEMPORARY | FILE_FLAG_DELETE_ON_CLOSE, NULL);
}

static const char *read_last_words(HANDLE output, Words *words)
{
    char tail[LAST_WORDS_BYTES];
    DWORD size = GetFileSize(output, NULL);
    OVERLAPPED from = {.Offset = size > sizeof tail ? size - (DWORD)sizeof tail : 0};
    DWORD length = 0;
    return child_last_words(tail, ReadFile(output, tail, sizeof tail, &length, &from) ? length : 0, words);
}

static void await(HANDLE child, uint64_t deadline_ms, HANDLE output, Words *words, Shared *shared)
{
    shared->overdue = WaitForSingleObject(child, (DWORD)deadline_ms) != WAIT_OBJECT_0;
    if (shared->overdue && TerminateProcess(child, 1))
        (void)WaitForSingleObject(child, DYING_MS);
    DWORD status = 0;
    (void)GetExitCodeProcess(child, &status); /* fails only for a handle that is not ours */
    const char *printed = read_last_words(output, words);
    if (shared->overdue)
        (void)snprintf(shared->how, sizeof shared->how, "the process was stopped after %g s%s",
                       (double)deadline_ms / 1000, printed);
    else if (status >= ERROR_SEVERITY_ERROR)
        (void)snprintf(shared->how, sizeof shared->how, "the process died of exception 0x%lX%s", status,
                       printed);
    else
        (void)snprintf(shared->how, sizeof shared->how, "the process exited with status %lu%s", status,
                       printed);
}

/* Closing the job ends the child, even if cltest is killed. It is not worth giving up for. */
static HANDLE bind_to_parent(HANDLE child)
{
    HANDLE job = CreateJobObjectW(NULL, NULL);
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {.BasicLimitInformation.LimitFlags =
                                                       JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE};
    if (job && SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limits, sizeof limits))
        (void)AssignProcessToJobObject(job, child);
    return job;
}

static Status run_child(const char *own_id, uint64_t deadline_ms, Words *words, Shared *shared, Error *err)
{
    WCHAR program[MAX_PATH_CHARS];
    HANDLE output = create_output();
    STARTUPINFOW startup = {
        .cb = sizeof startup, .dwFlags = STARTF_USESTDHANDLES, .hStdOutput = output, .hStdError = output};
    PROCESS_INFORMATION child;
    WCHAR *command = _wcsdup(GetCommandLineW());
    bool started = command && output != INVALID_HANDLE_VALUE &&
                   GetModuleFileNameW(NULL, program, MAX_PATH_CHARS) &&
                   SetEnvironmentVariableA(PARENT_VARIABLE, own_id) &&
                   CreateProcessW(program, command, NULL, NULL, TRUE, 0, NULL, NULL, &startup, &child);
    Status status = started ? STATUS_OK : fail_windows("start", "a process", GetLastError(), err);
    (void)SetEnvironmentVariableA(PARENT_VARIABLE, NULL);
    free(command);
    if (started) {
        HANDLE job = bind_to_parent(child.hProcess);
        await(child.hProcess, deadline_ms, output, words, shared);
        (void)CloseHandle(child.hThread);
        (void)CloseHandle(child.hProcess);
        if (job)
            (void)CloseHandle(job);
    }
    if (output != INVALID_HANDLE_VALUE)
        (void)CloseHandle(output);
    shared->ended = true;
    return status;
}

Status child_run(const ChildTask *task, uint64_t deadline_ms, Words *words, ChildEnd *end, Error *err)
{
    *end = (ChildEnd){0};
    const char *parent = os_variable(PARENT_VARIABLE);
    const char *id = parent ? parent : words_printf(words, "%lu", GetCurrentProcessId());
    Shared *shared = map_next(id, sizeof(Shared) + task->result_bytes);
    if (!shared)
        return fail_windows("share memory with", "a process", GetLastError(), err);
    if (!parent)
        TRY(run_child(id, deadline_ms, words, shared, err));
    else if (!shared->ended)
        be_the_child(task, shared);
    *end = (ChildEnd){
        .result = shared->returned ? shared->result : NULL, .overdue = shared->overdue, .how = shared->how};
    return STATUS_OK;
}
