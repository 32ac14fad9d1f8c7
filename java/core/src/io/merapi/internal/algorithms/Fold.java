package io.merapi.internal.algorithms;

import static io.merapi.internal.algorithms.Tree.FAN;

import io.merapi.WorkItem;

/** Folds each block of terms in the order of the {@link Tree}. */
final class Fold {
    /** The terms that a lone item takes at a time. */
    static final int LEAF = FAN * FAN;

    private Fold() {
    }

    /** Fills the folds and returns them. */
    static long[] ofEach(Steps steps, Terms terms, Blocks blocks, long[] folds) {
        if (steps.isTiled()) {
            int tiles = Blocks.ceilDiv(blocks.span(), Tile.SIZE);
            steps.launch(new TileFold(terms, blocks, tiles, folds), blocks.groupEach(Tile.ITEMS));
        } else {
            int leaves = Blocks.ceilDiv(blocks.span(), LEAF);
            steps.launch(new BlockFold(terms, blocks, leaves, folds), blocks.itemEach());
        }
        return folds;
    }

    record TileFold(Terms terms, Blocks blocks, int tiles, long[] folds) implements Runnable {
        @Override
        public void run() {
            WorkItem item = WorkItem.current();
            int block = item.groupId(0);
            Tile tile = new Tile(terms);
            Cascade cascade = new Cascade(terms);
            for (int t = 0; t < tiles; t++) {
                tile.load(blocks.first(block) + t * Tile.SIZE, blocks.last(block));
                cascade.add(tile.fold());
            }
            if (item.localId(0) == 0) {
                folds[block] = cascade.total();
            }
        }
    }

    record BlockFold(Terms terms, Blocks blocks, int leaves, long[] folds) implements Runnable {
        @Override
        public void run() {
            int block = WorkItem.current().globalId(0);
            int last = blocks.last(block);
            Cascade cascade = new Cascade(terms);
            for (int leaf = 0; leaf < leaves; leaf++) {
                int first = blocks.first(block) + leaf * LEAF;
                if (first <= last - (LEAF - 1)) {
                    cascade.add(whole(first));
                } else if (first <= last) {
                    cascade.add(partial(first, last));
                }
            }
            folds[block] = cascade.total();
        }

        private long whole(int first) {
            long leaf = terms.identity();
            for (int r = 0; r < FAN; r++) {
                long run = terms.identity();
                for (int k = 0; k < FAN; k++) {
                    run = terms.combine(run, terms.term(first + r * FAN + k));
                }
                leaf = terms.combine(leaf, run);
            }
            return leaf;
        }

        private long partial(int first, int last) {
            long leaf = terms.identity();
            for (int r = 0; r < FAN && first + r * FAN <= last; r++) {
                long run = terms.identity();
                for (int k = 0; k < FAN; k++) {
                    int index = first + r * FAN + k;
                    run = index <= last ? terms.combine(run, terms.term(index)) : run;
                }
                leaf = terms.combine(leaf, run);
            }
            return leaf;
        }
    }
}
