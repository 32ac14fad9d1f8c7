package io.merapi.internal.algorithms;

import io.merapi.Device;
import io.merapi.Execution;

/** Replaces each element with the sum of all up to it. */
public final class PrefixSum {
    private PrefixSum() {
    }

    public static Execution of(Device device, int[] array) {
        return run(device, new Column.OfInt(array), array.length, terms(array));
    }

    public static Execution of(Device device, long[] array) {
        return run(device, new Column.OfLong(array), array.length, new Terms.OfLong(i -> array[i], Long::sum, 0));
    }

    public static Execution of(Device device, float[] array) {
        return run(device, new Column.OfFloat(array), array.length,
                new Terms.OfFloat(i -> array[i], Float::sum, -0.0f));
    }

    public static Execution of(Device device, double[] array) {
        return run(device, new Column.OfDouble(array), array.length,
                new Terms.OfDouble(i -> array[i], Double::sum, -0.0));
    }

    /** Replaces each count with the sum of those before it. */
    static void exclusive(Steps steps, int[] counts, int size) {
        Scan.run(steps, terms(counts), size, Scan.Kind.EXCLUSIVE, new Column.OfInt(counts));
    }

    private static Terms terms(int[] array) {
        return new Terms.OfInt(i -> array[i], Integer::sum, 0);
    }

    private static Execution run(Device device, Column column, int size, Terms terms) {
        return Steps.execute(device, PrefixSum.class, steps -> {
            if (size > 0) {
                steps.workOn(column.array());
                Scan.run(steps, terms, size, Scan.Kind.INCLUSIVE, column);
            }
        });
    }
}
