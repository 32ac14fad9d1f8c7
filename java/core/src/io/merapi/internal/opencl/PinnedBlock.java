package io.merapi.internal.opencl;

import io.merapi.DeviceException;
import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * Direct memory whose pages are locked for a device. It is freed when it is closed, or by a later allocation once no
 * buffer refers to it. Thread-safe.
 */
public final class PinnedBlock extends WeakReference<Object> {
    /** The most that one block holds. */
    public static final int MAX_BYTES = Integer.MAX_VALUE - 2 * ClosableMemory.ALIGNMENT;
    private static final List<PinnedBlock> ALL = new CopyOnWriteArrayList<>();
    private static final int CLOSE_ATTEMPTS = 10_000;
    /** Blocks are too small in the Java heap to cause a collection, so one is asked for when they have doubled. */
    private static final long FIRST_COLLECTION_BYTES = 1L << 30;
    private static long collectionBytes = FIRST_COLLECTION_BYTES;

    private final AutoCloseable scope;
    private final long bytes;
    /** Null without the native library. */
    private final Addresses memory;
    private final ClDevice device;
    private volatile long lock;
    private volatile boolean closed;
    private boolean freed;

    /** A block with its only strong reference to the memory. */
    public record Allocation(PinnedBlock block, ByteBuffer buffer) {
    }

    private PinnedBlock(ClosableMemory allocated, ClDevice device) {
        super(allocated.anchor());
        this.device = device;
        scope = allocated.scope();
        bytes = allocated.buffer().capacity();
        memory = NativeLibrary.problem().isEmpty() ? DirectBuffers.addresses(allocated.buffer(), (int) bytes) : null;
    }

    /**
     * Allocates zeroed memory in the native byte order.
     *
     * @param device null if the memory need not be locked
     * @throws DeviceException if the device cannot lock it
     */
    public static Allocation allocate(int bytes, ClDevice device) {
        freeAbandoned(false);
        ClosableMemory allocated;
        try {
            allocated = ClosableMemory.allocate(bytes);
        } catch (OutOfMemoryError full) {
            freeAbandoned(true);
            allocated = ClosableMemory.allocate(bytes);
        }
        PinnedBlock block = new PinnedBlock(allocated, device);
        if (device != null && bytes > 0 && (!device.sharesHostMemory() || Collector.forcesCopies())) {
            long[] lock = new long[1];
            if (Native.lockPages(device.index(), block.memory.start(), bytes, lock) instanceof Outcome.Declined no) {
                block.free();
                throw new DeviceException(bytes + " bytes cannot be pinned for " + device.name() + ": " + no.reason());
            }
            block.lock = lock[0];
        }
        ALL.add(block);
        return new Allocation(block, allocated.buffer().order(ByteOrder.nativeOrder()));
    }

    private static synchronized void freeAbandoned(boolean urgent) {
        boolean collects = urgent || totalBytes() > collectionBytes;
        if (collects) {
            System.gc();
        }
        Stays.freeDead();
        for (PinnedBlock block : ALL) {
            if (block.refersTo(null) && block.free()) {
                ALL.remove(block);
            }
        }
        if (collects) {
            collectionBytes = Math.max(FIRST_COLLECTION_BYTES, 2 * totalBytes());
        }
    }

    private static long totalBytes() {
        return ALL.stream().mapToLong(block -> block.bytes).sum();
    }

    static boolean isLocked(Addresses part, ClDevice device) {
        PinnedBlock block = containing(part);
        return block != null && block.lock != 0 && block.device.index() == device.index();
    }

    /** The JDK cannot tell for a block without a scope. */
    static void requireOpen(Addresses part) {
        PinnedBlock block = containing(part);
        if (block != null && block.closed) {
            throw new IllegalStateException("the pinned memory of this buffer is closed");
        }
    }

    private static PinnedBlock containing(Addresses part) {
        for (PinnedBlock block : ALL) {
            if (block.memory != null && block.memory.contains(part) && part.bytes() > 0 && !block.refersTo(null)) {
                return block;
            }
        }
        return null;
    }

    /** Returns whether {@link #close} has succeeded or is under way. */
    public boolean isClosed() {
        return closed;
    }

    /**
     * Waits for the launches on OpenCL devices that use the memory, and frees it.
     *
     * @throws IllegalStateException if it is kept on a device, or something else holds it
     */
    public void close() {
        if (memory == null) {
            closeUnlessKept();
            return;
        }
        Turn turn = new Turn();
        if (!closed) {
            turn.want(memory, true);
        }
        turn.run(this::closeUnlessKept);
    }

    private void closeUnlessKept() {
        synchronized (Turn.LOCK) {
            if (!closed && memory != null && !Stays.overlapping(memory).isEmpty()) {
                throw new IllegalStateException("this memory is kept on a device; close its Resident first");
            }
            closed = true;
        }
        if (!free()) {
            throw new IllegalStateException("this memory cannot be freed while an I/O operation is using it");
        }
    }

    /** Returns false if the scope stays in use. JDK 17 also refuses while a thread is in the middle of an access. */
    private synchronized boolean free() {
        if (lock != 0) {
            Native.unlockPages(lock);
            lock = 0;
        }
        if (scope == null || freed) {
            return true;
        }
        // Before the address is free for another buffer to have.
        boolean listed = ALL.remove(this);
        for (int attempt = 0; attempt < CLOSE_ATTEMPTS && !freed; attempt++) {
            try {
                scope.close();
                freed = true;
            } catch (Exception inUse) {
                Thread.yield();
            }
        }
        if (listed && !freed) {
            ALL.add(this);
        }
        return freed;
    }
}
