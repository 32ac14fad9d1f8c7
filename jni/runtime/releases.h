/* Cleaning up, where a failure leaves nothing to be done. In a quarantine it happens later, in the same
 * order. Whatever is released may be NULL. */
#ifndef MERAPI_RUNTIME_RELEASES_H
#define MERAPI_RUNTIME_RELEASES_H

#include "runtime/driver_call.h"

/* Waits for a queue's commands. memory_is_lent: they may touch memory that is the host's. */
void drain_queue(const Device *device, cl_command_queue queue, bool memory_is_lent);

/* Unmaps it, and waits. The host's memory is mapped only for reading, so a late unmapping does no harm. */
void release_mapping(const Device *device, cl_command_queue queue, cl_mem mem, uint8_t *mapped);

/* Frees ordinary memory that the device's commands have used. */
void release_host_memory(const Device *device, uint8_t *memory);

/* Sets it to NULL. */
void release_event(const Device *device, cl_event *event);

void release_buffer(const Device *device, cl_mem mem);
void release_kernel(const Device *device, cl_kernel kernel);
void release_program(const Device *device, cl_program program);
void release_queue(const Device *device, cl_command_queue queue);
void release_context(const Device *device, cl_context context);

/* The same at once, for what a call holds. */
void release_mapping_of(DriverCall *call);
void release_event_of(DriverCall *call);
void release_buffer_of(DriverCall *call);
void release_kernel_of(DriverCall *call);
void release_queue_of(DriverCall *call);
void release_context_of(DriverCall *call);

#endif
