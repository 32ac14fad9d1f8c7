package io.merapi.endurance;

import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;

/** How a check fails: by an {@code AssertionError} that says why. */
final class Verdict {
    private static final long POLL_MILLIS = 50;

    private Verdict() {
    }

    static void require(boolean holds, String otherwise) {
        if (!holds) {
            throw new AssertionError(otherwise);
        }
    }

    /** Asks again until it holds, and returns whether it did in time. */
    static boolean comesTrue(long seconds, Callable<Boolean> condition) throws Exception {
        long start = System.nanoTime();
        while (!condition.call()) {
            if (System.nanoTime() - start > TimeUnit.SECONDS.toNanos(seconds)) {
                return false;
            }
            Thread.sleep(POLL_MILLIS);
        }
        return true;
    }
}
