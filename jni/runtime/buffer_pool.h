/* Device buffers, kept between launches because a fresh one costs more than a small launch. Thread-safe. */
#ifndef MERAPI_RUNTIME_BUFFER_POOL_H
#define MERAPI_RUNTIME_BUFFER_POOL_H

#include "runtime/cl_api.h"
#include "runtime/discovery.h"

enum {
    MAX_IDLE_BUFFERS = 128
};

typedef struct Buffer {
    cl_mem mem;
    size_t capacity;
    uint64_t serial; /* that no other buffer in the process ever gets */
} Buffer;

/* One that does not belong to the pool. The caller releases its mem. */
MUST_CHECK Status buffer_create(const Device *device, cl_mem_flags flags, size_t bytes, uint8_t *host,
                                Buffer *buffer, Error *err);

typedef struct BufferPool {
    OsMutex mutex;
    Buffer idle[MAX_IDLE_BUFFERS]; /* the oldest first */
    size_t idle_count;
    uint64_t idle_bytes;
    uint64_t lent_bytes;
} BufferPool;

/* bytes is above 0 and within the device's largest buffer. The contents are undefined. */
MUST_CHECK Status buffer_take(const Device *device, size_t bytes, Buffer *buffer, Error *err);

/* No command may still use it. */
void buffer_return(const Device *device, Buffer buffer);

uint64_t buffer_pool_lent_bytes(const Device *device);

/* Releases the idle buffers. */
void buffer_pool_empty(const Device *device);

#endif
