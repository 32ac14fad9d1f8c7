package io.merapi.internal.pool;

/** One dimension of a {@link Grid}. */
record Axis(int size, int groupSize, int groups, long reciprocal, int shift) {
    static final Axis UNIT = of(1, 1);

    static Axis of(int size, int groupSize) {
        int shift = Integer.SIZE - 1 + Integer.SIZE - Integer.numberOfLeadingZeros(groupSize - 1);
        return new Axis(size, groupSize, size / groupSize, (1L << shift) / groupSize + 1, shift);
    }

    /** Divides by the group size, which would cost more than a small kernel. Exact for every int from 0. */
    int groupOf(int id) {
        return (int) (id * reciprocal >>> shift);
    }

    int localOf(int id) {
        return id - groupOf(id) * groupSize;
    }
}
