package io.merapi.internal.algorithms;

import io.merapi.WorkItem;

/** Two levels of a tree over a group of fan * fan items, each of which brings one value. The fan divides 32. */
final class GroupScan {
    private final Operator operator;
    private final int fan;
    private final Column values;
    private final Column runs;
    private long total;

    GroupScan(Operator operator, int fan) {
        this.operator = operator;
        this.fan = fan;
        values = Column.local(operator.isWide(), padded(fan * fan));
        runs = Column.local(operator.isWide(), fan);
    }

    /** Skips a slot after every 32, so that items which each walk a run use different memory banks. */
    static int padded(int slot) {
        return slot + (slot >> 5);
    }

    /** Returns what precedes this item's value, given what precedes the group's. Every item must call it. */
    long before(long value, long base) {
        WorkItem item = WorkItem.current();
        int me = item.localId(0);
        values.set(padded(me), value);
        item.barrier();
        if (me < fan) {
            int first = padded(me * fan);
            long elders = operator.identity();
            for (int k = 0; k < fan; k++) {
                long next = operator.combine(elders, values.get(first + k));
                values.set(first + k, elders);
                elders = next;
            }
            runs.set(me, elders);
        }
        item.barrier();
        long earlierRuns = operator.identity();
        total = earlierRuns;
        for (int k = 0; k < fan; k++) {
            earlierRuns = k == me / fan ? total : earlierRuns;
            total = operator.combine(total, runs.get(k));
        }
        return operator.combine(operator.combine(base, earlierRuns), values.get(padded(me)));
    }

    /** Returns the fold of the values of the last call. */
    long total() {
        return total;
    }
}
