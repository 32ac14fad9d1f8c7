package io.merapi.internal.algorithms;

import io.merapi.Range;

/** The indices from 0 up to a positive size, cut into blocks of span. The last block may be shorter. */
record Blocks(int size, int span) {
    /** The most that a {@link Cascade} can fold. */
    private static final int MAX_TREE_SPAN = 1 << 18;
    private static final int TILED_PER_UNIT = 128;
    private static final int WALKED_PER_UNIT = 32;

    /** Returns blocks that are nodes of the {@link Tree}, enough to keep the device busy. */
    static Blocks ofTree(Steps steps, int size, int minSpan) {
        int limit = steps.computeUnits() * (steps.isTiled() ? TILED_PER_UNIT : WALKED_PER_UNIT);
        int span = Math.max(minSpan, steps.isTiled() ? Tile.ITEMS : 1);
        while (span < MAX_TREE_SPAN && ceilDiv(size, span) > limit) {
            span *= Tree.FAN;
        }
        return new Blocks(size, span);
    }

    /** Returns one block, the least node of the tree that holds them all. */
    static Blocks ofOneNode(int size) {
        int span = Tile.ITEMS;
        while (span < size) {
            span *= Tree.FAN;
        }
        return new Blocks(size, span);
    }

    /** Returns at most limit blocks, whose span is a multiple of unit. */
    static Blocks ofUnits(int size, int unit, int limit) {
        return new Blocks(size, unit * ceilDiv(ceilDiv(size, unit), Math.max(limit, 2)));
    }

    /** Both must be positive. */
    static int ceilDiv(int dividend, int divisor) {
        return (dividend - 1) / divisor + 1;
    }

    int count() {
        return ceilDiv(size, span);
    }

    int first(int block) {
        return block * span;
    }

    /** Only for blocks of the tree, which never reach past the greatest int. */
    int last(int block) {
        return Math.min(block * span + (span - 1), size - 1);
    }

    int length(int block) {
        return Math.min(span, size - block * span);
    }

    /** Returns a valid index, the same if it is one. Through this, the compiler can prove a loaded index in bounds. */
    static int clamp(int index, int length) {
        return Math.min(index & Integer.MAX_VALUE, length - 1);
    }

    int clamp(int index) {
        return clamp(index, size);
    }

    /** A group for each too, since a CPU device gives a whole group to one core. */
    Range itemEach() {
        return groupEach(1);
    }

    Range groupEach(int items) {
        return Range.of(count() * items).withGroup(items);
    }
}
