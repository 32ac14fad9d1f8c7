package io.merapi.internal.opencl;

import io.merapi.DeviceException;
import java.lang.ref.WeakReference;

/**
 * The copy of an array or a direct buffer that stays on a device while any {@link Lease} holds it. While the copy is
 * empty, the host's data counts and the next launch uploads it. What touches the copy needs a {@link Turn}.
 */
final class Stay extends WeakReference<Object> {
    /** What {@link Native#keptState} returns. */
    private static final int EMPTY = 0;
    private static final int WRITTEN = 2;

    private final ClDevice device;
    private final long bytes;
    private final Addresses memory;
    private final boolean scratch;
    private long handle;
    /** Stops a direct buffer's memory from being freed. */
    private Object hold;
    /** Guarded by {@link Turn#LOCK}. */
    int leases;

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
        return handle == 0 || Native.keptState(handle) == EMPTY;
    }

    boolean isWritten() {
        return handle != 0 && Native.keptState(handle) == WRITTEN;
    }

    void allocate() {
        succeeded(Native.allocateKept(handle, device.index(), bytes), "allocated");
    }

    /** An empty copy is filled whole. */
    Outcome.Ran upload(long offset, long count) {
        boolean whole = isEmpty();
        if (whole) {
            allocate();
        }
        try {
            return whole ? move(get(), true, 0, 0, bytes) : move(get(), true, offset, offset, count);
        } catch (DeviceException e) {
            if (!isWritten()) {
                empty();
            }
            throw e;
        }
    }

    /** Does nothing unless a launch has written the copy. */
    Outcome.Ran download(long offset, long count) {
        return isWritten() && !scratch ? move(get(), false, offset, offset, count) : Outcome.Ran.NOTHING;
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

    private Outcome.Ran move(Object data, boolean up, long hostOffset, long deviceOffset, long count) {
        if (count == 0) {
            return Outcome.Ran.NOTHING;
        }
        boolean direct = memory != null;
        return succeeded(Native.moveKept(handle, direct ? null : data, direct ? 0 : PrimitiveArrays.bytes(data),
                direct ? memory.start() : 0, direct && PinnedBlock.isLocked(memory, device), up, hostOffset,
                deviceOffset, count), up ? "uploaded" : "downloaded");
    }

    private Outcome.Ran succeeded(Outcome outcome, String action) {
        if (outcome instanceof Outcome.Declined declined) {
            throw new DeviceException(this + " cannot be " + action + ": " + declined.reason());
        }
        return (Outcome.Ran) outcome;
    }

    @Override
    public String toString() {
        return (memory != null ? "a direct buffer" : "an array") + " of " + bytes + " bytes on " + device.name();
    }
}
