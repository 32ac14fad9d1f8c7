package io.merapi.internal.diagnostics;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;

/**
 * Fetches what the native library has written down. That cannot call Java, since it works with arrays pinned and on
 * threads of its own. So each launch fetches when it ends, and the {@link Courier} does for all else.
 */
public final class Journal {
    private static final int CALLS = 1;
    private static final int TIMES = 2;
    private static final int ARRAYS = 4;
    private static final long PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(2);
    private static final int MOST_LINES_IN_A_MESSAGE = 1000;
    private static final ReentrantLock TURN = new ReentrantLock();

    private static volatile boolean started;
    private static long clockOffset;

    private Journal() {
    }

    /** Opens the journal and runs discovery, which is what first calls OpenCL. Called once. */
    public static <T> T openFor(Supplier<T> discovery) {
        int topics = (Tracing.LOGS_CALLS ? CALLS : 0) | (Tracing.TIMELINE != null ? TIMES : 0)
                | (Tracing.PROFILE != null ? TIMES | ARRAYS : 0);
        byte[] folder = Tracing.DUMP == null ? null : Tracing.DUMP.toString().getBytes(StandardCharsets.UTF_8);
        if (!start(topics, folder)) {
            Log.warn("OpenCL is not traced, since memory has run out");
            return discovery.get();
        }
        clockOffset = measureClockOffset();
        started = true;
        return Courier.during(discovery);
    }

    /** Makes a native call in the name of a kernel and of this thread. */
    public static <T> T onBehalfOf(String kernel, Supplier<T> nativeCall) {
        setAuthor(Thread.currentThread().getId(), kernel.getBytes(StandardCharsets.UTF_8));
        try {
            return nativeCall.get();
        } finally {
            setAuthor(0, null);
        }
    }

    /** Hands all that has happened so far to the loggers, the timeline and the profile. */
    static void flush() {
        TURN.lock();
        try {
            deliver(PATIENCE_NANOS);
        } finally {
            TURN.unlock();
        }
    }

    /** The thread whose turn it is may be the one that waits in System.exit, called by a logger. */
    static void flushAtExit() {
        try {
            if (TURN.tryLock(PATIENCE_NANOS, TimeUnit.NANOSECONDS)) {
                try {
                    deliver(0);
                } finally {
                    TURN.unlock();
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private static void deliver(long patienceNanos) {
        byte[] taken = started ? take(patienceNanos) : null;
        List<String> calls = new ArrayList<>();
        for (ByteBuffer rest = Happening.wrap(taken == null ? new byte[0] : taken); rest.hasRemaining();) {
            Happening happening = Happening.read(rest, clockOffset);
            switch (happening.kind()) {
                case WARNING -> Log.warn(happening.text());
                case CALL -> calls.add(describeCall(happening));
                default -> record(happening);
            }
            if (calls.size() == MOST_LINES_IN_A_MESSAGE || !calls.isEmpty() && !rest.hasRemaining()) {
                Log.calls(String.join(System.lineSeparator(), calls));
                calls.clear();
            }
        }
        if (Tracing.TIMELINE != null) {
            Tracing.TIMELINE.flush();
        }
    }

    private static void record(Happening happening) {
        if (Tracing.TIMELINE != null) {
            Tracing.TIMELINE.add(happening);
        }
        if (Tracing.PROFILE != null) {
            Tracing.PROFILE.add(happening);
        }
    }

    private static String describeCall(Happening call) {
        return String.format(Locale.ROOT, "[%s] %s, %.1f us", call.thread() > 0 ? "thread " + call.thread()
                : "native " + -call.thread(), call.text(), (call.end() - call.start()) / 1e3);
    }

    /** The narrowest of a few tries, since the first links the method and any may be preempted. */
    private static long measureClockOffset() {
        long offset = 0;
        long narrowest = Long.MAX_VALUE;
        for (int tries = 0; tries < 8; tries++) {
            long before = System.nanoTime();
            long theirs = now();
            long width = System.nanoTime() - before;
            if (width < narrowest) {
                narrowest = width;
                offset = before + width / 2 - theirs;
            }
        }
        return offset;
    }

    /** Returns false if memory has run out. The folder is in UTF-8, or null. */
    private static native boolean start(int topics, byte[] dumpFolder);

    private static native long now();

    private static native void setAuthor(long thread, byte[] subject);

    /** Returns null if there is nothing. A call that has been running for longer than the patience gets a line. */
    private static native byte[] take(long patienceNanos);
}
