package io.merapi.internal.diagnostics;

import java.util.Arrays;

/** Stretches of time that may overlap. */
final class Spans {
    private long[] starts = new long[4];
    private long[] ends = new long[4];
    private int count;

    void add(long start, long end) {
        if (count == starts.length) {
            starts = Arrays.copyOf(starts, 2 * count);
            ends = Arrays.copyOf(ends, 2 * count);
        }
        starts[count] = start;
        ends[count++] = end;
    }

    boolean isEmpty() {
        return count == 0;
    }

    /** Returns the time that at least one of them covers, which does not depend on which end is whose. */
    long covered() {
        Arrays.sort(starts, 0, count);
        Arrays.sort(ends, 0, count);
        long covered = 0;
        for (int i = 0; i < count; i++) {
            covered += ends[i] - (i == 0 ? starts[i] : Math.max(starts[i], ends[i - 1]));
        }
        return covered;
    }
}
