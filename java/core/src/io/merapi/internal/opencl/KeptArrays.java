package io.merapi.internal.opencl;

import io.merapi.DeviceException;
import io.merapi.internal.diagnostics.Observer;
import io.merapi.internal.opencl.DeviceCopies.Copy;
import java.lang.ref.Reference;
import java.util.Collection;
import java.util.List;
import java.util.function.Function;

/**
 * Primitive arrays that stay on one device at a time. A launch holds this object's lock. Methods with an outcome give
 * {@link Outcome.Ran} or {@link Outcome.Failed}.
 */
public final class KeptArrays {
    private static final int SHARE_OF_MEMORY_BETWEEN_COLLECTIONS = 4;

    private final boolean keepsAll;
    private final DeviceCopies copies = new DeviceCopies(this);
    private ClDevice device;

    /** Creates an empty set. With {@code keepsAll}, launches add each array that they use. */
    public KeptArrays(boolean keepsAll) {
        this.keepsAll = keepsAll;
    }

    /** Keeps the array from its next launch on. */
    public synchronized void add(Object array) {
        copies.add(array);
    }

    /** Undoes {@link #add}, and downloads nothing. */
    public synchronized void remove(Object array) {
        Copy copy = copies.find(array);
        if (copy != null) {
            copy.remove();
        }
    }

    /** Frees the device's copy. */
    public synchronized void outdate(Object array) {
        Copy copy = copies.find(array);
        if (copy != null) {
            copy.free();
        }
    }

    /** Frees all the device's copies. */
    public synchronized void outdateAll() {
        copies.arrays().forEach(this::outdate);
        DeviceCopies.freeDead();
    }

    /** Copies back what launches have written to these arrays. */
    public synchronized Outcome download(Collection<Object> arrays) {
        Outcome.Ran total = Outcome.Ran.NOTHING;
        for (Object array : arrays) {
            Copy copy = copies.find(array);
            if (copy == null || copy.handle() == 0) {
                continue;
            }
            if (Stay.isLost(copy.handle())) {
                return new Outcome.Failed(describeLoss(array));
            }
            Outcome outcome = Observer.keptMove(() -> Native.downloadKept(copy.handle(), array));
            if (!(outcome instanceof Outcome.Ran ran)) {
                return outcome;
            }
            total = total.plus(ran);
        }
        Reference.reachabilityFence(this);
        return total;
    }

    /** Downloads every array and frees its copy. */
    public synchronized Outcome bringHome() {
        return bringHome(copies.arrays());
    }

    /** Runs a launch with its loan. {@code kept} may be null. */
    static Outcome during(KeptArrays kept, ClDevice device, Function<Loan, Outcome> launch) {
        DeviceCopies.freeDead();
        return kept == null ? Loan.during(device, null, launch) : kept.launchOn(device, launch);
    }

    private synchronized Outcome launchOn(ClDevice next, Function<Loan, Outcome> launch) {
        Outcome fetched = next.equals(device) ? Outcome.Ran.NOTHING : bringHome();
        if (!(fetched instanceof Outcome.Ran home)) {
            return fetched;
        }
        device = next;
        DeviceCopies.collectAfterGrowthOf(next.globalMemoryBytes() / SHARE_OF_MEMORY_BETWEEN_COLLECTIONS);
        Outcome outcome = Loan.during(next, next.sharesHostMemory() && !Collector.forcesCopies() ? null : this, launch);
        return outcome instanceof Outcome.Ran ran ? ran.plus(home) : outcome;
    }

    private Outcome bringHome(List<Object> arrays) {
        Outcome outcome = download(arrays);
        if (outcome instanceof Outcome.Ran) {
            arrays.forEach(this::outdate);
        }
        return outcome;
    }

    /** Returns 0 if the array is not kept. */
    long handleOf(Object array) {
        Copy copy = keepsAll ? copies.add(array) : copies.find(array);
        if (copy != null && Stay.isLost(copy.handle())) {
            throw new DeviceException(describeLoss(array));
        }
        return copy == null ? 0 : copy.requireHandle();
    }

    private String describeLoss(Object array) {
        return Stay.describeLoss("an array of " + PrimitiveArrays.bytes(array) + " bytes on " + device.name());
    }

    /** Brings home the arrays that go into a device heap. */
    void evictAmong(ObjectTable table) {
        List<Object> arrays = copies.arrays().stream().filter(array -> table.find(array) != 0).toList();
        if (bringHome(arrays) instanceof Outcome.Failed failed) {
            throw new DeviceException(failed.reason());
        }
    }
}
