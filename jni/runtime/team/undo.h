/* A copy of the elements that some items both read and write. With those put back, the items can run again
 * after a failure, however much of their results had arrived: what they only write, they write again. */
#ifndef MERAPI_RUNTIME_TEAM_UNDO_H
#define MERAPI_RUNTIME_TEAM_UNDO_H

#include "runtime/launch.h"

/* Starts zeroed. Whoever declares one frees memory. */
typedef struct Undo {
    uint8_t *memory;
    size_t capacity;
} Undo;

size_t undo_bytes(const Launch *launch, const Footprint *footprints);

MUST_CHECK Status undo_save(Undo *undo, const Launch *launch, const Footprint *footprints, Error *err);

/* With the same arguments as the last undo_save. False if an array could not be reached. */
MUST_CHECK bool undo_restore(const Undo *undo, const Launch *launch, const Footprint *footprints);

#endif
