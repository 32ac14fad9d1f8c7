package io.merapi.internal.opencl;

import io.merapi.DeviceException;
import java.lang.ref.Reference;
import java.nio.Buffer;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Makes a primitive array or a direct buffer stay on an OpenCL device until it is closed. Leases of the same data share
 * one copy. Thread-safe. A failure of the device is a {@code DeviceException}.
 */
public final class Lease {
    private final Stay stay;
    /** The stay's own array or buffer, of which a leased buffer may be a part. */
    private final Object whole;
    private final long offset;
    private final long bytes;
    private final int elementBytes;
    private volatile Outcome.Ran costs = Outcome.Ran.NOTHING;
    private volatile boolean closed;

    /** What a new lease does with the host's data. */
    public enum Start {
        /** Uploads it unless the device has newer results. */
        REFRESH,
        /** Uploads it unless it stays already. */
        UPLOAD,
        /** Leaves a new copy undefined. */
        UNSET
    }

    private Lease(Stay stay, Object whole, long offset, long bytes, int elementBytes) {
        this.stay = stay;
        this.whole = whole;
        this.offset = offset;
        this.bytes = bytes;
        this.elementBytes = elementBytes;
    }

    /**
     * Leases an array, or a buffer up to its capacity. It is not empty.
     *
     * @throws IllegalStateException if it stays on another device, or overlaps a kept buffer that does not contain it
     */
    public static Lease of(Object data, ClDevice device, Start start) {
        // A launch that found the array not kept works on the host's data, which must not go up until it has ended.
        return Mounted.callClaiming(data instanceof Buffer ? null : data,
                () -> open(data, device, PrimitiveArrays.bytes(data), start, false));
    }

    /** Leases device memory that launches see as this empty array, with that length. */
    public static Lease ofScratch(Object standIn, int length, ClDevice device) {
        long bytes = (long) length * PrimitiveArrays.elementBytes(standIn);
        return Mounted.call(() -> open(standIn, device, bytes, Start.UNSET, true));
    }

    /** Returns the device on which an array stays. */
    public static Optional<ClDevice> deviceOf(Object array) {
        return Optional.ofNullable(Stays.of(array)).map(Stay::device);
    }

    private static Lease open(Object data, ClDevice device, long bytes, Start start, boolean scratch) {
        Addresses memory = data instanceof Buffer buffer ? DirectBuffers.addresses(buffer, buffer.capacity()) : null;
        if (find(data, memory, device) == null) {
            Stays.requireRoom(device, bytes);
        }
        Turn turn = new Turn();
        Lease lease;
        boolean first;
        synchronized (Turn.LOCK) {
            Stay stay = find(data, memory, device);
            Object whole = stay == null ? null : stay.get();
            first = whole == null;
            if (first) {
                whole = data;
                stay = new Stay(data, device, bytes, memory, scratch);
                Stays.add(stay);
            }
            stay.leases++;
            lease = new Lease(stay, whole, memory == null ? 0 : memory.start() - stay.memory().start(), bytes,
                    PrimitiveArrays.elementBytes(data));
            turn.want(stay);
            try {
                turn.begin();
            } catch (IllegalStateException e) {
                lease.drop();
                throw e;
            }
        }
        boolean started = false;
        try {
            lease.start(start, first);
            started = true;
            return lease;
        } finally {
            if (!started) {
                lease.drop();
            }
            turn.end();
        }
    }

    private static Stay find(Object data, Addresses memory, ClDevice device) {
        List<Stay> overlapping = memory == null ? List.of() : Stays.overlapping(memory);
        Stay stay = overlapping.isEmpty() ? Stays.of(data) : overlapping.get(0);
        if (stay != null && stay.device().index() != device.index()) {
            throw new IllegalStateException(stay + " is kept already, so it cannot also stay on " + device.name());
        }
        if (stay != null && memory != null && !stay.memory().contains(memory)) {
            throw new IllegalStateException(stay + " is kept already, and this buffer overlaps it without being a part "
                    + "of it; keep a buffer that contains both first");
        }
        return stay;
    }

    private void start(Start start, boolean first) {
        if (first && start == Start.UNSET) {
            stay.allocate();
        } else if (first || start == Start.REFRESH && !stay.isWritten() && !stay.isLost()) {
            costs = stay.upload(offset, bytes);
        }
    }

    /** Returns the costs of all that this lease has moved. */
    public Outcome.Ran costs() {
        return costs;
    }

    /** Copies elements to the device. The caller has checked the indices, here and below. */
    public void upload(int from, int to) {
        inTurn(() -> stay.upload(offset + (long) from * elementBytes, (long) (to - from) * elementBytes));
    }

    /** Copies elements to the host, if a launch has written the data. */
    public void download(int from, int to) {
        inTurn(() -> stay.download(offset + (long) from * elementBytes, (long) (to - from) * elementBytes));
    }

    /** Fills an array with elements of scratch memory. */
    public void read(int from, Object array) {
        inTurn(() -> stay.read((long) from * elementBytes, array));
    }

    /**
     * Ends the lease. The last one downloads the data, unless it is abandoned or a launch has reported it lost, and
     * frees the copy in any case.
     */
    public void close(boolean abandoned) {
        close(last -> last && !abandoned && !stay.isLost() ? stay.download(0, stay.bytes()) : Outcome.Ran.NOTHING);
    }

    /** The same, but this lease's part comes home even if others remain, and a loss is thrown. */
    public void downloadAndClose() {
        close(last -> last ? stay.download(0, stay.bytes()) : stay.download(offset, bytes));
    }

    /** Goes on after a failure, and throws it at the end. */
    public static void forEach(Collection<Lease> leases, Consumer<Lease> action) {
        DeviceException failure = null;
        for (Lease lease : leases) {
            try {
                action.accept(lease);
            } catch (DeviceException e) {
                failure = failure == null ? e : failure;
            }
        }
        if (failure != null) {
            throw failure;
        }
    }

    private void close(Function<Boolean, Outcome.Ran> download) {
        if (closed) {
            return;
        }
        Turn.with(stay, () -> {
            if (!closed) {
                try {
                    costs = costs.plus(download.apply(isLast()));
                } finally {
                    drop();
                    closed = true;
                }
            }
        });
        Reference.reachabilityFence(whole);
    }

    private boolean isLast() {
        synchronized (Turn.LOCK) {
            return stay.leases == 1;
        }
    }

    private void drop() {
        synchronized (Turn.LOCK) {
            if (--stay.leases > 0) {
                return;
            }
            Stays.remove(stay);
        }
        stay.free();
    }

    private void inTurn(Supplier<Outcome.Ran> step) {
        Turn.with(stay, () -> {
            if (closed) {
                throw new IllegalStateException("the data is no longer kept");
            }
            costs = costs.plus(step.get());
        });
        Reference.reachabilityFence(whole);
    }
}
