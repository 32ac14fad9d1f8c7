package io.merapi.internal;

import io.merapi.Device;
import io.merapi.DeviceException;
import io.merapi.internal.opencl.ClDevice;
import io.merapi.internal.opencl.Lease;
import io.merapi.internal.opencl.Outcome;
import java.lang.reflect.Array;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Objects;

/**
 * The data of an algorithm of several launches, which stays on a device until this is closed. Not thread-safe. Methods
 * throw {@link DeviceException} if the device has no room or fails.
 *
 * <p>Scratch arrays have undefined contents. On an OpenCL device each is empty in Java and has its length only in
 * kernels, so a launch with one must not fall back.
 */
public final class Workspace implements AutoCloseable {
    private final ClDevice device;
    private final Map<Object, Lease> leases = new IdentityHashMap<>();
    private final Map<Object, Integer> scratchLengths = new IdentityHashMap<>();
    private boolean abandoned;
    private boolean closed;

    /** Creates an empty workspace. */
    public Workspace(Device device) {
        this.device = OpenClDevice.usable(device).orElse(null);
    }

    /** Uploads a primitive array now and downloads it at the end, unless someone else keeps it. */
    public void keep(Object array) {
        keep(array, Lease.Start.UPLOAD);
    }

    /** The same without the upload, for an array that will be overwritten whole. */
    public void keepUnset(Object array) {
        keep(array, Lease.Start.UNSET);
    }

    private void keep(Object array, Lease.Start start) {
        if (device != null && Array.getLength(array) > 0 && !leases.containsKey(array)
                && Lease.deviceOf(array).orElse(device).index() == device.index()) {
            leases.put(array, Lease.of(array, device, start));
        }
    }

    /** Returns a scratch array. */
    public byte[] bytes(int length) {
        return (byte[]) scratch(byte.class, length);
    }

    /** Returns a scratch array. */
    public int[] ints(int length) {
        return (int[]) scratch(int.class, length);
    }

    /** Returns a scratch array. */
    public long[] longs(int length) {
        return (long[]) scratch(long.class, length);
    }

    /** Returns a scratch array. */
    public float[] floats(int length) {
        return (float[]) scratch(float.class, length);
    }

    /** Returns a scratch array. */
    public double[] doubles(int length) {
        return (double[]) scratch(double.class, length);
    }

    private Object scratch(Class<?> element, int length) {
        if (device == null || length <= 0) {
            return Array.newInstance(element, length);
        }
        Object standIn = Array.newInstance(element, 0);
        leases.put(standIn, Lease.ofScratch(standIn, length, device));
        scratchLengths.put(standIn, length);
        return standIn;
    }

    /** Returns a new array with some present elements of a scratch array, or of one that this workspace keeps. */
    public Object read(Object array, int from, int to) {
        Integer scratchLength = scratchLengths.get(array);
        Objects.checkFromToIndex(from, to, scratchLength != null ? scratchLength : Array.getLength(array));
        Object copy = Array.newInstance(array.getClass().componentType(), to - from);
        Lease lease = leases.get(array);
        if (scratchLength != null) {
            lease.read(from, copy);
            return copy;
        }
        if (lease != null) {
            lease.download(from, to);
        }
        System.arraycopy(array, from, copy, 0, to - from);
        return copy;
    }

    /** Makes {@link #close} download nothing. */
    public void abandon() {
        abandoned = true;
    }

    /** Returns the costs of what this workspace has moved, at its end too. */
    public Outcome.Ran costs() {
        return leases.values().stream().map(Lease::costs).reduce(Outcome.Ran.NOTHING, Outcome.Ran::plus);
    }

    @Override
    public void close() {
        if (!closed) {
            closed = true;
            Lease.forEach(leases.values(), lease -> lease.close(abandoned));
        }
    }
}
