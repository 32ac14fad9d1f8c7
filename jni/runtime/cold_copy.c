#include "runtime/cold_copy.h"

#include <string.h>

#ifdef __SSE2__
#include <emmintrin.h>

enum {
    LINE_BYTES = 64,
    /* The processor's own prefetcher starts afresh in each page. */
    PREFETCH_BYTES = 2048
};

static void copy_line(uint8_t *to, const uint8_t *from)
{
    for (size_t at = 0; at < LINE_BYTES; at += sizeof(__m128i))
        _mm_stream_si128((__m128i *)(to + at), _mm_loadu_si128((const __m128i *)(from + at)));
}

void cold_copy(uint8_t *to, const uint8_t *from, size_t bytes)
{
    size_t head = -(uintptr_t)to % LINE_BYTES;
    size_t at = head < bytes ? head : bytes;
    memcpy(to, from, at);
    for (; bytes - at >= LINE_BYTES; at += LINE_BYTES) {
        if (bytes - at > PREFETCH_BYTES)
            _mm_prefetch((const char *)from + at + PREFETCH_BYTES, _MM_HINT_T1);
        copy_line(to + at, from + at);
    }
    _mm_sfence(); /* no atomic operation orders these stores */
    memcpy(to + at, from + at, bytes - at);
}

#else

void cold_copy(uint8_t *to, const uint8_t *from, size_t bytes)
{
    memcpy(to, from, bytes);
}

#endif
