/* Everything small in a launch, which travels on the kernel's queue with no wait of its own. */
#ifndef MERAPI_RUNTIME_TRAY_H
#define MERAPI_RUNTIME_TRAY_H

#include "runtime/flight.h"

size_t tray_room_for(const Transfer *transfer);

/* Gives each small transfer its room, and a packed one its place. */
void tray_arrange(Flight *flight);

/* Queues the small inputs, and clears the fault record if the kernel can fail. */
MUST_CHECK Status tray_upload(const Flight *flight, Error *err);

/* Waits for the lane's first queue, and brings down the fault record if the kernel can fail. With results,
 * the small results come as far as the tray. */
MUST_CHECK Status tray_await(const Flight *flight, bool with_results, Error *err);

/* Copies a small transfer's results from the tray to the host; does nothing for another. */
MUST_CHECK Status tray_unpack(const Flight *flight, Transfer *transfer, Error *err);

#endif
