package io.merapi.endurance;

import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/** Threads that divide by zero and dereference null all the time, which the JVM notices only by its signal handlers. */
final class Traps {
    /** The interpreter traps every time, where compiled code soon learns to test. */
    static final List<String> OPTIONS = List.of("-XX:CompileCommand=quiet",
            "-XX:CompileCommand=exclude," + Traps.class.getName() + "::trapBy*");
    private static final long PAUSE_NANOS = 1_000_000;
    private static final AtomicLong THROWN = new AtomicLong();
    private static final AtomicLong MISSED = new AtomicLong();
    private static volatile int zero;
    private static volatile int[] nothing;
    private static volatile int sink;

    private Traps() {
    }

    static void begin() {
        repeat(() -> expect(ArithmeticException.class, Traps::trapByZero));
        repeat(() -> expect(NullPointerException.class, Traps::trapByNull));
    }

    /** Returns what was seen so far, unless that is a failure. */
    static String report() {
        expect(ArithmeticException.class, Traps::trapByZero);
        expect(NullPointerException.class, Traps::trapByNull);
        Verdict.require(MISSED.get() == 0, MISSED + " null checks and divisions by zero did not throw");
        return THROWN + " null checks and divisions by zero on other threads all threw";
    }

    private static void trapByZero() {
        sink = 7 / zero;
    }

    private static void trapByNull() {
        sink = nothing.length;
    }

    private static void expect(Class<? extends RuntimeException> kind, Runnable trap) {
        try {
            trap.run();
            MISSED.incrementAndGet();
        } catch (RuntimeException e) {
            (kind.isInstance(e) ? THROWN : MISSED).incrementAndGet();
        }
    }

    private static void repeat(Runnable action) {
        Thread thread = new Thread(() -> {
            while (true) {
                action.run();
                LockSupport.parkNanos(PAUSE_NANOS);
            }
        }, "traps");
        thread.setDaemon(true);
        thread.start();
    }
}
