package io.merapi.internal.pool;

import io.merapi.Range;
import java.util.Objects;
import java.util.OptionalInt;

/** A range that is not empty, with its groups decided. Groups and their items are numbered with x changing fastest. */
record Grid(Axis x, Axis y, Axis z) {
    static final int DIMENSIONS = 3;
    private static final int DEFAULT_GROUP_LIMIT = 256;

    static Grid of(Range range) {
        Axis x = axisOf(range, 0, DEFAULT_GROUP_LIMIT);
        Axis y = axisOf(range, 1, DEFAULT_GROUP_LIMIT / x.groupSize());
        return new Grid(x, y, axisOf(range, 2, DEFAULT_GROUP_LIMIT / x.groupSize() / y.groupSize()));
    }

    Axis axis(int dimension) {
        Objects.checkIndex(dimension, DIMENSIONS);
        return dimension == 0 ? x : dimension == 1 ? y : z;
    }

    int groupVolume() {
        return x.groupSize() * y.groupSize() * z.groupSize();
    }

    long groupCount() {
        return (long) x.groups() * y.groups() * z.groups();
    }

    long itemCount() {
        return groupCount() * groupVolume();
    }

    /** Returns the x of a group's first item. */
    int left(long group) {
        return (int) (group % x.groups()) * x.groupSize();
    }

    int top(long group) {
        return (int) (group / x.groups() % y.groups()) * y.groupSize();
    }

    int front(long group) {
        return (int) (group / x.groups() / y.groups()) * z.groupSize();
    }

    private static Axis axisOf(Range range, int dimension, int limit) {
        int size = range.size(dimension);
        if (size == 1) {
            return Axis.UNIT;
        }
        OptionalInt chosen = range.groupSize(dimension);
        return Axis.of(size, chosen.isPresent() ? chosen.getAsInt() : largestDivisor(size, limit));
    }

    private static int largestDivisor(int size, int limit) {
        int divisor = Math.min(size, limit);
        while (size % divisor != 0) {
            divisor--;
        }
        return divisor;
    }
}
