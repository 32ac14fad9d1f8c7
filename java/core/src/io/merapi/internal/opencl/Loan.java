package io.merapi.internal.opencl;

import io.merapi.DeviceException;
import io.merapi.internal.diagnostics.Log;
import io.merapi.internal.pool.Nesting;
import java.lang.ref.Reference;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/**
 * What one launch borrows: the copies of its arrays that stay on the device, and the memory of its direct buffers. The
 * native library asks for them once it knows which the kernel uses.
 */
final class Loan {
    /** The entries for each argument in the table of {@link #attach}, as in kept_arrays.c. */
    private static final int WRITTEN = 0;
    private static final int HANDLE = 1;
    private static final int BYTES = 2;
    private static final int ADDRESS = 3;
    private static final int PAGE_LOCKED = 4;
    private static final int ENTRIES = 5;
    private static final Set<String> WARNINGS = ConcurrentHashMap.newKeySet();

    private final ClDevice device;
    private final KeptArrays own;
    /** The native library reads this field. If it is false, it calls this object only if other data stays. */
    private final boolean keeps;
    private Turn turn;
    private List<Object> borrowed;
    private List<Object> holds;
    private Outcome.Ran costs = Outcome.Ran.NOTHING;
    private Outcome obstacle;

    private Loan(ClDevice device, KeptArrays own) {
        this.device = device;
        this.own = own;
        keeps = own != null;
    }

    /** Runs a launch. With {@code own}, which may be null, it also has arrays that stay for it alone. */
    static Outcome during(ClDevice device, KeptArrays own, Function<Loan, Outcome> launch) {
        Loan loan = new Loan(device, own);
        Outcome outcome = Mounted.call(() -> {
            try {
                return launch.apply(loan);
            } finally {
                loan.end();
            }
        });
        if (loan.obstacle != null) {
            return loan.obstacle;
        }
        return loan.costs != Outcome.Ran.NOTHING && outcome instanceof Outcome.Ran ran ? ran.plus(loan.costs) : outcome;
    }

    private void end() {
        BufferSurvey.forget();
        if (turn != null) {
            try {
                holds.forEach(DirectBuffers::release);
            } finally {
                turn.end();
            }
            Reference.reachabilityFence(borrowed);
        }
    }

    /** For the native library: the length that kernels see of an array that is empty in Java. */
    static int lengthOf(Object standIn) {
        Region region = BufferSurvey.regionOf(standIn);
        Stay stay = region == null ? Stays.of(standIn) : null;
        long bytes = region != null ? region.memory().bytes() : stay != null ? stay.bytes() : 0;
        return (int) Math.min(bytes / PrimitiveArrays.elementBytes(standIn), Integer.MAX_VALUE);
    }

    /** For the native library, before it copies the table's objects into a device heap. */
    void evictAmong(ObjectTable table) {
        guarded(() -> {
            costs = costs.plus(Stays.forEach(stay -> table.find(stay.get()) != 0, stay -> {
                warnOfMove(stay, "reaches it through an array of references");
                return stay.bringHome();
            }));
            if (own != null) {
                own.evictAmong(table);
            }
        });
    }

    /** For the native library: waits for the arrays, of which some are null, and fills in where they are. */
    void attach(Object[] arrays, long[] table) {
        guarded(() -> {
            Stays.freeDead();
            List<List<Stay>> stays = Stays.any() || BufferSurvey.hasRegions() ? borrow(arrays, table) : null;
            for (int i = 0; i < arrays.length; i++) {
                if (arrays[i] != null) {
                    place(arrays[i], stays == null ? List.of() : stays.get(i), table, i * ENTRIES);
                }
            }
        });
    }

    /** Returns the stays that each array has a part in. */
    private List<List<Stay>> borrow(Object[] arrays, long[] table) {
        List<List<Stay>> stays = new ArrayList<>(arrays.length);
        borrowed = new ArrayList<>();
        holds = new ArrayList<>();
        turn = new Turn();
        synchronized (Turn.LOCK) {
            for (int i = 0; i < arrays.length; i++) {
                Region region = arrays[i] == null ? null : BufferSurvey.regionOf(arrays[i]);
                Stay stay = arrays[i] == null ? null : Stays.of(arrays[i]);
                stays.add(region != null ? Stays.overlapping(region.memory())
                        : stay != null ? List.of(stay) : List.of());
                if (region != null) {
                    turn.want(region.memory(), table[i * ENTRIES + WRITTEN] != 0);
                    borrowed.add(region);
                }
                for (Stay each : stays.get(i)) {
                    borrowed.add(each.get());
                    turn.want(each);
                }
            }
            turn.begin();
        }
        return stays;
    }

    private void place(Object array, List<Stay> stays, long[] table, int row) {
        boolean written = table[row + WRITTEN] != 0;
        Region region = BufferSurvey.regionOf(array);
        if (region != null) {
            region.buffers().forEach(buffer -> holds.add(DirectBuffers.hold(buffer)));
            table[row + BYTES] = region.memory().bytes();
            table[row + ADDRESS] = region.memory().start();
            table[row + PAGE_LOCKED] = PinnedBlock.isLocked(region.memory(), device) ? 1 : 0;
        }
        for (Stay stay : stays) {
            if (stay.handle() == 0 || stay.refersTo(null)) {
                continue;
            }
            stay.requireIntact();
            if (stay.device().index() != device.index()) {
                costs = costs.plus(written ? stay.bringHome() : stay.download(0, stay.bytes()));
            } else if (stay.javaLaunches.get() > 0 && Nesting.isInsideItem()) {
                costs = costs.plus(stay.bringHome());
            } else if (region != null && !region.memory().equals(stay.memory())) {
                warnOfMove(stay, "uses a buffer that overlaps it without being a part of it");
                costs = costs.plus(stay.bringHome());
            } else {
                table[row + HANDLE] = stay.handle();
                if (written) {
                    stay.expectWrites();
                }
            }
        }
        if (own != null && region == null && stays.isEmpty()) {
            table[row + HANDLE] = own.handleOf(array);
        }
    }

    /** The native library only learns that the launch is off. Its caller learns why from {@link #during}. */
    private void guarded(Runnable step) {
        try {
            step.run();
        } catch (DeviceException e) {
            obstacle = new Outcome.Failed(e.getMessage());
            throw e;
        } catch (UnsupportedOperationException e) {
            obstacle = new Outcome.Declined(e.getMessage());
            throw e;
        } catch (RuntimeException e) {
            obstacle = new Outcome.Threw(e);
            throw e;
        }
    }

    private static void warnOfMove(Stay stay, String reason) {
        if (WARNINGS.add(reason)) {
            Log.warn("Although it is kept, " + stay + " moves for a kernel that " + reason);
        }
    }
}
