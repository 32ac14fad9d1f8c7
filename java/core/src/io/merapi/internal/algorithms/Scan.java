package io.merapi.internal.algorithms;

import static io.merapi.internal.algorithms.Fold.LEAF;
import static io.merapi.internal.algorithms.Tree.FAN;

import io.merapi.WorkItem;

/** Gives a sink, for each index, the fold of the terms up to it, in the order of the {@link Tree}. */
final class Scan {
    /** Less than this is not worth a thread of its own. */
    private static final int MIN_WALKED_SPAN = 1 << 15;

    private Scan() {
    }

    /** Whether an index's own term counts. */
    enum Kind { INCLUSIVE, EXCLUSIVE }

    /** What precedes each block, in an array that may be scratch, and the fold of all. */
    record Bases(long[] ofBlocks, long total) {
    }

    /** Reads the terms twice. The sink may overwrite the term of its index. */
    static void run(Steps steps, Terms terms, int size, Kind kind, Sink sink) {
        Blocks blocks = Blocks.ofTree(steps, size, steps.isTiled() ? Tile.SIZE : MIN_WALKED_SPAN);
        long[] bases = blocks.count() == 1 ? new long[] {terms.identity()} : bases(steps, terms, blocks).ofBlocks();
        ofEach(steps, terms, blocks, bases, kind, sink);
    }

    static Bases bases(Steps steps, Terms terms, Blocks blocks) {
        if (blocks.count() <= Folded.MAX_ON_HOST) {
            long[] folds = Fold.ofEach(steps, terms, blocks, new long[blocks.count()]);
            return new Bases(folds, Tree.scan(terms, folds));
        }
        Folded folded = Folded.onDevice(steps, terms, blocks);
        Blocks above = blocks.above(steps);
        Bases upper = bases(steps, folded, above);
        ofEach(steps, folded, above, upper.ofBlocks(), Kind.EXCLUSIVE, new Column.OfLong(folded.folds()));
        return new Bases(folded.folds(), upper.total());
    }

    /** Scans each block, given what precedes it. */
    static void ofEach(Steps steps, Terms terms, Blocks blocks, long[] bases, Kind kind, Sink sink) {
        boolean inclusive = kind == Kind.INCLUSIVE;
        if (steps.isTiled()) {
            int tiles = Blocks.ceilDiv(blocks.span(), Tile.SIZE);
            steps.launch(new TileScan(terms, blocks, tiles, bases, inclusive, sink), blocks.groupEach(Tile.ITEMS));
        } else {
            int leaves = Blocks.ceilDiv(blocks.span(), LEAF);
            steps.launch(new BlockScan(terms, blocks, leaves, bases, inclusive, sink), blocks.itemEach());
        }
    }

    record TileScan(Terms terms, Blocks blocks, int tiles, long[] bases, boolean inclusive, Sink sink)
            implements Runnable {
        @Override
        public void run() {
            int block = WorkItem.current().groupId(0);
            int last = blocks.last(block);
            long base = bases[block];
            Tile tile = new Tile(terms);
            Cascade cascade = new Cascade(terms);
            for (int t = 0; t < tiles; t++) {
                int first = blocks.first(block) + t * Tile.SIZE;
                tile.load(first, last);
                cascade.add(tile.scan(cascade.beforeNext(base), inclusive));
                tile.store(first, last, sink);
            }
        }
    }

    record BlockScan(Terms terms, Blocks blocks, int leaves, long[] bases, boolean inclusive, Sink sink)
            implements Runnable {
        @Override
        public void run() {
            int block = WorkItem.current().globalId(0);
            int last = blocks.last(block);
            Cascade cascade = new Cascade(terms);
            for (int leaf = 0; leaf < leaves; leaf++) {
                int first = blocks.first(block) + leaf * LEAF;
                if (first <= last) {
                    cascade.add(scanLeaf(first, last, cascade.beforeNext(bases[block])));
                }
            }
        }

        private long scanLeaf(int first, int last, long base) {
            long leaf = terms.identity();
            for (int r = 0; r < FAN; r++) {
                long before = terms.combine(base, leaf);
                long run = terms.identity();
                for (int k = 0; k < FAN; k++) {
                    int index = first + r * FAN + k;
                    if (index <= last) {
                        long next = terms.combine(run, terms.term(index));
                        sink.set(index, terms.combine(before, inclusive ? next : run));
                        run = next;
                    }
                }
                leaf = terms.combine(leaf, run);
            }
            return leaf;
        }
    }
}
