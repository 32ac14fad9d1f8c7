package io.merapi;

import io.merapi.internal.OpenClDevice;
import io.merapi.internal.opencl.PinnedBlock;
import java.nio.ByteBuffer;

/**
 * Memory outside the Java heap whose large transfers to and from a device need no staging copy, even the first.
 * {@link Device#allocatePinned} makes it.
 *
 * <pre>{@code
 * try (PinnedMemory memory = Device.best().allocatePinned(n * Float.BYTES)) {
 *     FloatBuffer values = memory.buffer().asFloatBuffer();
 *     Parallel.forEach(n, i -> values.put(i, i * 0.5f));
 * }
 * }</pre>
 *
 * <p>On other devices it is an ordinary direct buffer. Thread-safe.
 */
public final class PinnedMemory implements AutoCloseable {
    private final PinnedBlock.Allocation allocation;

    PinnedMemory(Device device, int bytes) {
        if (bytes < 0 || bytes > PinnedBlock.MAX_BYTES) {
            throw new IllegalArgumentException(
                    "pinned memory has from 0 to " + PinnedBlock.MAX_BYTES + " bytes, not " + bytes);
        }
        allocation = PinnedBlock.allocate(bytes, OpenClDevice.usable(device).orElse(null));
    }

    /**
     * Returns a new buffer over all of the memory, in the native byte order.
     *
     * @throws IllegalStateException if this is closed
     */
    public ByteBuffer buffer() {
        if (allocation.block().isClosed()) {
            throw new IllegalStateException("this pinned memory is closed");
        }
        return allocation.buffer().duplicate().order(allocation.buffer().order());
    }

    /**
     * Frees the memory. From then on its buffers and their views throw {@link IllegalStateException}, in kernels too.
     * On a JDK without a foreign memory API, only launches on OpenCL devices throw. A launch that is using the memory
     * on such a device ends first. Closing again does nothing, and memory that is never closed is freed by a later
     * allocation once its last buffer is unreachable.
     *
     * @throws IllegalStateException if a {@link Resident} keeps a part of it on an OpenCL device
     */
    @Override
    public void close() {
        allocation.block().close();
    }
}
