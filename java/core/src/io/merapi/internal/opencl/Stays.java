package io.merapi.internal.opencl;

import io.merapi.DeviceException;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** All the data that stays on OpenCL devices, where any launch from any thread finds it. */
public final class Stays {
    /** Data that dies with its leases still open. */
    static final ReferenceQueue<Object> DEAD = new ReferenceQueue<>();
    /** Replaced under {@link Turn#LOCK}, and never changed. */
    private static volatile Stay[] all = {};

    private Stays() {
    }

    /** Returns whether anything stays. */
    public static boolean any() {
        return all.length > 0;
    }

    /**
     * Runs Java code that may read and write any data. Everything comes home before it, and stays there for the
     * launches that it makes. What other threads upload meanwhile is given up afterwards.
     *
     * @return the code's outcome with the costs of that, or {@link Outcome.Failed}
     */
    public static Outcome onHost(Supplier<Outcome> code) {
        Outcome.Ran home;
        try {
            home = forEach(stay -> true, Stay::bringHome);
        } catch (DeviceException e) {
            return new Outcome.Failed(e.getMessage());
        }
        List<Stay> atHome = Arrays.stream(all).filter(stay -> !stay.isScratch()).toList();
        atHome.forEach(stay -> stay.javaLaunches.incrementAndGet());
        try {
            Outcome outcome = code.get();
            return outcome instanceof Outcome.Ran ran ? ran.plus(home) : outcome;
        } finally {
            atHome.forEach(stay -> stay.javaLaunches.decrementAndGet());
            forEach(stay -> true, stay -> stay.isWritten() || stay.isLost() ? Outcome.Ran.NOTHING : stay.bringHome());
        }
    }

    /** Takes a turn with each chosen stay that has host data, one after another. */
    static Outcome.Ran forEach(Predicate<Stay> chosen, Function<Stay, Outcome.Ran> action) {
        Outcome.Ran[] total = {Outcome.Ran.NOTHING};
        for (Stay stay : all) {
            Object data = stay.get();
            if (data != null && !stay.isScratch() && chosen.test(stay)) {
                Turn.with(stay, () -> total[0] = total[0].plus(action.apply(stay)));
            }
            Reference.reachabilityFence(data);
        }
        return total[0];
    }

    /** Null if the array does not stay. */
    static Stay of(Object array) {
        for (Stay stay : all) {
            if (stay.refersTo(array)) {
                return stay;
            }
        }
        return null;
    }

    /** Leaves out buffers that have died, whose addresses others may have by now. */
    static List<Stay> overlapping(Addresses memory) {
        List<Stay> found = new ArrayList<>();
        for (Stay stay : all) {
            if (stay.memory() != null && stay.memory().overlaps(memory) && !stay.refersTo(null)) {
                found.add(stay);
            }
        }
        return found;
    }

    static void add(Stay stay) {
        synchronized (Turn.LOCK) {
            Stay[] more = Arrays.copyOf(all, all.length + 1);
            more[all.length] = stay;
            all = more;
        }
    }

    static void remove(Stay stay) {
        synchronized (Turn.LOCK) {
            all = Arrays.stream(all).filter(other -> other != stay).toArray(Stay[]::new);
        }
    }

    static void freeDead() {
        for (Reference<?> dead = DEAD.poll(); dead != null; dead = DEAD.poll()) {
            discard((Stay) dead);
        }
    }

    /** Asks for a collection before it refuses, since nothing else frees abandoned data in time. */
    static void requireRoom(ClDevice device, long bytes) {
        freeDead();
        long room = device.globalMemoryBytes() - bytes;
        if (room >= 0 && bytesOn(device) > room) {
            System.gc();
            Arrays.stream(all).filter(stay -> stay.refersTo(null)).forEach(Stays::discard);
        }
        long kept = bytesOn(device);
        if (kept > room) {
            throw new DeviceException(bytes + " bytes cannot stay on " + device.name() + ", which has "
                    + device.globalMemoryBytes() + " and keeps " + kept + " already");
        }
    }

    private static void discard(Stay dead) {
        Mounted.run(() -> remove(dead));
        synchronized (dead) {
            dead.free();
        }
    }

    private static long bytesOn(ClDevice device) {
        long bytes = 0;
        for (Stay stay : all) {
            bytes += stay.device().index() == device.index() ? stay.bytes() : 0;
        }
        return bytes;
    }
}
