package io.merapi.drivers;

import io.merapi.Device;
import java.util.concurrent.TimeUnit;
import java.util.logging.Level;
import java.util.logging.Logger;

/**
 * A program that fails each place where the native library allocates or starts a thread, and prints how many there
 * were. It needs the library that is linked with {@code tests/c/allocator}. Its arguments are the faulty driver, the
 * scenarios, and whether memory stays exhausted for the rest of a launch.
 */
final class AllocationSweep {
    private static final Logger LOG = Logger.getLogger("io.merapi");
    private static final String SHORTAGE = "(out of|no) (native )?memory|cannot start a thread";
    /** Idle threads own a block each until they end. */
    private static final long LAST_FREE_NANOS = TimeUnit.SECONDS.toNanos(10);

    private AllocationSweep() {
    }

    public static void main(String[] arguments) throws InterruptedException {
        LOG.setLevel(Level.OFF);
        FaultyDriver.attach(arguments[0]);
        Device.best();
        boolean exhausts = Boolean.parseBoolean(arguments[2]);
        System.out.println("discovery " + sweepDiscovery(exhausts));
        for (Scenario scenario : Scenario.parse(arguments[1])) {
            System.out.println(scenario + " " + sweep(scenario, exhausts));
        }
        unload();
        for (long end = System.nanoTime() + LAST_FREE_NANOS; !listBlocks().isEmpty(); Thread.sleep(20)) {
            if (System.nanoTime() > end) {
                throw new AssertionError("never freed, by their callers' offsets for addr2line:" + listBlocks());
            }
        }
        if (FaultyDriver.count("live") + FaultyDriver.count("misuses") != 0) {
            throw new AssertionError(FaultyDriver.count("live") + " OpenCL objects are left, and "
                    + FaultyDriver.count("misuses") + " were used after their release");
        }
    }

    /** A shortage must never pass for a machine with fewer devices, or with other problems. */
    private static int sweepDiscovery(boolean exhausts) {
        String truth = describeMachine();
        int total = 0;
        for (int failures = 1; failures > 0; total += failures) {
            arm(exhausts);
            String description = describeMachine();
            failures = disarm();
            if (!description.equals(truth) && !description.matches("(?s).*(" + SHORTAGE + ").*")) {
                throw new AssertionError("found\n" + description + "in place of\n" + truth);
            }
        }
        return total;
    }

    private static int sweep(Scenario scenario, boolean exhausts) {
        int total = 0;
        for (int failures = 1; failures > 0; total += failures) {
            arm(exhausts);
            Ending ending = Ending.of(scenario);
            failures = disarm();
            if (failures == 0 && ending.kind() != Ending.Kind.RAN) {
                throw new AssertionError(scenario + " has not recovered: " + ending);
            }
            ending.requireReasons(SHORTAGE);
        }
        return total;
    }

    private static native void arm(boolean exhausts);

    /** Returns how many places have failed since it was armed. */
    private static native int disarm();

    /** Runs a discovery and a diagnosis of their own, and returns the results or the failure. */
    private static native String describeMachine();

    /** Does what the JVM would if Merapi's class loader were collected. */
    private static native void unload();

    private static native String listBlocks();
}
