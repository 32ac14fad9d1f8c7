package io.merapi.internal.pool;

import java.util.concurrent.atomic.AtomicReferenceArray;

/**
 * Hands out the items of a launch: whole groups, or slices of one if less than a group is wanted. A large launch is
 * divided into a lane for each worker, who turns to the others' only when its own is empty. So launch after launch a
 * thread meets the same data, which its cache may still hold. Within a lane the items come in order.
 */
final class Chunks {
    private static final int ITEMS_WORTH_LANES = 1 << 15;
    /** Keeps the lanes' cursors in different cache lines. */
    private static final int SPACING = 32;

    private final Relay relay;
    private final int volume;
    private final long firstGroup;
    private final long groupCount;
    private final int lanes;
    private final AtomicReferenceArray<Cursor> cursors;

    /** The lane's first group that nobody has begun, and the one before it if that is handed out in slices. */
    private record Cursor(long next, long end, Group sliced) {
        boolean isAtEnd() {
            return next == end && (sliced == null || sliced.isClaimed());
        }
    }

    /** Items by their number in the launch. The group is null unless they are a slice of it. */
    record Chunk(long first, long count, Group group) {
    }

    /** One thread's way through the lanes. */
    final class Taker {
        private int lane;
        private int emptyLanes;

        private Taker(int seat) {
            lane = seat % lanes;
        }

        boolean findsItems() {
            for (; emptyLanes < lanes && cursors.get(lane * SPACING).isAtEnd(); emptyLanes++) {
                lane = (lane + 1) % lanes;
            }
            return emptyLanes < lanes;
        }

        /** Returns at most so many items, or null if none is left. */
        Chunk claim(int wanted) {
            Chunk chunk = null;
            while (chunk == null && findsItems()) {
                chunk = claimAt(lane * SPACING, wanted);
            }
            return chunk;
        }
    }

    Chunks(Relay relay, int volume, long firstGroup, long endGroup, int workers) {
        this.relay = relay;
        this.volume = volume;
        this.firstGroup = firstGroup;
        groupCount = endGroup - firstGroup;
        lanes = groupCount * volume < ITEMS_WORTH_LANES ? 1 : (int) Math.min(workers, groupCount);
        cursors = new AtomicReferenceArray<>((lanes - 1) * SPACING + 1);
        for (int lane = 0; lane < lanes; lane++) {
            cursors.setPlain(lane * SPACING, new Cursor(startOf(lane), startOf(lane + 1), null));
        }
    }

    /** The seat is a number that the thread keeps from launch to launch. */
    Taker takerFor(int seat) {
        return new Taker(seat);
    }

    boolean isEmpty() {
        return !takerFor(0).findsItems();
    }

    /** Returns how many items have been handed out. */
    long claimed() {
        long items = firstGroup * volume;
        for (int lane = 0; lane < lanes; lane++) {
            Cursor at = cursors.get(lane * SPACING);
            items += (at.next() - startOf(lane)) * volume - (at.sliced() == null ? 0 : at.sliced().unclaimed());
        }
        return items;
    }

    private long startOf(int lane) {
        return firstGroup + groupCount / lanes * lane + Math.min(lane, groupCount % lanes);
    }

    private Chunk claimAt(int place, int wanted) {
        while (true) {
            Cursor at = cursors.get(place);
            int first = at.sliced() == null ? volume : at.sliced().claim(wanted);
            if (first < volume) {
                return new Chunk((at.next() - 1) * volume + first, Math.min(wanted, volume - first), at.sliced());
            }
            if (at.next() == at.end()) {
                return null;
            }
            long groups = Math.min(wanted / volume, at.end() - at.next());
            if (groups == 0) {
                cursors.compareAndSet(place, at,
                        new Cursor(at.next() + 1, at.end(), new Group(relay, at.next(), volume, 0)));
            } else if (cursors.compareAndSet(place, at, new Cursor(at.next() + groups, at.end(), null))) {
                return new Chunk(at.next() * volume, groups * volume, null);
            }
        }
    }
}
