package io.merapi.internal.algorithms;

/** The folds of blocks, as the terms of the levels above them. */
record Folded(Operator operator, long[] folds) implements Terms {
    /** Up to here the host combines them sooner than another launch would. */
    static final int MAX_ON_HOST = 2048;

    /** Folds each block into scratch memory. The terms may be those of another level. */
    static Folded onDevice(Steps steps, Terms terms, Blocks blocks) {
        long[] folds = Fold.ofEach(steps, terms, blocks, steps.workspace().longs(blocks.count()));
        return new Folded(terms instanceof Folded lower ? lower.operator : terms, folds);
    }

    @Override
    public long term(int index) {
        return folds[index];
    }

    @Override
    public long combine(long left, long right) {
        return operator.combine(left, right);
    }

    @Override
    public long identity() {
        return operator.identity();
    }

    @Override
    public boolean isWide() {
        return operator.isWide();
    }
}
