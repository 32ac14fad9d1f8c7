#include "runtime/pinned_memory.h"

#include "runtime/context.h"
#include "runtime/device.h"

#include <stdlib.h>

/* As in page_lock.c, the buffer stays mapped, which leaves the memory to the host. */
struct PinnedMemory {
    const Device *device;
    cl_mem mem;
    uint8_t *mapped;
};

Status pinned_memory_lock(const Device *device, uint8_t *start, size_t bytes, PinnedMemory **pinned,
                          Error *err)
{
    TRY(device_require_context(device, err));
    PinnedMemory *made = calloc(1, sizeof *made);
    if (!made)
        return fail(err, STATUS_NO_MEMORY, "out of memory locking pages");
    made->device = device;
    if (!device_may_borrow_memory(device)) { /* it stages everything */
        *pinned = made;
        return STATUS_OK;
    }
    device_begin_turn(device);
    Status status = device_require_pulse(device, err);
    if (status == STATUS_OK)
        status = device_create_buffer(device, CL_MEM_READ_ONLY | CL_MEM_USE_HOST_PTR, bytes, start,
                                      &made->mem, err);
    if (status == STATUS_OK)
        status =
            device_map(device, CALL_LENT, (BufferPart){device->state->service_queue, made->mem, 0, bytes},
                       CL_MAP_READ, &made->mapped, err);
    device_end_turn(device);
    if (status == STATUS_OK)
        *pinned = made;
    else
        pinned_memory_unlock(made);
    return status;
}

void pinned_memory_unlock(PinnedMemory *pinned)
{
    const Device *device = pinned->device;
    device_begin_turn(device);
    release_mapping(device, device->state->service_queue, pinned->mem, pinned->mapped);
    release_buffer(device, pinned->mem);
    device_end_turn(device);
    free(pinned);
}
