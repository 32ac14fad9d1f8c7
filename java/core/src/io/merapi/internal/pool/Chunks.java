package io.merapi.internal.pool;

import java.util.concurrent.atomic.AtomicReference;

/** Hands out the items of a launch in order: whole groups, or slices of one if less than a group is wanted. */
final class Chunks {
    private final Relay relay;
    private final int volume;
    private final long end;
    private final AtomicReference<Cursor> cursor;

    /** The first group that nobody has begun, and the one before it if that is handed out in slices. */
    private record Cursor(long next, Group sliced) {
    }

    /** Items by their number in the launch. The group is null unless they are a slice of it. */
    record Chunk(long first, long count, Group group) {
    }

    Chunks(Relay relay, int volume, long firstGroup, long endGroup) {
        this.relay = relay;
        this.volume = volume;
        end = endGroup;
        cursor = new AtomicReference<>(new Cursor(firstGroup, null));
    }

    /** Returns at most so many items, or null if none is left. */
    Chunk claim(int wanted) {
        while (true) {
            Cursor at = cursor.get();
            int first = at.sliced() == null ? volume : at.sliced().claim(wanted);
            if (first < volume) {
                return new Chunk((at.next() - 1) * volume + first, Math.min(wanted, volume - first), at.sliced());
            }
            if (at.next() == end) {
                return null;
            }
            long groups = Math.min(wanted / volume, end - at.next());
            if (groups == 0) {
                cursor.compareAndSet(at, new Cursor(at.next() + 1, new Group(relay, at.next(), volume, 0)));
            } else if (cursor.compareAndSet(at, new Cursor(at.next() + groups, null))) {
                return new Chunk(at.next() * volume, groups * volume, null);
            }
        }
    }

    boolean isEmpty() {
        Cursor at = cursor.get();
        return at.next() == end && (at.sliced() == null || at.sliced().isClaimed());
    }
}
