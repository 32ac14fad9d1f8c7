package io.merapi.internal.opencl;

import java.nio.Buffer;
import java.nio.ByteOrder;

/**
 * A buffer as {@link BufferSubstitutes} see it in one launch. All but the window's numbers are references, and so part
 * of the kernel's shape: the compiler keeps only the code that this buffer needs.
 */
final class BufferView {
    /** An array of the buffer's own type, or of bytes. Buffers that overlap have the same one. */
    final Object memory;
    /** The same, or null if the buffer is read-only. */
    final Object writable;
    final ByteOrder order;
    /** Null if the buffer is all of the memory, element for element. */
    final Window window;

    BufferView(Object memory, Buffer buffer, Window window) {
        this.memory = memory;
        writable = buffer.isReadOnly() ? null : memory;
        order = PrimitiveArrays.orderOf(buffer);
        this.window = window;
    }

    /** The offset counts the memory's elements, and the limit the buffer's. */
    record Window(int offset, int limit) {
    }
}
