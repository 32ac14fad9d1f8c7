package io.merapi;

import io.merapi.internal.DeviceGroup;
import io.merapi.internal.Devices;
import io.merapi.internal.JavaDevice;
import io.merapi.internal.OpenClDevice;
import java.util.Collection;
import java.util.List;
import java.util.Optional;

/**
 * A place where kernels run: an OpenCL device, a group of them, or Java's own threads. Devices are immutable values
 * that hold no resources; compare them with {@code equals}. OpenCL is searched once, when a method first needs it.
 */
public sealed interface Device permits DeviceGroup, JavaDevice, OpenClDevice {
    /** The kinds of device. */
    enum Type {
        /** An OpenCL GPU, discrete or integrated. */
        GPU,
        /** An OpenCL accelerator. */
        ACCELERATOR,
        /** The host's processors through an OpenCL driver. */
        CPU,
        /** An OpenCL device of none of those kinds. */
        OTHER,
        /** {@link Device#threadPool()}. */
        THREAD_POOL,
        /** {@link Device#sequential()}. */
        SEQUENTIAL
    }

    /**
     * Returns the device that {@code -Dmerapi.device} names. Without that property it is a discrete GPU, else another
     * GPU, else an accelerator, else an OpenCL CPU, on whichever platform. If there is none, the result equals
     * {@link #threadPool()} and launches on it count as fallbacks. In a function that the Spark adapter calls, it is
     * the task's device.
     *
     * @throws IllegalArgumentException if the property names nothing known; the message lists the choices
     */
    static Device best() {
        return Devices.best();
    }

    /** Returns the first usable GPU, a discrete one if there is one. */
    static Optional<Device> firstGPU() {
        return Devices.found().first(Type.GPU);
    }

    /** Returns the first usable OpenCL CPU. */
    static Optional<Device> firstCPU() {
        return Devices.found().first(Type.CPU);
    }

    /**
     * Returns every OpenCL device, those with an {@link #unusableReason()} too. A position in this list is an index
     * for {@code -Dmerapi.device}.
     */
    static List<Device> all() {
        return Devices.found().all();
    }

    /**
     * Returns a device that splits each launch among several, in proportion to their measured speed, with the results
     * that one would give. When a member fails, the others run what it has not finished. A launch throws
     * {@link DeviceException} instead if it has changed data and then no member is left, or if the lead ran it alone
     * and its input is lost.
     *
     * <p>The member that {@link #best()} would prefer leads. It keeps data, and runs the launches that cannot be split
     * safely or would not gain from it; {@link Execution#unsplitReason()} tells of those. The group has its lead's
     * type, vendor and limits.
     *
     * <p>Unusable and repeated devices are left out, and a group stands for its members. If one device remains, that is
     * the result. If none does, it equals {@link #threadPool()} and launches on it count as fallbacks.
     *
     * @throws IllegalArgumentException for {@link #threadPool()}, {@link #sequential()}, or more than 32 devices
     */
    static Device group(Collection<? extends Device> devices) {
        return DeviceGroup.of(devices);
    }

    /** Returns the shared pool of daemon threads, which runs any kernel and needs no native code. */
    static Device threadPool() {
        return JavaDevice.THREAD_POOL;
    }

    /**
     * Returns the device for debugging, which runs items in order on the calling thread. Only when an item reaches a
     * barrier do the later items of its group get threads of their own.
     */
    static Device sequential() {
        return JavaDevice.SEQUENTIAL;
    }

    /** Returns false for {@link #threadPool()} and {@link #sequential()}. */
    boolean isOpenCl();

    /** Returns the name that the driver gives, or "thread pool" or "sequential". */
    String name();

    /** Returns the kind of device. */
    Type type();

    /** Returns the maker of the device, or of the JVM. */
    String vendor();

    /** Returns the number of OpenCL compute units, or of threads that work on a launch. */
    int computeUnits();

    /** Returns the bytes of global memory, or the limit of the Java heap. */
    long memoryBytes();

    /** Returns the bytes of local arrays that one group can have. */
    long localMemoryBytes();

    /** Returns the most items that a group can have. A large kernel may be allowed fewer. */
    int maxGroupSize();

    /** Returns whether the device computes with {@code double}. */
    boolean hasDoubles();

    /** Returns why no kernel can run on this device, if none can. */
    Optional<String> unusableReason();

    /**
     * Copies primitive arrays and direct buffers to this device, where they stay for all launches until the result is
     * closed. Keeping data that is kept on this device already shares its copy, which stays until the last
     * {@code Resident} is closed.
     *
     * @throws IllegalArgumentException for anything else, such as a {@code float[][]}
     * @throws IllegalStateException if some of the data is kept on another OpenCL device
     * @throws DeviceException if the device has no room, or fails
     */
    default Resident keep(Object... arrays) {
        return new Resident(this, arrays);
    }

    /**
     * Allocates zeroed memory outside the Java heap. Large transfers between it and this device need no staging copy.
     *
     * @throws IllegalArgumentException if {@code bytes} is negative, or within 8 KiB of {@code Integer.MAX_VALUE}
     * @throws DeviceException if the device cannot pin so much
     */
    default PinnedMemory allocatePinned(int bytes) {
        return new PinnedMemory(this, bytes);
    }
}
