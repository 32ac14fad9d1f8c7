package com.aparapi.internal.kernel;

import java.util.stream.IntStream;

/** Derives a group for a range that names none. Programs size their local arrays by it, so it is Aparapi's. */
public final class GroupSizes {
    private GroupSizes() {
    }

    /** Returns the largest group that divides the range within the limits, and of those the nearest to a cube. */
    public static int[] derive(int[] sizes, int maxItems, int[] maxSizes) {
        if (sizes.length == 1) {
            return new int[] {largestDivisor(sizes[0], Math.min(maxItems, maxSizes[0])), 1, 1};
        }
        int[][] choices = {{1}, {1}, {1}};
        for (int dimension = 0; dimension < sizes.length; dimension++) {
            choices[dimension] = divisors(sizes[dimension], Math.min(maxItems, maxSizes[dimension]));
        }
        int[] best = {1, 1, 1};
        boolean brokeTie = false;
        for (int x : choices[0]) {
            for (int y : choices[1]) {
                for (int z : choices[2]) {
                    long items = (long) x * y * z;
                    long gain = items - (long) best[0] * best[1] * best[2];
                    if (items <= maxItems && (gain > 0 || gain == 0 && x + y + z < best[0] + best[1] + best[2])) {
                        best = new int[] {x, y, z};
                        brokeTie = gain == 0;
                    }
                }
            }
        }
        // After a tie in three dimensions, Aparapi reports the width as the height too. Follow it where that is valid.
        int width = best[0];
        if (brokeTie && sizes.length == 3 && width <= maxSizes[1] && sizes[1] % width == 0
                && (long) width * width * best[2] <= maxItems) {
            best[1] = width;
        }
        return best;
    }

    private static int largestDivisor(int size, int limit) {
        int divisor = Math.max(1, Math.min(size, limit));
        while (size % divisor != 0) {
            divisor--;
        }
        return divisor;
    }

    private static int[] divisors(int size, int limit) {
        return IntStream.rangeClosed(1, Math.max(1, Math.min(size, limit))).filter(d -> size % d == 0).toArray();
    }
}
