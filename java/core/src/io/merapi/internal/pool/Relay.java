package io.merapi.internal.pool;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * The items of a launch that others wait for at a barrier, and that have no thread yet. Threads take them before any
 * other work, and a new one starts only while too few can run. So those that one group releases serve the next without
 * sleeping in between.
 */
final class Relay {
    /** Bounds the threads that wait at barriers, however many workers there are. One group may exceed it. */
    private static final int MAX_ITEM_THREADS = 4096;

    private final Launch launch;
    private final int volume;
    private final int wanted;
    private final Queue<Chunks.Chunk> items = new ConcurrentLinkedQueue<>();
    /** The launch's threads that are not at a barrier. After a fault it may be too low, which does no harm. */
    private final AtomicInteger running = new AtomicInteger(1);

    Relay(Launch launch, int volume, int workers) {
        this.launch = launch;
        this.volume = volume;
        wanted = Math.max(1, Math.min(workers, MAX_ITEM_THREADS / volume));
    }

    void add(Group group, int from, int to) {
        for (int index = from; index < to; index++) {
            items.add(new Chunks.Chunk(group.number() * volume + index, 1, group));
        }
    }

    /** Returns null if there is none. */
    Chunks.Chunk take() {
        Chunks.Chunk item = items.poll();
        while (item != null && item.group().isAbandoned()) {
            item = items.poll();
        }
        if (item != null) {
            recruit();
        }
        return item;
    }

    /** Notes that threads have joined the launch, or have been released from a barrier. */
    void resumed(int threads) {
        running.addAndGet(threads);
    }

    /** Notes that the calling thread is about to wait at a barrier, or to leave the launch. */
    void paused() {
        running.decrementAndGet();
        recruit();
    }

    /** Ends the groups that wait for a thread. */
    void abandon() {
        for (Chunks.Chunk item = items.poll(); item != null; item = items.poll()) {
            item.group().abandon();
        }
    }

    private void recruit() {
        for (int seen = running.get(); seen < wanted && !items.isEmpty(); seen = running.get()) {
            if (running.compareAndSet(seen, seen + 1)) {
                launch.startItemThread();
                return;
            }
        }
    }
}
