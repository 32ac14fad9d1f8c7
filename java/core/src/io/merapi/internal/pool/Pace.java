package io.merapi.internal.pool;

/** Sizes one worker's chunks by how long its last one took. */
final class Pace {
    /** Short enough for workers to end together, and for a fault or a cancellation to be noticed soon. */
    private static final float LONG_CHUNK_NANOS = 100_000;
    /** Long enough to pay for claiming it. */
    private static final float SHORT_CHUNK_NANOS = 4_000;
    /** What claiming a chunk among busy workers can cost. */
    private static final long CLAIM_NANOS = 500;
    private static final int CHUNKS_PER_WORKER = 16;
    /** The next items may cost far more than the last, so these three bound what a wrong guess can do. */
    private static final int MAX_GROWTH = 8;
    private static final int MIN_CHUNKS = 4;
    private static final int MAX_ITEMS = 1 << 16;

    private final int fairSize;
    private final int maxSize;
    private final long started = System.nanoTime();
    private long lastEnded = started;
    private long items;
    private long chunks;
    private int size;

    Pace(long total, int workers, float nanosPerItem) {
        maxSize = (int) Math.min(MAX_ITEMS, Math.max(1, total / MIN_CHUNKS));
        fairSize = (int) Math.min(maxSize, total / workers / CHUNKS_PER_WORKER);
        size = Math.max(1, Math.min(fairSize, (int) (LONG_CHUNK_NANOS / nanosPerItem)));
    }

    int size() {
        return size;
    }

    /** Notes that a chunk has ended. It is smaller than was asked for if it was the rest of a group. */
    void ran(long count) {
        long now = System.nanoTime();
        float itemsPerNano = count / (float) Math.max(1, now - lastEnded);
        lastEnded = now;
        items += count;
        chunks++;
        float wanted = Math.min(itemsPerNano * LONG_CHUNK_NANOS, Math.max(fairSize, itemsPerNano * SHORT_CHUNK_NANOS));
        size = Math.max(1, Math.min((int) wanted, Math.min(maxSize, size * MAX_GROWTH)));
    }

    long elapsedNanos() {
        return lastEnded - started;
    }

    /** Leaves out the cost of sharing, or a brief launch that once had help would never look brief again. */
    float nanosPerItem() {
        return Math.max(0, elapsedNanos() - chunks * CLAIM_NANOS) / (float) Math.max(1, items);
    }
}
