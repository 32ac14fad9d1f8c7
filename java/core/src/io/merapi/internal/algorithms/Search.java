package io.merapi.internal.algorithms;

import io.merapi.Device;
import io.merapi.Parallel.DoubleTerm;
import io.merapi.Parallel.FloatTerm;
import io.merapi.Parallel.IntTerm;
import io.merapi.Parallel.LongTerm;
import io.merapi.WorkItem;

/** Finds the first best term. The operator must return its right operand only if that is strictly better. */
public final class Search {
    private static final int ITEMS = 256;
    private static final int BATCH = 8;
    private static final int TILED_PER_UNIT = 32;

    private Search() {
    }

    public static int argMinInt(Device device, int size, IntTerm term) {
        return indexOfBest(device, size, term, new Terms.OfInt(term, Math::min, Integer.MAX_VALUE));
    }

    public static int argMaxInt(Device device, int size, IntTerm term) {
        return indexOfBest(device, size, term, new Terms.OfInt(term, Math::max, Integer.MIN_VALUE));
    }

    public static int argMinLong(Device device, int size, LongTerm term) {
        return indexOfBest(device, size, term, new Terms.OfLong(term, Math::min, Long.MAX_VALUE));
    }

    public static int argMaxLong(Device device, int size, LongTerm term) {
        return indexOfBest(device, size, term, new Terms.OfLong(term, Math::max, Long.MIN_VALUE));
    }

    // A NaN is kept as it is, because of two NaNs Math may return either, and the search goes by the bits.
    public static int argMinFloat(Device device, int size, FloatTerm term) {
        return indexOfBest(device, size, term,
                new Terms.OfFloat(term, (a, b) -> Float.isNaN(a) ? a : Math.min(a, b), Float.POSITIVE_INFINITY));
    }

    public static int argMaxFloat(Device device, int size, FloatTerm term) {
        return indexOfBest(device, size, term,
                new Terms.OfFloat(term, (a, b) -> Float.isNaN(a) ? a : Math.max(a, b), Float.NEGATIVE_INFINITY));
    }

    public static int argMinDouble(Device device, int size, DoubleTerm term) {
        return indexOfBest(device, size, term,
                new Terms.OfDouble(term, (a, b) -> Double.isNaN(a) ? a : Math.min(a, b), Double.POSITIVE_INFINITY));
    }

    public static int argMaxDouble(Device device, int size, DoubleTerm term) {
        return indexOfBest(device, size, term,
                new Terms.OfDouble(term, (a, b) -> Double.isNaN(a) ? a : Math.max(a, b), Double.NEGATIVE_INFINITY));
    }

    private static int indexOfBest(Device device, int size, Object lambda, Terms terms) {
        return Steps.compute(device, lambda.getClass(), steps -> size == 0 ? -1 : indexOfBest(steps, terms, size));
    }

    private static int indexOfBest(Steps steps, Terms terms, int size) {
        Blocks blocks = steps.isTiled() ? Blocks.ofTree(size, Tile.SIZE, steps.computeUnits() * TILED_PER_UNIT)
                : Blocks.ofTree(steps, size, 1);
        long[] bests = new long[blocks.count()];
        int[] indices = new int[blocks.count()];
        if (steps.isTiled()) {
            steps.launch(new TileSearch(terms, blocks, bests, indices), blocks.groupEach(ITEMS));
        } else {
            steps.launch(new BlockSearch(terms, blocks, bests, indices), blocks.itemEach());
        }
        int winner = 0;
        for (int block = 1; block < bests.length; block++) {
            winner = beats(terms, bests[block], bests[winner]) ? block : winner;
        }
        return indices[winner];
    }

    private static boolean beats(Operator operator, long challenger, long holder) {
        return operator.combine(holder, challenger) != holder;
    }

    record TileSearch(Terms terms, Blocks blocks, long[] bests, int[] indices) implements Runnable {
        @Override
        public void run() {
            WorkItem item = WorkItem.current();
            long[] itemBests = item.localLongs(ITEMS);
            int[] itemIndices = item.localInts(ITEMS);
            int block = item.groupId(0);
            int me = item.localId(0);
            int last = blocks.last(block);
            Best best = new Best(terms, blocks.first(block) + me);
            for (int offset = 0; offset < blocks.span(); offset += BATCH * ITEMS) {
                int first = blocks.first(block) + offset;
                // Without a test between them, an item's loads are all under way at once.
                if (first <= last - (BATCH * ITEMS - 1)) {
                    for (int k = 0; k < BATCH; k++) {
                        best.offer(first + k * ITEMS + me);
                    }
                } else {
                    for (int k = 0; k < BATCH; k++) {
                        if (first + k * ITEMS + me <= last) {
                            best.offer(first + k * ITEMS + me);
                        }
                    }
                }
            }
            itemBests[me] = best.term;
            itemIndices[me] = best.index;
            item.barrier();
            if (me == 0) {
                for (int other = 1; other < ITEMS; other++) {
                    best.merge(itemBests[other], itemIndices[other]);
                }
                bests[block] = best.term;
                indices[block] = best.index;
            }
        }
    }

    /** One item's best term so far. */
    private static final class Best {
        private final Terms terms;
        private long term;
        private int index;

        Best(Terms terms, int firstIndex) {
            this.terms = terms;
            term = terms.identity();
            index = firstIndex;
        }

        /** Indices must ascend. */
        void offer(int later) {
            long better = terms.combine(term, terms.term(later));
            index = better != term ? later : index;
            term = better;
        }

        void merge(long otherTerm, int otherIndex) {
            if (beats(terms, otherTerm, term) || !beats(terms, term, otherTerm) && otherIndex < index) {
                term = otherTerm;
                index = otherIndex;
            }
        }
    }

    record BlockSearch(Terms terms, Blocks blocks, long[] bests, int[] indices) implements Runnable {
        @Override
        public void run() {
            int block = WorkItem.current().globalId(0);
            int last = blocks.last(block);
            long best = terms.identity();
            int found = blocks.first(block);
            for (int index = found; index <= last; index++) {
                long term = terms.term(index);
                if (terms.combine(best, term) != best) {
                    best = term;
                    found = index;
                }
            }
            bests[block] = best;
            indices[block] = found;
        }
    }
}
