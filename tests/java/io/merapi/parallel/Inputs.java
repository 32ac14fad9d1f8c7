package io.merapi.parallel;

import io.merapi.language.support.Edges;
import java.util.SplittableRandom;

/** Random arrays of one size and kind. The seed follows from those, so a failure repeats. */
record Inputs(int size, Kind kind) {
    enum Kind {
        /** Of many magnitudes and both signs, so that the order of a floating-point sum shows. */
        SPREAD,
        /** A few values, with both zeroes. */
        DUPLICATES,
        /** Extremes, infinities and NaNs of both signs. */
        EDGES,
        /** One of those throughout. */
        CONSTANT
    }

    int[] ints() {
        SplittableRandom random = random();
        int[] edges = Edges.ints();
        int[] array = new int[size];
        for (int i = 0; i < size; i++) {
            array[i] = switch (kind) {
                case SPREAD -> random.nextInt();
                case DUPLICATES -> random.nextInt(-2, 3);
                case EDGES -> edges[random.nextInt(edges.length)];
                case CONSTANT -> size % 2 == 0 ? Integer.MIN_VALUE : Integer.MAX_VALUE;
            };
        }
        return array;
    }

    long[] longs() {
        SplittableRandom random = random();
        long[] edges = Edges.longs();
        long[] array = new long[size];
        for (int i = 0; i < size; i++) {
            array[i] = switch (kind) {
                case SPREAD -> random.nextLong();
                case DUPLICATES -> (long) random.nextInt(-2, 3) << 31;
                case EDGES -> edges[random.nextInt(edges.length)];
                case CONSTANT -> size % 2 == 0 ? Long.MIN_VALUE : Long.MAX_VALUE;
            };
        }
        return array;
    }

    float[] floats() {
        SplittableRandom random = random();
        float[] edges = Edges.floats();
        double[] wide = doubles();
        float[] array = new float[size];
        for (int i = 0; i < size; i++) {
            array[i] = kind != Kind.EDGES ? (float) wide[i]
                    : random.nextInt(16) == 0 ? Float.intBitsToFloat(random.nextInt() | 0x7FC00000)
                    : edges[random.nextInt(edges.length)];
        }
        return array;
    }

    double[] doubles() {
        SplittableRandom random = random();
        double[] edges = Edges.doubles();
        double[] few = size % 2 == 0 ? new double[] {-0.0, 0.0, 0.1} : new double[] {-0.0, 0.0, -0.1};
        double[] constants = {-0.0, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY, Double.NaN};
        double[] array = new double[size];
        for (int i = 0; i < size; i++) {
            array[i] = switch (kind) {
                case SPREAD -> Math.scalb(random.nextDouble(-1, 1), random.nextInt(-8, 8));
                case DUPLICATES -> few[random.nextInt(few.length)];
                case EDGES -> random.nextInt(16) == 0 ? Double.longBitsToDouble(random.nextLong() | 0x7FF8L << 48)
                        : edges[random.nextInt(edges.length)];
                case CONSTANT -> constants[size % constants.length];
            };
        }
        return array;
    }

    private SplittableRandom random() {
        return new SplittableRandom(4L * size + kind.ordinal());
    }
}
