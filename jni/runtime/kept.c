#include "runtime/kept.h"

#include "runtime/device.h"

void kept_clear(Kept *kept)
{
    kept->lost = false;
    if (!kept->device)
        return;
    device_begin_turn(kept->device);
    buffer_return(kept->device, kept->buffer);
    device_end_turn(kept->device);
    *kept = (Kept){0};
}
