/* The OpenCL calls that reach a device and so may block, each under its deadline. Those that the driver
 * answers by itself, such as queries and clSetKernelArg, are made with CL_CALL. */
#ifndef MERAPI_RUNTIME_COMMANDS_H
#define MERAPI_RUNTIME_COMMANDS_H

#include "runtime/driver_call.h"

MUST_CHECK Status device_create_context(const Device *device, cl_context *context, Error *err);
MUST_CHECK Status device_create_queue(const Device *device, cl_command_queue *queue, Error *err);
MUST_CHECK Status device_create_buffer(const Device *device, cl_mem_flags flags, size_t bytes, uint8_t *host,
                                       cl_mem *mem, Error *err);
MUST_CHECK Status device_create_kernel(const Device *device, cl_program program, const char *name,
                                       cl_kernel *kernel, Error *err);

/* code is CL_SUCCESS unless the driver has answered with another. */
MUST_CHECK Status device_build(const Device *device, cl_program program, const char *options, cl_int *code,
                               Error *err);

/* Has a server do something small. If it does not, the device is in quarantine afterwards. */
void device_ping(const Device *device);

/* Makes the buffer for the next functions, unless there is one. Later a kernel or a build might hold that up.
 */
MUST_CHECK Status device_prepare_pulse(const Device *device, Error *err);

/* Like a ping, for a server that is building. */
void device_take_pulse(const Device *device);

/* Waits for a sign of life from a local device that takes pulses. */
MUST_CHECK Status device_require_pulse(const Device *device, Error *err);

/* Asks for one. It has come if the event is left NULL. */
MUST_CHECK Status device_send_pulse(const Device *device, cl_event *event, Error *err);

/* Bytes of a buffer, and the queue through which they move. */
typedef struct BufferPart {
    cl_command_queue queue;
    cl_mem mem;
    size_t offset;
    size_t bytes;
} BufferPart;

/* These four queue a command. host stays valid until it has ended. event may be NULL. */
MUST_CHECK Status device_write(const Device *device, BufferPart part, uint8_t *host, cl_event *event,
                               Error *err);
MUST_CHECK Status device_read(const Device *device, BufferPart part, uint8_t *host, cl_event *event,
                              Error *err);
MUST_CHECK Status device_copy(const Device *device, cl_mem source, size_t source_offset, BufferPart part,
                              Error *err);

/* Sets may_run if the kernel has been queued, or may be yet. */
MUST_CHECK Status device_run(const Device *device, cl_command_queue queue, cl_kernel kernel, const Grid *grid,
                             cl_event *event, bool *may_run, Error *err);

/* Has the queue start on its newest command. If the driver gave no event for that, waits for it. */
MUST_CHECK Status device_submit(const Device *device, cl_command_queue queue, cl_event newest, Error *err);

/* For a kernel that has ended: fails if a server has only said so. event may be NULL. */
MUST_CHECK Status device_confirm_run(const Device *device, cl_event event, Error *err);

/* Fails if the command did. */
MUST_CHECK Status device_poll(const Device *device, cl_event event, bool *ended, Error *err);

/* These four wait. */
MUST_CHECK Status device_await(const Device *device, CallKind kind, cl_event event, Error *err);
MUST_CHECK Status device_finish(const Device *device, CallKind kind, cl_command_queue queue, Error *err);
MUST_CHECK Status device_read_now(const Device *device, CallKind kind, BufferPart part, uint8_t *host,
                                  Error *err);
MUST_CHECK Status device_map(const Device *device, CallKind kind, BufferPart part, cl_map_flags flags,
                             uint8_t **mapped, Error *err);

/* Queues it. After a failure it has been tried again, as cleaning up. */
MUST_CHECK Status device_unmap(const Device *device, BufferPart part, uint8_t *mapped, Error *err);

#endif
