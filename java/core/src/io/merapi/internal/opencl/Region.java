package io.merapi.internal.opencl;

import java.nio.Buffer;
import java.util.List;

/**
 * Native memory that is one buffer on the device. Kernels see an array in its place, which is empty in Java.
 *
 * @param buffers the direct buffers of a launch that lie in it, which keep it alive
 */
record Region(Addresses memory, List<Buffer> buffers) {
}
