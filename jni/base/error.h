/* How library code fails: it returns a Status and leaves the words in an Error. */
#ifndef MERAPI_BASE_ERROR_H
#define MERAPI_BASE_ERROR_H

#if defined(__MINGW32__) && !defined(__clang__) /* where printf would mean Microsoft's dialect */
#define PRINTF_LIKE(format_index) __attribute__((format(gnu_printf, format_index, (format_index) + 1)))
#define MUST_CHECK __attribute__((warn_unused_result))
#elif defined(__GNUC__)
#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))
#define MUST_CHECK __attribute__((warn_unused_result))
#else
#define PRINTF_LIKE(format_index)
#define MUST_CHECK
#endif

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

typedef enum Status {
    STATUS_OK,
    STATUS_NO_MEMORY,
    STATUS_INVALID,     /* the caller's input is malformed */
    STATUS_UNSUPPORTED, /* well-formed, but beyond this compiler or device */
    STATUS_NOT_FOUND,
    STATUS_DEVICE, /* an OpenCL call failed */
    STATUS_HOST,   /* the operating system or a host callback failed */
    STATUS_INTERNAL
} Status;

/* Starts zeroed. Whoever declares one calls error_clear. */
typedef struct Error {
    Status status;
    char *message;
} Error;

/* Replaces what err held (which the arguments may quote) and returns status. */
Status fail(Error *err, Status status, const char *format, ...) PRINTF_LIKE(3);

/* Never NULL, even when there was no memory for the message. */
const char *error_message(const Error *err);

void error_clear(Error *err);

#define TRY(call) \
    do { \
        Status try_status = (call); \
        if (try_status != STATUS_OK) \
            return try_status; \
    } while (0)

#endif
