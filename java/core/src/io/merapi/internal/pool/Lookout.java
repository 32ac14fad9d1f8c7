package io.merapi.internal.pool;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.LockSupport;

/** Watches the launches that began without help because they looked brief, in case one is held up inside an item. */
final class Lookout extends Sleeper {
    private static final long ROUND_NANOS = 1_000_000;
    /** While launches keep coming it stays awake, so that none of them pays for waking it. */
    private static final int IDLE_ROUNDS = 20;
    private static final Lookout INSTANCE = new Lookout();

    private final Queue<Launch> watched = new ConcurrentLinkedQueue<>();
    private volatile boolean used;

    private Lookout() {
        super("merapi-lookout");
    }

    static void watch(Launch launch) {
        INSTANCE.watched.add(launch);
        if (!INSTANCE.used) {
            INSTANCE.used = true;
        }
        INSTANCE.wake();
    }

    static void forget(Launch launch) {
        INSTANCE.watched.remove(launch);
    }

    @Override
    void work() {
        for (int idle = 0; idle < IDLE_ROUNDS; idle = used || hasWork() ? 0 : idle + 1) {
            used = false;
            watched.forEach(Launch::sighted);
            Thread.interrupted(); // or park would not wait
            LockSupport.parkNanos(this, ROUND_NANOS);
        }
    }

    @Override
    boolean hasWork() {
        return !watched.isEmpty();
    }
}
