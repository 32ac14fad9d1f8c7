package io.merapi.internal.algorithms;

import io.merapi.Device;
import io.merapi.Execution;
import io.merapi.Range;
import io.merapi.internal.Workspace;

/**
 * Sorts by each byte from the lowest, back and forth between the keys and a scratch array. After any launch the keys
 * and values are a stable permutation of what they were, so the sort can start again elsewhere.
 */
public final class RadixSort {
    private static final int TILED_PER_UNIT = 16;
    private static final int WALKED_PER_UNIT = 4;
    /** Keeps the table small beside the keys. */
    private static final int MIN_WALKED_SPAN = 1 << 14;

    private RadixSort() {
    }

    /** The values may be null, as in the other methods. */
    public static Execution sort(Device device, int[] keys, int[] values) {
        return sort(device, new Column.OfInt(keys), keys.length, values);
    }

    public static Execution sort(Device device, long[] keys, int[] values) {
        return sort(device, new Column.OfLong(keys), keys.length, values);
    }

    public static Execution sort(Device device, float[] keys, int[] values) {
        return sort(device, new Column.OfFloat(keys), keys.length, values);
    }

    public static Execution sort(Device device, double[] keys, int[] values) {
        return sort(device, new Column.OfDouble(keys), keys.length, values);
    }

    private static Execution sort(Device device, Column keys, int size, int[] values) {
        if (values == keys.array()) {
            throw new IllegalArgumentException("the keys and the values are the same array");
        }
        if (values != null && values.length != size) {
            throw new IllegalArgumentException("there are " + size + " keys but " + values.length + " values");
        }
        return Steps.execute(device, RadixSort.class, steps -> {
            if (size > 1) {
                sort(steps, keys, size, values);
            }
        });
    }

    private static void sort(Steps steps, Column keys, int size, int[] values) {
        Blocks blocks = steps.isTiled()
                ? Blocks.ofUnits(size, TileSort.tileSize(keys), steps.computeUnits() * TILED_PER_UNIT)
                : Blocks.ofUnits(size, MIN_WALKED_SPAN, steps.computeUnits() * WALKED_PER_UNIT);
        Workspace space = steps.workspace();
        Column spareKeys = keys.scratch(space, size);
        int[] spareValues = values == null ? null : space.ints(size);
        int[] table = space.ints(SortPass.DIGITS * blocks.count());
        if (values == null) {
            steps.workOn(keys.array());
        } else {
            steps.workOn(keys.array(), values);
        }
        int bits = keys.isWide() ? Long.SIZE : Integer.SIZE;
        for (int shift = 0; shift < bits; shift += 2 * SortPass.DIGIT_BITS) {
            run(steps, new SortPass(blocks, shift, table, values, spareValues), keys, spareKeys);
            run(steps, new SortPass(blocks, shift + SortPass.DIGIT_BITS, table, spareValues, values), spareKeys, keys);
        }
    }

    private static void run(Steps steps, SortPass pass, Column from, Column to) {
        Blocks blocks = pass.blocks();
        boolean tiled = steps.isTiled();
        int tiles = blocks.span() / TileSort.tileSize(from);
        Range range = tiled ? blocks.groupEach(TileOrder.ITEMS) : blocks.itemEach();
        steps.launch(tiled ? new TileSort.Count(pass, tiles, from) : new BlockSort.Count(pass, from), range);
        PrefixSum.exclusive(steps, pass.table(), SortPass.DIGITS * blocks.count());
        steps.launch(tiled ? new TileSort.Move(pass, tiles, from, to) : new BlockSort.Move(pass, from, to), range);
    }
}
