package io.merapi.internal.opencl;

import io.merapi.DeviceException;
import io.merapi.internal.diagnostics.Observer;
import java.lang.ref.WeakReference;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * The copy of an array or a direct buffer that stays on a device while any {@link Lease} holds it. While the copy is
 * empty, the host's data counts and the next launch uploads it, unless a failure has lost results that the host lacks.
 * What touches the copy needs a {@link Turn}.
 */
final class Stay extends WeakReference<Object> {
    /** What {@link Native#keptState} returns. */
    private static final int EMPTY = 0;
    private static final int WRITTEN = 2;
    private static final int LOST = 3;

    private final ClDevice device;
    private final long bytes;
    private final Addresses memory;
    private final boolean scratch;
    /** What launches may have written since it last moved. Only that comes home, or it would undo Java's writes. */
    private final ByteRanges newer = new ByteRanges();
    private long handle;
    /** Stops a direct buffer's memory from being freed. */
    private Object hold;
    /** Guarded by {@link Turn#LOCK}. */
    int leases;
    /** The launches on Java threads that are working on the host's data. */
    final AtomicInteger javaLaunches = new AtomicInteger();

    /**
     * Creates an empty copy.
     *
     * @param memory null for an array
     * @param scratch whether the data is an empty array that only stands for the copy
     */
    Stay(Object data, ClDevice device, long bytes, Addresses memory, boolean scratch) {
        super(data, Stays.DEAD);
        this.device = device;
        this.bytes = bytes;
        this.memory = memory;
        this.scratch = scratch;
        hold = DirectBuffers.hold(data);
        handle = Native.newKept();
        if (handle == 0) {
            DirectBuffers.release(hold);
            throw new OutOfMemoryError("no native memory for an array that stays on the device");
        }
    }

    ClDevice device() {
        return device;
    }

    long bytes() {
        return bytes;
    }

    Addresses memory() {
        return memory;
    }

    boolean isScratch() {
        return scratch;
    }

    /** 0 once it has been freed. */
    long handle() {
        return handle;
    }

    boolean isEmpty() {
        return handle == 0 || Native.keptState(handle) == EMPTY || isLost(handle);
    }

    boolean isWritten() {
        return handle != 0 && !newer.isEmpty() && Native.keptState(handle) == WRITTEN;
    }

    boolean isLost() {
        return isLost(handle);
    }

    static boolean isLost(long handle) {
        return handle != 0 && Native.keptState(handle) == LOST;
    }

    static String describeLoss(Object subject) {
        return "what kernels wrote to " + subject + " was lost when the device failed, and Java has only older data."
                + " Upload all of it to go on from Java's copy";
    }

    void requireIntact() {
        if (isLost()) {
            throw new DeviceException(describeLoss(this));
        }
    }

    /** For a launch that may write the copy. */
    void expectWrites() {
        newer.setAllBelow(bytes);
    }

    void allocate() {
        succeeded(Native.allocateKept(handle, device.index(), bytes), "allocated");
    }

    /** An empty copy is filled whole. A lost one is empty again once all its parts have been given. */
    Outcome.Ran upload(long offset, long count) {
        if (isLost()) {
            newer.remove(offset, offset + count);
            if (newer.isEmpty()) {
                empty(); // the next launch uploads, so that this works while the device is away
            }
            return Outcome.Ran.NOTHING;
        }
        boolean whole = isEmpty();
        if (whole) {
            allocate();
        }
        try {
            return whole ? synchronize(true, 0, bytes) : synchronize(true, offset, offset + count);
        } catch (DeviceException e) {
            if (!isWritten()) {
                empty();
            }
            throw e;
        }
    }

    /** Moves only what launches may have written. */
    Outcome.Ran download(long offset, long count) {
        if (isLost() && !newer.within(offset, offset + count).isEmpty()) {
            throw new DeviceException(describeLoss(this));
        }
        Outcome.Ran costs = Outcome.Ran.NOTHING;
        if (isWritten() && !scratch) {
            for (Map.Entry<Long, Long> part : newer.within(offset, offset + count).entrySet()) {
                costs = costs.plus(synchronize(false, part.getKey(), part.getValue()));
            }
        }
        return costs;
    }

    /** Fills an array from a part of the copy. */
    Outcome.Ran read(long offset, Object array) {
        return move(array, false, 0, offset, PrimitiveArrays.bytes(array));
    }

    /** Makes the host's data the only copy. */
    Outcome.Ran bringHome() {
        Outcome.Ran costs = download(0, bytes);
        empty();
        return costs;
    }

    void empty() {
        if (handle != 0) {
            Native.clearKept(handle);
        }
    }

    void free() {
        if (handle != 0) {
            Native.freeKept(handle);
            DirectBuffers.release(hold);
        }
        handle = 0;
        hold = null;
    }

    private Outcome.Ran synchronize(boolean up, long start, long end) {
        Outcome.Ran costs = move(get(), up, start, start, end - start);
        newer.remove(start, end);
        return costs;
    }

    private Outcome.Ran move(Object data, boolean up, long hostOffset, long deviceOffset, long count) {
        if (count == 0) {
            return Outcome.Ran.NOTHING;
        }
        boolean direct = memory != null;
        return succeeded(Observer.keptMove(() -> Native.moveKept(handle, direct ? null : data,
                direct ? 0 : PrimitiveArrays.bytes(data), direct ? memory.start() : 0,
                direct && PinnedBlock.isLocked(memory, device), up, hostOffset, deviceOffset, count)),
                up ? "uploaded" : "downloaded");
    }

    private Outcome.Ran succeeded(Outcome outcome, String action) {
        if (outcome instanceof Outcome.Declined declined) {
            throw new DeviceException(this + " cannot be " + action + ": " + declined.reason());
        }
        if (outcome instanceof Outcome.Failed failed) {
            throw new DeviceException(this + " was " + action + " only in part: " + failed.reason());
        }
        return (Outcome.Ran) outcome;
    }

    @Override
    public String toString() {
        return (memory != null ? "a direct buffer" : "an array") + " of " + bytes + " bytes on " + device.name();
    }
}
