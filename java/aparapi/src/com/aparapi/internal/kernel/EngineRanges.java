package com.aparapi.internal.kernel;

import com.aparapi.Config;
import com.aparapi.Range;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicBoolean;

/** Converts Aparapi's ranges, which are mutable and unchecked, to the engine's. */
public final class EngineRanges {
    private static final AtomicBoolean WARNED = new AtomicBoolean();

    private EngineRanges() {
    }

    /** A group that does not divide the range shrinks until it does, so that every item runs. */
    public static io.merapi.Range of(Range range) {
        int[] sizes = sizes(range);
        int[] group = group(range);
        if (divides(group, sizes)) {
            return ungrouped(sizes).withGroup(group);
        }
        io.merapi.Range mended = within(range, Integer.MAX_VALUE);
        if (!WARNED.getAndSet(true)) {
            System.getLogger(Config.getLoggerName()).log(System.Logger.Level.WARNING,
                    "The group of " + range + " does not divide it, so it runs as " + mended);
        }
        return mended;
    }

    /** Shrinks the group to at most so many items. No side grows, since local arrays may be sized by them. */
    public static io.merapi.Range within(Range range, int maxItems) {
        int[] sizes = sizes(range);
        int[] group = GroupSizes.derive(sizes, maxItems, group(range));
        return ungrouped(sizes).withGroup(Arrays.copyOf(group, sizes.length));
    }

    private static boolean divides(int[] group, int[] sizes) {
        for (int dimension = 0; dimension < sizes.length; dimension++) {
            if (group[dimension] <= 0 || sizes[dimension] % group[dimension] != 0) {
                return false;
            }
        }
        return true;
    }

    private static int[] sizes(Range range) {
        int[] sizes = new int[Math.max(0, range.getDims())];
        for (int dimension = 0; dimension < sizes.length; dimension++) {
            sizes[dimension] = range.getGlobalSize(dimension);
        }
        return sizes;
    }

    private static int[] group(Range range) {
        int[] group = new int[Math.max(0, range.getDims())];
        for (int dimension = 0; dimension < group.length; dimension++) {
            group[dimension] = range.getLocalSize(dimension);
        }
        return group;
    }

    private static io.merapi.Range ungrouped(int[] sizes) {
        return switch (sizes.length) {
            case 1 -> io.merapi.Range.of(sizes[0]);
            case 2 -> io.merapi.Range.of(sizes[0], sizes[1]);
            case 3 -> io.merapi.Range.of(sizes[0], sizes[1], sizes[2]);
            default -> throw new IllegalArgumentException("a range has 1 to 3 dimensions, not " + sizes.length);
        };
    }
}
