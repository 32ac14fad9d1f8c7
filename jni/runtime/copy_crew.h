/* memcpy by several threads, since one cannot keep a fast bus busy. */
#ifndef MERAPI_RUNTIME_COPY_CREW_H
#define MERAPI_RUNTIME_COPY_CREW_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct CopyPiece {
    uint8_t *to;
    const uint8_t *from;
    size_t bytes;
    bool is_cold; /* see cold_copy.h */
} CopyPiece;

/* Both return when all is copied. The caller copies alone if there is little to do, or the crew is busy. */
void copy_crew_copy(CopyPiece piece);
void copy_crew_copy_all(const CopyPiece *pieces, size_t count);

#endif
