package io.merapi.internal.algorithms;

/**
 * The one order in which values are combined: each run of eight from left to right, then the runs' results likewise.
 * Kernels fold the nodes that are their blocks, and this class does the levels above.
 *
 * <p>What precedes a node is what precedes its parent, combined with the fold of its elder siblings.
 */
final class Tree {
    static final int FAN = 8;

    private Tree() {
    }

    /** Returns the fold of at least one value, and overwrites them. */
    static long fold(Operator operator, long[] values) {
        for (int count = values.length; count > 1; count = Blocks.ceilDiv(count, FAN)) {
            for (int first = 0; first < count; first += FAN) {
                long run = values[first];
                for (int i = first + 1; i < Math.min(first + FAN, count); i++) {
                    run = operator.combine(run, values[i]);
                }
                values[first / FAN] = run;
            }
        }
        return values[0];
    }

    /** Replaces each of at least one value with what precedes it, and returns the fold of all. */
    static long scan(Operator operator, long[] values) {
        long[] runs = new long[Blocks.ceilDiv(values.length, FAN)];
        for (int i = 0; i < values.length; i++) {
            long elders = i % FAN == 0 ? operator.identity() : runs[i / FAN];
            runs[i / FAN] = operator.combine(elders, values[i]);
            values[i] = elders;
        }
        if (runs.length == 1) {
            return runs[0];
        }
        long total = scan(operator, runs);
        for (int i = 0; i < values.length; i++) {
            values[i] = operator.combine(runs[i / FAN], values[i]);
        }
        return total;
    }
}
