package io.merapi.internal.algorithms;

import static io.merapi.internal.algorithms.GroupScan.padded;
import static io.merapi.internal.algorithms.SortPass.DIGITS;

import io.merapi.WorkItem;

/**
 * Sorts the slots of a group's successive tiles by their digits, stably, and tells where each goes in the whole array.
 * OpenCL 1.2 has no vote among items, so it sorts by half a digit twice, with counters for each item.
 */
final class TileOrder {
    static final int ITEMS = DIGITS;
    /** An item's count of one half-digit has four bits. */
    static final int MAX_PER_ITEM = 15;

    // An entry holds, from its low end, a slot, its digit, and for a while a rank.
    private static final int SLOT_BITS = 12;
    private static final int SLOT_MASK = (1 << SLOT_BITS) - 1;
    private static final int RANK_SHIFT = SLOT_BITS + SortPass.DIGIT_BITS;
    private static final int UNRANKED_MASK = (1 << RANK_SHIFT) - 1;
    /** An item's word w counts half-digit w in its low 16 bits, and w + 8 in the high ones. */
    private static final int WORDS = 8;

    private final int perItem;
    private final int me = WorkItem.current().localId(0);
    private final int[] entries = new int[MAX_PER_ITEM];
    /** Holds counters and entries by turns. */
    private final int[] shared;
    private final GroupScan group = new GroupScan(new IntSum(), 16);
    // For each digit: the ranks that it has in this tile, and what turns those into places.
    private final int[] starts = WorkItem.current().localInts(DIGITS);
    private final int[] ends = WorkItem.current().localInts(DIGITS);
    private final int[] offsets = WorkItem.current().localInts(DIGITS);
    /** Where the next key goes whose digit is this item's id. */
    private int nextPlace;

    /** A tile has perItem slots for each item, which is at least 9 so that the counters fit. */
    TileOrder(int perItem, int firstPlace) {
        this.perItem = perItem;
        shared = WorkItem.current().localInts(perItem * ITEMS);
        nextPlace = firstPlace;
    }

    /** Gives the digit of slot me * perItem + k. */
    void enter(int k, int digit) {
        entries[k] = digit << SLOT_BITS | me * perItem + k;
    }

    /** Every item must call it, and reach a barrier before the next call. */
    void sort() {
        sortIntoShared(SLOT_BITS);
        for (int k = 0; k < perItem; k++) {
            entries[k] = shared[me * perItem + k];
        }
        barrier();
        sortIntoShared(SLOT_BITS + 4);
        findOffsets();
    }

    /** Returns the slot of rank k * ITEMS + me. */
    int slot(int k) {
        return withinTile(entries[k]);
    }

    /** Returns where that slot goes. */
    int place(int k) {
        return offsets[digitOf(entries[k])] + k * ITEMS + me;
    }

    private void sortIntoShared(int shift) {
        long counts = 0;
        for (int k = 0; k < perItem; k++) {
            int counter = (entries[k] >> shift & 15) * 4;
            entries[k] |= ((int) (counts >>> counter) & 15) << RANK_SHIFT;
            counts += 1L << counter;
        }
        for (int w = 0; w < WORDS; w++) {
            shared[word(w)] = (int) counts >> 4 * w & 15 | ((int) (counts >>> 32) >> 4 * w & 15) << 16;
        }
        barrier();
        scanCounters();
        for (int k = 0; k < perItem; k++) {
            int half = entries[k] >> shift;
            int before = shared[word(half & 7)] >>> (half & 8) * 2;
            entries[k] += before << RANK_SHIFT;
        }
        barrier();
        for (int k = 0; k < perItem; k++) {
            shared[withinTile(entries[k] >>> RANK_SHIFT)] = entries[k] & UNRANKED_MASK;
        }
        barrier();
    }

    /** Replaces each count with the sum of those of lesser half-digits, and of earlier items with the same. */
    private void scanCounters() {
        int first = padded(me * WORDS);
        int sum = 0;
        for (int w = 0; w < WORDS; w++) {
            sum += shared[first + w];
        }
        int before = (int) group.before(sum, 0);
        before += (int) group.total() << 16;
        for (int w = 0; w < WORDS; w++) {
            int count = shared[first + w];
            shared[first + w] = before;
            before += count;
        }
        barrier();
    }

    private void findOffsets() {
        for (int k = 0; k < perItem; k++) {
            int rank = k * ITEMS + me;
            entries[k] = shared[rank];
            int digit = digitOf(entries[k]);
            int previous = digitOf(shared[Math.max(rank - 1, 0)]);
            if (digit != previous) {
                starts[digit] = rank;
                ends[previous] = rank;
            }
        }
        if (me == ITEMS - 1) {
            ends[digitOf(entries[perItem - 1])] = perItem * ITEMS;
        }
        barrier();
        offsets[me] = nextPlace - starts[me];
        nextPlace += ends[me] - starts[me];
        starts[me] = 0;
        ends[me] = 0;
        barrier();
    }

    private int word(int w) {
        return w * padded(ITEMS) + padded(me);
    }

    /** The minimum never applies, but lets the compiler prove the index. */
    private int withinTile(int lowBits) {
        return Math.min(lowBits & SLOT_MASK, perItem * ITEMS - 1);
    }

    private static int digitOf(int entry) {
        return entry >> SLOT_BITS & (DIGITS - 1);
    }

    private static void barrier() {
        WorkItem.current().barrier();
    }

    private record IntSum() implements Counting {
    }
}
