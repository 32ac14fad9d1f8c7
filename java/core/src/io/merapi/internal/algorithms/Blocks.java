package io.merapi.internal.algorithms;

import io.merapi.Range;

/** The indices from 0 up to a positive size, cut into blocks of span. The last block may be shorter. */
record Blocks(int size, int span) {
    /** The most that a {@link Cascade} can fold. */
    private static final int MAX_TREE_SPAN = 1 << 18;
    /** Many short blocks leave a GPU less idle at the end than a few long ones. */
    private static final int TILED_PER_UNIT = 1024;
    /** Blocks of less than a tile pay only while the device would otherwise lack items. */
    private static final int PART_TILES_PER_UNIT = 64;
    private static final int WALKED_PER_UNIT = 32;
    /** An OpenCL launch can be stopped only between slices, and each of those takes several blocks for each unit. */
    private static final int STOPPABLE_PER_UNIT = 2048;
    /** Shorter blocks than this cost too much to be made only for that. */
    private static final int MIN_STOPPABLE_SPAN = 512;

    /** Returns blocks that are nodes of the {@link Tree}, enough to keep the device busy. */
    static Blocks ofTree(Steps steps, int size, int minSpan) {
        int units = steps.computeUnits();
        if (!steps.isTiled()) {
            int stoppable = steps.isOpenCl() ? Math.min(units * STOPPABLE_PER_UNIT, size / MIN_STOPPABLE_SPAN) : 0;
            return ofTree(size, minSpan, Math.max(units * WALKED_PER_UNIT, stoppable));
        }
        int least = ceilDiv(size, Tile.ITEMS) > units * PART_TILES_PER_UNIT ? Tile.SIZE : Tile.ITEMS;
        return ofTree(size, Math.max(minSpan, least), units * TILED_PER_UNIT);
    }

    /** Returns the shortest nodes of which there are at most limit, or else the longest. */
    static Blocks ofTree(int size, int minSpan, int limit) {
        int span = minSpan;
        while (span < MAX_TREE_SPAN && ceilDiv(size, span) > limit) {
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

    /** Returns blocks of these blocks. */
    Blocks above(Steps steps) {
        return ofTree(steps, count(), Tile.SIZE);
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
