package io.merapi.parallel;

import static io.merapi.parallel.FixedOrder.FLOAT_SUM;
import static io.merapi.parallel.FixedOrder.fold;
import static io.merapi.parallel.FixedOrder.prefixSums;
import static io.merapi.parallel.FixedOrder.widened;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.merapi.Parallel;
import java.util.Arrays;
import java.util.function.Consumer;
import java.util.function.IntBinaryOperator;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** Each operation on the best device beside plain Java. Floats are compared by their bits, all NaNs being one. */
enum Property {
    SUM_INT(in -> {
        int[] a = in.ints();
        assertEquals(Arrays.stream(a).sum(), Parallel.sumInt(a.length, i -> a[i]));
    }),
    SUM_LONG(in -> {
        long[] a = in.longs();
        assertEquals(Arrays.stream(a).sum(), Parallel.sumLong(a.length, i -> a[i]));
    }),
    SUM_FLOAT(in -> {
        float[] a = in.floats();
        assertEquals((float) fold(widened(a), 0, FLOAT_SUM), Parallel.sumFloat(a.length, i -> a[i]));
    }),
    SUM_DOUBLE(in -> {
        double[] a = in.doubles();
        assertEquals(fold(a, 0, Double::sum), Parallel.sumDouble(a.length, i -> a[i]));
    }),
    MIN_INT(in -> {
        int[] a = in.ints();
        int best = Arrays.stream(a).min().orElse(Integer.MAX_VALUE);
        assertEquals(best, Parallel.minInt(a.length, i -> a[i]));
        assertEquals(first(a.length, i -> Integer.compare(a[i], best) == 0), Parallel.argMinInt(a.length, i -> a[i]));
    }),
    MIN_LONG(in -> {
        long[] a = in.longs();
        long best = Arrays.stream(a).min().orElse(Long.MAX_VALUE);
        assertEquals(best, Parallel.minLong(a.length, i -> a[i]));
        assertEquals(first(a.length, i -> Long.compare(a[i], best) == 0), Parallel.argMinLong(a.length, i -> a[i]));
    }),
    MIN_FLOAT(in -> {
        float[] a = in.floats();
        float best = (float) Arrays.stream(widened(a)).min().orElse(Float.POSITIVE_INFINITY);
        assertEquals(best, Parallel.minFloat(a.length, i -> a[i]));
        assertEquals(first(a.length, i -> Float.compare(a[i], best) == 0), Parallel.argMinFloat(a.length, i -> a[i]));
    }),
    MIN_DOUBLE(in -> {
        double[] a = in.doubles();
        double best = Arrays.stream(a).min().orElse(Double.POSITIVE_INFINITY);
        assertEquals(best, Parallel.minDouble(a.length, i -> a[i]));
        assertEquals(first(a.length, i -> Double.compare(a[i], best) == 0), Parallel.argMinDouble(a.length, i -> a[i]));
    }),
    MAX_INT(in -> {
        int[] a = in.ints();
        int best = Arrays.stream(a).max().orElse(Integer.MIN_VALUE);
        assertEquals(best, Parallel.maxInt(a.length, i -> a[i]));
        assertEquals(first(a.length, i -> Integer.compare(a[i], best) == 0), Parallel.argMaxInt(a.length, i -> a[i]));
    }),
    MAX_LONG(in -> {
        long[] a = in.longs();
        long best = Arrays.stream(a).max().orElse(Long.MIN_VALUE);
        assertEquals(best, Parallel.maxLong(a.length, i -> a[i]));
        assertEquals(first(a.length, i -> Long.compare(a[i], best) == 0), Parallel.argMaxLong(a.length, i -> a[i]));
    }),
    MAX_FLOAT(in -> {
        float[] a = in.floats();
        float best = (float) Arrays.stream(widened(a)).max().orElse(Float.NEGATIVE_INFINITY);
        assertEquals(best, Parallel.maxFloat(a.length, i -> a[i]));
        assertEquals(first(a.length, i -> Float.compare(a[i], best) == 0), Parallel.argMaxFloat(a.length, i -> a[i]));
    }),
    MAX_DOUBLE(in -> {
        double[] a = in.doubles();
        double best = Arrays.stream(a).max().orElse(Double.NEGATIVE_INFINITY);
        assertEquals(best, Parallel.maxDouble(a.length, i -> a[i]));
        assertEquals(first(a.length, i -> Double.compare(a[i], best) == 0), Parallel.argMaxDouble(a.length, i -> a[i]));
    }),
    REDUCE_INT(in -> {
        int[] a = Arrays.stream(in.ints()).map(value -> value | 1 << 16).toArray();
        assertEquals(Arrays.stream(a).reduce(1 << 16, Property::compose),
                Parallel.reduceInt(a.length, 1 << 16, i -> a[i], Property::compose));
    }),
    REDUCE_LONG(in -> {
        long[] a = Arrays.stream(in.longs()).map(value -> value | 1L << 32).toArray();
        assertEquals(Arrays.stream(a).reduce(1L << 32, Property::compose),
                Parallel.reduceLong(a.length, 1L << 32, i -> a[i], Property::compose));
    }),
    REDUCE_FLOAT(in -> {
        float[] a = in.floats();
        assertEquals((float) fold(widened(a), -0.0, FLOAT_SUM),
                Parallel.reduceFloat(a.length, -0.0f, i -> a[i], Float::sum));
    }),
    REDUCE_DOUBLE(in -> {
        double[] a = in.doubles();
        assertEquals(Arrays.stream(a).filter(value -> !Double.isNaN(value)).findFirst().orElse(Double.NaN),
                Parallel.reduceDouble(a.length, Double.NaN, i -> a[i], (x, y) -> Double.isNaN(x) ? y : x));
    }),
    COUNT(in -> {
        float[] a = in.floats();
        assertEquals(IntStream.range(0, a.length).filter(i -> a[i] >= 0).count(),
                Parallel.count(a.length, i -> a[i] >= 0));
    }),
    FILTER(in -> {
        int[] a = in.ints();
        assertArrayEquals(IntStream.range(0, a.length).filter(i -> a[i] > 0).toArray(),
                Parallel.filter(a.length, i -> a[i] > 0));
    }),
    PREFIX_SUM_INT(in -> {
        int[] a = in.ints();
        int[] expected = a.clone();
        Arrays.parallelPrefix(expected, Integer::sum);
        Parallel.prefixSum(a);
        assertArrayEquals(expected, a);
    }),
    PREFIX_SUM_LONG(in -> {
        long[] a = in.longs();
        long[] expected = a.clone();
        Arrays.parallelPrefix(expected, Long::sum);
        Parallel.prefixSum(a);
        assertArrayEquals(expected, a);
    }),
    PREFIX_SUM_FLOAT(in -> {
        float[] a = in.floats();
        double[] expected = prefixSums(widened(a), FLOAT_SUM);
        Parallel.prefixSum(a);
        assertArrayEquals(expected, widened(a));
    }),
    PREFIX_SUM_DOUBLE(in -> {
        double[] a = in.doubles();
        double[] expected = prefixSums(a, Double::sum);
        Parallel.prefixSum(a);
        assertArrayEquals(expected, a);
    }),
    SORT_INT(in -> {
        int[] a = in.ints();
        int[] expected = a.clone();
        Arrays.sort(expected);
        Parallel.sort(a);
        assertArrayEquals(expected, a);
    }),
    SORT_LONG(in -> {
        long[] a = in.longs();
        long[] expected = a.clone();
        Arrays.sort(expected);
        Parallel.sort(a);
        assertArrayEquals(expected, a);
    }),
    SORT_FLOAT(in -> {
        float[] a = in.floats();
        float[] expected = a.clone();
        Arrays.sort(expected);
        Parallel.sort(a);
        assertArrayEquals(expected, a);
    }),
    SORT_DOUBLE(in -> {
        double[] a = in.doubles();
        double[] expected = a.clone();
        Arrays.sort(expected);
        Parallel.sort(a);
        assertArrayEquals(expected, a);
    }),
    SORT_INT_WITH_VALUES(in -> {
        int[] a = in.ints();
        int[] keys = a.clone();
        int[] values = IntStream.range(0, a.length).map(i -> ~i).toArray();
        Parallel.sort(keys, values);
        assertStable(values, (i, j) -> Integer.compare(a[i], a[j]),
                i -> keys[i] == a[~values[i]]);
    }),
    SORT_LONG_WITH_VALUES(in -> {
        long[] a = in.longs();
        long[] keys = a.clone();
        int[] values = IntStream.range(0, a.length).map(i -> ~i).toArray();
        Parallel.sort(keys, values);
        assertStable(values, (i, j) -> Long.compare(a[i], a[j]),
                i -> keys[i] == a[~values[i]]);
    }),
    SORT_FLOAT_WITH_VALUES(in -> {
        float[] a = in.floats();
        float[] keys = a.clone();
        int[] values = IntStream.range(0, a.length).map(i -> ~i).toArray();
        Parallel.sort(keys, values);
        assertStable(values, (i, j) -> Float.compare(a[i], a[j]),
                i -> Float.floatToRawIntBits(keys[i]) == Float.floatToRawIntBits(a[~values[i]]));
    }),
    SORT_DOUBLE_WITH_VALUES(in -> {
        double[] a = in.doubles();
        double[] keys = a.clone();
        int[] values = IntStream.range(0, a.length).map(i -> ~i).toArray();
        Parallel.sort(keys, values);
        assertStable(values, (i, j) -> Double.compare(a[i], a[j]),
                i -> Double.doubleToRawLongBits(keys[i]) == Double.doubleToRawLongBits(a[~values[i]]));
    });

    private final Consumer<Inputs> check;

    Property(Consumer<Inputs> check) {
        this.check = check;
    }

    /** Checks every kind of input at each size. */
    void checkAllKinds(int... sizes) {
        for (int size : sizes) {
            for (Inputs.Kind kind : Inputs.Kind.values()) {
                check(new Inputs(size, kind));
            }
        }
    }

    void check(Inputs inputs) {
        try {
            check.accept(inputs);
        } catch (AssertionError e) {
            throw new AssertionError(this + " of " + inputs + ": " + e.getMessage(), e);
        }
    }

    boolean isSort() {
        return name().startsWith("SORT");
    }

    /** Each is a map x -> high * x + low. With odd factors, every term and its place show in the result. */
    private static int compose(int left, int right) {
        return (left >>> 16) * (right >>> 16) << 16 | (right >>> 16) * left + right & 0xFFFF;
    }

    private static long compose(long left, long right) {
        return (left >>> 32) * (right >>> 32) << 32 | (right >>> 32) * left + right & 0xFFFFFFFFL;
    }

    private static int first(int size, IntPredicate isBest) {
        return IntStream.range(0, size).filter(isBest).findFirst().orElse(-1);
    }

    /** Value ~i began at index i. */
    private static void assertStable(int[] values, IntBinaryOperator compareKeys, IntPredicate keyIsWithValue) {
        int[] expected = IntStream.range(0, values.length).boxed().sorted(compareKeys::applyAsInt)
                .mapToInt(i -> ~i).toArray();
        assertArrayEquals(expected, values);
        assertEquals(-1, first(values.length, keyIsWithValue.negate()), "the first wrong key");
    }
}
