/* The geometry of a launch's slices: what each covers, touches and finds where. */
#ifndef MERAPI_RUNTIME_SLICE_H
#define MERAPI_RUNTIME_SLICE_H

#include "runtime/flight.h"

enum {
    MAX_SLICES = 16 * 1024
};

uint32_t slice_tiles_in(const Range *range, uint32_t dimension);

Box slice_box(const Flight *flight, uint32_t slice);

/* All that the launch touches, for a transfer that does not go by slice. */
Touch slice_touch(const Flight *flight, uint32_t slice, const Transfer *transfer);

Place slice_place(const Flight *flight, uint32_t slice, const Transfer *transfer);

/* Cuts the range, and finds the slices' footprints if there is a Reach. count is at most the number of tiles,
 * or its square root if the slices taper. */
MUST_CHECK Status slice_cut(Flight *flight, uint32_t dimension, uint32_t count, bool tapers, Error *err);

/* Whether, in this array, no slice's writes meet another's reads or writes. */
bool slices_are_independent(const Flight *flight, const Transfer *transfer);

#endif
