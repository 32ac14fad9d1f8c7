/* A real OpenCL driver, libfaulty_driver.so, that forwards to PoCL and misbehaves as it is told.
 *
 * LOADING. Name it in an .icd file to reach it through a loader, or give its path to discovery_run,
 * cltest --library or -Dmerapi.opencl.library. Each copy of the file is a driver of its own.
 *
 * TELLING IT. Orders are separated by semicolons or newlines. They come, at any time and from any thread,
 * from: C        faulty_tell and faulty_count in support/faulty.h, which call the functions below JUnit
 * io.merapi.drivers.FaultyDriver a file   LIBRARY.orders beside the library, read once as it loads; this is
 * the way into a child
 *
 * WHAT IT OFFERS. Discovery reads these, so give them before it.
 *   platforms WORD...   one platform for each of cpu, gpu and empty (no devices); or none. Default: gpu.
 *                       Platform N is "Faulty N". Its device is "Faulty CPU N", or "Faulty GPU N", which
 *                       claims memory of its own
 *   vendor ID           the devices' PCI vendor, such as 0x10de
 *   names KIND          spoils names, vendors and the driver's version. KIND is empty, huge (8 MiB),
 *                       endless (claims SIZE_MAX bytes), unterminated or binary (not UTF-8)
 *   strings KIND        spoils versions, profiles and the device's extensions too
 *   memory BYTES        all buffers on the device together; one may take a quarter. Enforced
 *   group ITEMS         the largest group. Enforced
 *   no-doubles          enforced by the compiler
 *   remote              its version says that it is PoCL's remote device
 *
 * FAULTS. CALL is "FUNCTION N", the Nth call after the order, or "FUNCTION N+", that one and all later ones.
 * FUNCTION is a name such as clFinish, or any, or (in the file only) dlopen. A final "on P" counts only the
 * calls about platform P or its device, which are clGetPlatformInfo, clGetDeviceIDs and clGetDeviceInfo.
 *   fail CALL CODE        returns CODE and does nothing. A release still releases, so a leak is the caller's
 *   fail-late CALL CODE   does the work and returns CODE all the same. A call that makes an object just fails
 *   lose CALL CODE        the device is gone: from here every call on a context or what is in it returns CODE
 *   hang CALL             the call blocks
 *   stall CALL            the device stops: commands are accepted from here but never run, so waits block
 *   linger CALL           that command does not end, like a long kernel, but other queues go on
 *   vanish CALL           as a remote device whose server has died: all succeeds, but reads bring nothing,
 *                         and CL_DEVICE_AVAILABLE is false
 *   crash CALL            the process dies of SIGSEGV
 *   exit CALL             the process exits with status 3
 *   resume                drops all faults: hung calls go on, stalled commands run, a lost device is back
 *   reset                 resumes, restores what it offers, and zeroes the counts of calls and misuses
 *
 * COUNTS, by name.
 *   a function, or any    calls since the last reset
 *   live                  objects not yet released; contexts, queues, buffers, programs, kernels and events
 *                         count one kind each, and bytes the device memory in use
 *   misuses               handles that were passed after their release, or in place of another kind
 *   faults                calls that a fault has met since the last resume
 *   hanging               calls that are blocked in a hang now
 *
 * A SWEEP, in one process: for n = 1, 2, ... tell "fail any n -5", launch, read faults and the first fault,
 * tell "resume", check the outcome; stop when faults was 0. */
#ifndef MERAPI_TESTS_FAULTY_DRIVER_H
#define MERAPI_TESTS_FAULTY_DRIVER_H

#include <stdbool.h>
#include <stdint.h>

/* False at the first order that it does not understand. */
bool faulty_driver_tell(const char *orders);

/* -1 for an unknown name. */
int64_t faulty_driver_count(const char *name);

/* The function that a fault met first since the last resume, or NULL. */
const char *faulty_driver_first_fault(void);

#endif
