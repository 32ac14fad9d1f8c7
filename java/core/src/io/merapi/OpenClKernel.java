package io.merapi;

import io.merapi.internal.source.CheckedKernel;
import java.util.Objects;

/**
 * A kernel of an {@link OpenClSource}, built for one device. It holds no resources and may be executed from any thread.
 *
 * <p>Merapi does not check the code itself: an index out of bounds or an integer division by zero can corrupt data or
 * end the process. The thread pool never stands in for it, and an interrupt does not end a launch.
 */
public final class OpenClKernel {
    private final CheckedKernel kernel;

    /**
     * The argument for a {@code local} pointer: memory that a group shares, with undefined contents.
     *
     * @param bytes its size
     */
    public record LocalMemory(int bytes) {
        /**
         * Describes that many bytes.
         *
         * @throws IllegalArgumentException if {@code bytes} is negative
         */
        public LocalMemory {
            if (bytes < 0) {
                throw new IllegalArgumentException("local memory cannot have " + bytes + " bytes");
            }
        }
    }

    OpenClKernel(CheckedKernel kernel) {
        this.kernel = kernel;
    }

    /** Returns the device that this kernel runs on. */
    public Device device() {
        return kernel.device();
    }

    /**
     * Runs each item of a range once, and returns when the results are in Java's memory or in a {@link Resident}.
     *
     * <ul>
     * <li>A scalar takes Java's type of the same size and kind, whether or not it is unsigned. A {@code char} takes a
     *     {@code byte} or a {@code boolean}, and a {@code short} a {@code short} or a {@code char}.
     * <li>A {@code global} or {@code constant} pointer takes an array or a direct buffer of such a type, also if it
     *     points to vectors. A pointer to a struct takes any of them, and a {@code ByteBuffer} suits any pointer. A
     *     buffer counts from 0 up to its limit, and must be in the native byte order. What is not {@code const} comes
     *     back.
     * <li>A {@code local} pointer takes a {@link LocalMemory}.
     * </ul>
     *
     * <p>A range without a group gets the one that the kernel requires, or else one that divides it.
     *
     * @throws IllegalArgumentException if the arguments or the range do not suit the kernel, or if a buffer starts in
     *     the middle of another argument or of a kept buffer
     * @throws DeviceException if the device cannot run this launch, or fails
     */
    public Execution execute(Range range, Object... arguments) {
        return kernel.execute(Objects.requireNonNull(range, "range"), Objects.requireNonNull(arguments, "arguments"));
    }

    /** Returns the kernel's name and parameters. */
    @Override
    public String toString() {
        return kernel.toString();
    }
}
