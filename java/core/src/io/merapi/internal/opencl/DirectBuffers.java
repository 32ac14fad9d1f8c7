package io.merapi.internal.opencl;

import java.nio.Buffer;

/** The native memory behind direct buffers. */
final class DirectBuffers {
    /** Whether the JDK's API for native memory is the incubator's. */
    static final boolean INCUBATING = Runtime.version().feature() <= 18;

    private DirectBuffers() {
    }

    /** Returns where the first elements lie. */
    static Addresses addresses(Buffer buffer, int elements) {
        long start = Native.addressOf(buffer);
        if (start == 0 && elements > 0) {
            throw new IllegalArgumentException("the JVM does not tell the address of a " + buffer.getClass().getName());
        }
        return new Addresses(start, start + (long) elements * PrimitiveArrays.elementBytes(buffer));
    }

    /**
     * Stops a buffer's memory from being freed by closing it, until the result is released. Accepts an array too.
     *
     * @throws IllegalStateException if it is closed already
     */
    static Object hold(Object data) {
        if (!(data instanceof Buffer buffer)) {
            return null;
        }
        PinnedBlock.requireOpen(addresses(buffer, buffer.capacity()));
        try {
            return Native.holdBuffer(buffer, INCUBATING);
        } catch (NoSuchMethodError e) {
            throw new UnsupportedOperationException("this JDK's direct buffers cannot be held open", e);
        }
    }

    static void release(Object hold) {
        if (hold != null) {
            Native.releaseBuffer(hold, INCUBATING);
        }
    }
}
