/* How the runtime reaches arrays that a garbage collector may move. */
#ifndef MERAPI_RUNTIME_ARRAY_HOST_H
#define MERAPI_RUNTIME_ARRAY_HOST_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The host's own reference to an array. */
typedef struct HostArray HostArray;

typedef enum TransferWay {
    WAY_STAGED,   /* copied through memory that the driver owns */
    WAY_IN_PLACE, /* page-locked where it lies */
    WAY_SHARED,   /* the kernel works on the array itself */
    WAY_COUNT
} TransferWay;

enum {
    IDENTITY_UNKNOWN = 0,
    EPOCH_UNKNOWN = 0
};

/* The first member of the implementation's own state. Callbacks run on the launching thread. Pins may nest,
 * and while there is one only pin and unpin are called. The last three may be NULL, and are called only for
 * large arrays. */
typedef struct ArrayHost ArrayHost;
struct ArrayHost {
    bool pins_copy; /* pin hands out a copy of the whole array, so its address means nothing */
    /* For tests and diagnosis: take forced_way wherever it is correct, even where it is slow. */
    bool forces_way;
    TransferWay forced_way;
    uint32_t forced_slices; /* likewise, unless it is 0 */

    /* The elements, which stay there until unpin. NULL if memory runs out. */
    uint8_t *(*pin)(ArrayHost *host, HostArray *array);
    void (*unpin)(ArrayHost *host, HostArray *array, uint8_t *elements, bool changed);
    /* For the profile: the same number for the same array, and rarely for another. May be NULL. */
    uint64_t (*fingerprint)(ArrayHost *host, HostArray *array);
    /* A number that no other array in the process ever gets. */
    uint64_t (*identify)(ArrayHost *host, HostArray *array, size_t bytes);
    /* Differs from every earlier answer once the array may have moved. EPOCH_UNKNOWN if it is gone, or if the
     * collector may move it unnoticed. */
    uint64_t (*epoch)(ArrayHost *host, uint64_t identity);
    /* Whether the collector carries on while an array is pinned. */
    bool (*tolerates_long_pins)(ArrayHost *host);
};

#endif
