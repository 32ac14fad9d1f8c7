package io.merapi.internal.diagnostics;

import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;

/**
 * Delivers the journal when no launch does: while one hangs or is long, and at exit. Its thread ends when Merapi falls
 * idle, and its shutdown hook holds Merapi weakly, so Merapi's class loader can be collected.
 */
final class Courier {
    private static final long PERIOD_NANOS = TimeUnit.MILLISECONDS.toNanos(100);
    private static final int IDLE_PERIODS = 5;
    /** The profile as it was when Merapi last fell idle. */
    private static final AtomicReference<String> LAST_PROFILE = new AtomicReference<>("");
    /** The hook prints it. */
    private static final Object FAREWELL = new Object() {
        @Override
        public String toString() {
            Journal.flushAtExit();
            return profile();
        }
    };

    private static int tasks;
    private static int idlePeriods;
    private static boolean hasThread;
    private static boolean hasHook;

    private Courier() {
    }

    /** Runs a task that may write to the journal or add to the profile. */
    static <T> T during(Supplier<T> task) {
        begin();
        try {
            return task.get();
        } finally {
            end();
        }
    }

    private static synchronized void begin() {
        if (!hasHook) {
            hasHook = true;
            loadClasses();
            addHook();
        }
        if (!hasThread) {
            DetachedThreads.daemon("merapi-trace", Courier::deliverUntilIdle).start();
            hasThread = true;
        }
        tasks++;
    }

    private static synchronized void end() {
        tasks--;
        idlePeriods = 0;
    }

    /** The thread and the hook may first need them after the application has closed Merapi's class loader. */
    private static void loadClasses() {
        List.of(Advice.class, Evidence.class, Happening.class, Journal.class, KernelProfile.class, Log.class,
                Profile.class, Spans.class, Timeline.class, Units.class).forEach(Class::getNestMembers);
    }

    private static void addHook() {
        try {
            Runtime.getRuntime().addShutdownHook(DetachedThreads.printer("merapi-trace-exit", FAREWELL, LAST_PROFILE));
        } catch (IllegalStateException alreadyExiting) {
            if (Tracing.PROFILE != null) {
                Log.warn("-Dmerapi.profile prints nothing, since the JVM was exiting when Merapi was first used");
            }
        }
    }

    private static void deliverUntilIdle() {
        do {
            LockSupport.parkNanos(PERIOD_NANOS);
            Thread.interrupted(); // else parking would not wait any more
            Journal.flush();
        } while (goesOn());
    }

    private static synchronized boolean goesOn() {
        if (tasks == 0 && ++idlePeriods >= IDLE_PERIODS) {
            hasThread = false;
            LAST_PROFILE.set(profile());
        }
        return hasThread;
    }

    private static String profile() {
        return Tracing.PROFILE == null ? "" : Tracing.PROFILE.report();
    }
}
