/* Refusals: why a kernel stays off the device, where, and what to write instead. */
#ifndef MERAPI_COMPILER_DIAGNOSTIC_H
#define MERAPI_COMPILER_DIAGNOSTIC_H

#include "compiler/compiler.h"

typedef enum Refusal {
    REFUSE_NO_CLASS,
    REFUSE_MALFORMED,
    REFUSE_LINKAGE,
    REFUSE_RECURSION,
    REFUSE_CATCH,
    REFUSE_SYNCHRONIZED,
    REFUSE_STRING,
    REFUSE_SYSTEM,
    REFUSE_NATIVE,
    REFUSE_ESCAPE,
    REFUSE_ARRAY_LENGTH,
    REFUSE_SHARED_REFERENCE,
    REFUSE_LINKED_OBJECTS,
    REFUSE_LOCAL_MEMORY,
    REFUSE_REFLECTION,
    REFUSE_IDENTITY,
    REFUSE_BUFFER,
    REFUSE_CODE_SIZE,
    REFUSE_CALL_DEPTH,
    REFUSE_PRIVATE_MEMORY
} Refusal;

/* Reports an obstacle at c->trace, once for each kind and line of the user's code. Translation goes on, to
 * find the others. */
void refuse(Compiler *c, Refusal refusal, const char *format, ...) PRINTF_LIKE(3);

/* Reports an obstacle that there is no way around, and abandons. */
noreturn void refuse_now(Compiler *c, Refusal refusal, const char *format, ...) PRINTF_LIKE(3);

/* Abandons if any obstacle was reported. */
void abandon_if_refused(Compiler *c);

/* Abandons, with the host's words, unless a callback that was given &c->host_error succeeded. */
void require_host(Compiler *c, Status status, Refusal refusal, const char *subject);

#endif
