package io.merapi.internal.algorithms;

import static io.merapi.internal.algorithms.GroupScan.padded;
import static io.merapi.internal.algorithms.Tree.FAN;

import io.merapi.WorkItem;

/**
 * Three levels of the {@link Tree} in local memory. Neighbouring items load and store neighbouring indices, and in
 * between each works on a run.
 */
final class Tile {
    static final int ITEMS = FAN * FAN;
    static final int SIZE = ITEMS * FAN;

    private final Terms terms;
    private final Column slots;
    private final GroupScan group;
    private final int me = WorkItem.current().localId(0);

    Tile(Terms terms) {
        this.terms = terms;
        slots = Column.local(terms.isWide(), padded(SIZE));
        group = new GroupScan(terms, FAN);
    }

    /** Takes the terms from first on, and the identity for those after last. */
    void load(int first, int last) {
        // Without a test between them, an item's loads are all under way at once.
        if (first <= last - (SIZE - 1)) {
            for (int k = 0; k < FAN; k++) {
                slots.set(slot(k), terms.term(first + k * ITEMS + me));
            }
        } else {
            for (int k = 0; k < FAN; k++) {
                int index = first + k * ITEMS + me;
                slots.set(slot(k), index <= last ? terms.term(index) : terms.identity());
            }
        }
        WorkItem.current().barrier();
    }

    long fold() {
        group.before(foldRun(), terms.identity());
        return group.total();
    }

    /** Replaces each term with the fold of all up to it, given what precedes the tile. Returns as {@link #fold}. */
    long scan(long base, boolean inclusive) {
        long before = group.before(foldRun(), base);
        int first = padded(me * FAN);
        long run = terms.identity();
        for (int k = 0; k < FAN; k++) {
            long next = terms.combine(run, slots.get(first + k));
            slots.set(first + k, terms.combine(before, inclusive ? next : run));
            run = next;
        }
        WorkItem.current().barrier();
        return group.total();
    }

    void store(int first, int last, Sink sink) {
        for (int k = 0; k < FAN; k++) {
            int index = first + k * ITEMS + me;
            if (index <= last) {
                sink.set(index, slots.get(slot(k)));
            }
        }
    }

    private long foldRun() {
        int first = padded(me * FAN);
        long run = slots.get(first);
        for (int k = 1; k < FAN; k++) {
            run = terms.combine(run, slots.get(first + k));
        }
        return run;
    }

    private int slot(int k) {
        return k * padded(ITEMS) + padded(me);
    }
}
