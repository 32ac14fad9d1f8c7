/* memcpy for a part of something that no cache holds. Its stores do not first read the lines that they fill.
 */
#ifndef MERAPI_RUNTIME_COLD_COPY_H
#define MERAPI_RUNTIME_COLD_COPY_H

#include <stddef.h>
#include <stdint.h>

void cold_copy(uint8_t *to, const uint8_t *from, size_t bytes);

#endif
