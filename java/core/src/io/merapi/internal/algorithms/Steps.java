package io.merapi.internal.algorithms;

import io.merapi.Device;
import io.merapi.DeviceException;
import io.merapi.Execution;
import io.merapi.Range;
import io.merapi.internal.Control;
import io.merapi.internal.Engine;
import io.merapi.internal.Entry;
import io.merapi.internal.Job;
import io.merapi.internal.Workspace;
import io.merapi.internal.opencl.Lease;
import io.merapi.internal.opencl.Outcome;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * The launches of one algorithm on one device. If the device declines any of them, the whole algorithm starts again on
 * the thread pool, with the kernels that suit it. So between its launches an algorithm must leave the caller's arrays
 * in a state from which it can start.
 */
final class Steps {
    private static final String KERNELS_PROPERTY = "merapi.parallel";
    private static final int TILED_LOCAL_BYTES = 32 << 10;
    /** Keeps counts of blocks and items from overflowing, whatever a driver claims. */
    private static final int MAX_UNITS = 4096;

    private final Device device;
    private final Class<?> subject;
    /** Null if the algorithm runs to its end. */
    private final Control control;
    private final boolean tiled;
    private Workspace workspace;
    /** Whether the algorithm can start again from the Java heap, whatever the device has lost. */
    private boolean hostHasStart;
    private Outcome.Ran costs = Outcome.Ran.NOTHING;

    private Steps(Device device, Class<?> subject, Control control) {
        this.control = control;
        this.device = device;
        this.subject = subject;
        tiled = wantsTiles(device) && device.isOpenCl();
    }

    /**
     * Runs an algorithm that works in place. An interrupt does not end it, since half a launch would lose elements.
     * Messages name the subject, and translations last as long as it does.
     */
    static Execution execute(Device device, Class<?> subject, Consumer<Steps> algorithm) {
        return run(device, subject, null, algorithm);
    }

    /** Runs an algorithm that only has a result, unless the thread is interrupted. */
    static <T> T compute(Device device, Class<?> subject, Function<Steps, T> algorithm) {
        Result<T> result = new Result<>();
        run(device, subject, new Control(null, null), steps -> result.value = algorithm.apply(steps));
        return result.value;
    }

    private static Execution run(Device device, Class<?> subject, Control control, Consumer<Steps> algorithm) {
        Entry named = Entry.of(new Nothing(), subject);
        return Engine.execute(named, device, chosen -> new Steps(chosen, subject, control).attempt(algorithm));
    }

    boolean isTiled() {
        return tiled;
    }

    boolean isOpenCl() {
        return device.isOpenCl();
    }

    int computeUnits() {
        return Math.min(Math.max(device.computeUnits(), 1), MAX_UNITS);
    }

    Workspace workspace() {
        if (workspace == null) {
            workspace = new Workspace(device);
        }
        return workspace;
    }

    /** Keeps the caller's arrays, which the algorithm changes, on the device until it ends. Called once. */
    void workOn(Object... arrays) {
        // Of two arrays, one may have come home at another stage than the other, so both must come home at the end.
        hostHasStart = arrays.length == 1 && Lease.deviceOf(arrays[0]).isEmpty();
        for (Object array : arrays) {
            workspace().keep(array);
        }
    }

    void launch(Runnable kernel, Range range) {
        Job job = Job.of(Entry.of(kernel, subject), range);
        Outcome outcome = Engine.attempt(control == null ? job : job.withControl(control), device);
        if (!(outcome instanceof Outcome.Ran ran)) {
            throw new Stopped(outcome);
        }
        costs = costs.plus(ran);
        // Such an algorithm calls the user's terms in its first launch, and after that writes only data of its own.
        hostHasStart |= control != null;
    }

    private Outcome attempt(Consumer<Steps> algorithm) {
        Outcome outcome = null;
        try {
            outcome = outcomeOf(algorithm);
        } finally {
            if (workspace != null) {
                if (hostHasStart && !(outcome instanceof Outcome.Ran)) {
                    workspace.abandon();
                }
                workspace.close();
            }
        }
        if (outcome instanceof Outcome.Failed failed && hostHasStart) {
            return new Outcome.Declined(failed.reason());
        }
        return outcome instanceof Outcome.Ran && workspace != null ? costs.plus(workspace.costs()) : outcome;
    }

    private Outcome outcomeOf(Consumer<Steps> algorithm) {
        try {
            algorithm.accept(this);
            return costs;
        } catch (Stopped stopped) {
            return stopped.outcome;
        } catch (DeviceException fromWorkspace) {
            return new Outcome.Declined(fromWorkspace.getMessage());
        }
    }

    private static boolean wantsTiles(Device device) {
        String value = System.getProperty(KERNELS_PROPERTY, "");
        return switch (value.strip().toLowerCase(Locale.ROOT)) {
            case "", "auto" -> device.type() != Device.Type.CPU && device.maxGroupSize() >= TileOrder.ITEMS
                    && device.localMemoryBytes() >= TILED_LOCAL_BYTES;
            case "tiles" -> true;
            case "blocks" -> false;
            default -> throw new IllegalArgumentException(
                    "-D" + KERNELS_PROPERTY + "=" + value + " is unknown; the choices are auto, tiles, blocks");
        };
    }

    private record Nothing() implements Runnable {
        @Override
        public void run() {
        }
    }

    private static final class Result<T> {
        private T value;
    }

    /** Leaves an algorithm whose launch did not succeed. */
    private static final class Stopped extends RuntimeException {
        private static final long serialVersionUID = 1;

        private final transient Outcome outcome;

        Stopped(Outcome outcome) {
            super(null, null, false, false);
            this.outcome = outcome;
        }
    }
}
