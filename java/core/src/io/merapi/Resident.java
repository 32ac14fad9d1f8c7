package io.merapi;

import io.merapi.internal.OpenClDevice;
import io.merapi.internal.opencl.ClDevice;
import io.merapi.internal.opencl.Lease;
import io.merapi.internal.opencl.PrimitiveArrays;
import java.nio.Buffer;
import java.util.Arrays;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/**
 * Primitive arrays and direct buffers that stay on a device, from {@link Device#keep} until {@link #close()}.
 *
 * <pre>{@code
 * try (Resident kept = Device.best().keep(grid, next)) {
 *     for (int t = 0; t < steps; t++) {
 *         step.execute(grid.length);
 *     }
 * }   // the results are in the Java arrays
 * }</pre>
 *
 * <p>Every launch on that device, from any thread, works on the device's copies and moves none of them. Java code
 * outside kernels sees a kernel's writes only after {@code download}, and kernels see its writes only after
 * {@code upload}. Either may see them sooner: the thread pool has no copies. Download elements that a kernel may have
 * written before you change them in Java.
 *
 * <p>A launch on another device or on Java threads, by choice or by fallback, sees the present data, and its results
 * are kept. So do the launches that its items make.
 *
 * <p>Thread-safe. These methods and launches on OpenCL devices take turns with each array. A launch on Java threads
 * takes no turn, so as with any Java, no other thread may use what it writes. A method throws {@link DeviceException}
 * if the device fails. If a failure loses what kernels have written to an array, its launches, {@code download} and
 * {@code close} throw too, until all of it has been uploaded again.
 */
public final class Resident implements AutoCloseable {
    private final Device device;
    /** Without a lease if there is nothing to move. */
    private final Map<Object, Optional<Lease>> leases = new IdentityHashMap<>();
    private volatile boolean closed;

    Resident(Device device, Object... data) {
        this.device = device;
        if (Objects.requireNonNull(data, "arrays").getClass().componentType().isArray()) {
            requireKeepable(data);
        }
        Object[] sorted = data.clone();
        Arrays.stream(sorted).forEach(Resident::requireKeepable);
        // A buffer comes before its slices, which then share its copy.
        Arrays.sort(sorted, Comparator.comparingLong(PrimitiveArrays::bytes).reversed());
        Optional<ClDevice> openCl = OpenClDevice.usable(device);
        try {
            for (Object each : sorted) {
                leases.computeIfAbsent(each, key -> openCl.filter(facts -> PrimitiveArrays.length(each) > 0)
                        .map(facts -> Lease.of(each, facts, Lease.Start.REFRESH)));
            }
        } catch (RuntimeException | Error e) {
            try {
                Lease.forEach(openLeases(), lease -> lease.close(false));
            } catch (DeviceException also) {
                e.addSuppressed(also);
            }
            throw e;
        }
    }

    private static void requireKeepable(Object data) {
        Class<?> type = Objects.requireNonNull(data, "an array to keep is null").getClass();
        if (data instanceof Buffer buffer) {
            if (!buffer.isDirect()) {
                throw new IllegalArgumentException("a buffer that is not direct cannot be kept; keep its array");
            }
        } else if (!type.isArray() || !type.componentType().isPrimitive()) {
            throw new IllegalArgumentException("a " + type.getTypeName() + " cannot be kept, only primitive arrays "
                    + "and direct buffers" + (type.isArray() ? "; put the elements into one such array" : ""));
        }
    }

    /** Returns the device on which the data stays. */
    public Device device() {
        return device;
    }

    /**
     * Copies an array or a buffer to the device, replacing what kernels have written there. Their writes can reach
     * Java at any time until they are downloaded, so download them before you change those elements.
     *
     * @throws IllegalArgumentException if it is not one of those given to {@code keep}
     * @throws IllegalStateException if this is closed
     */
    public void upload(Object array) {
        leaseOf(array).ifPresent(lease -> lease.upload(0, PrimitiveArrays.length(array)));
    }

    /**
     * Copies the elements from {@code fromIndex} up to but not including {@code toIndex} to the device. A buffer's
     * indices are absolute and reach to its capacity.
     *
     * @throws IllegalArgumentException if the array is not one of those given to {@code keep}, or has no such range
     * @throws IllegalStateException if this is closed
     */
    public void upload(Object array, int fromIndex, int toIndex) {
        leaseOf(array, fromIndex, toIndex).ifPresent(lease -> lease.upload(fromIndex, toIndex));
    }

    /**
     * Brings what kernels have written to an array or a buffer back from the device, where it also stays.
     *
     * @throws IllegalArgumentException if it is not one of those given to {@code keep}
     * @throws IllegalStateException if this is closed
     */
    public void download(Object array) {
        leaseOf(array).ifPresent(lease -> lease.download(0, PrimitiveArrays.length(array)));
    }

    /**
     * Does the same for the elements from {@code fromIndex} up to but not including {@code toIndex}.
     *
     * @throws IllegalArgumentException if the array is not one of those given to {@code keep}, or has no such range
     * @throws IllegalStateException if this is closed
     */
    public void download(Object array, int fromIndex, int toIndex) {
        leaseOf(array, fromIndex, toIndex).ifPresent(lease -> lease.download(fromIndex, toIndex));
    }

    /**
     * Downloads what kernels have written, and frees the copies that no other {@code Resident} keeps. Waits for running
     * launches that use them. Closing again does nothing.
     */
    @Override
    public void close() {
        closed = true;
        Lease.forEach(openLeases(), Lease::downloadAndClose);
    }

    private List<Lease> openLeases() {
        return leases.values().stream().flatMap(Optional::stream).toList();
    }

    private Optional<Lease> leaseOf(Object array) {
        Objects.requireNonNull(array, "array");
        if (closed) {
            throw new IllegalStateException("this Resident is closed");
        }
        if (!leases.containsKey(array)) {
            throw new IllegalArgumentException("this " + array.getClass().getSimpleName() + " was not given to keep");
        }
        return leases.get(array);
    }

    private Optional<Lease> leaseOf(Object array, int fromIndex, int toIndex) {
        Optional<Lease> lease = leaseOf(array);
        int length = PrimitiveArrays.length(array);
        if (fromIndex < 0 || fromIndex > toIndex || toIndex > length) {
            throw new IllegalArgumentException(
                    "the range from " + fromIndex + " to " + toIndex + " does not lie within " + length + " elements");
        }
        return lease;
    }
}
