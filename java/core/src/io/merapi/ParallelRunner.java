package io.merapi;

import static java.util.Objects.requireNonNull;

import io.merapi.Parallel.Body;
import io.merapi.Parallel.Body2D;
import io.merapi.Parallel.Body3D;
import io.merapi.Parallel.Condition;
import io.merapi.Parallel.DoubleOperator;
import io.merapi.Parallel.DoubleTerm;
import io.merapi.Parallel.FloatOperator;
import io.merapi.Parallel.FloatTerm;
import io.merapi.Parallel.IntOperator;
import io.merapi.Parallel.IntTerm;
import io.merapi.Parallel.ItemBody;
import io.merapi.Parallel.LongOperator;
import io.merapi.Parallel.LongTerm;
import io.merapi.internal.algorithms.Filter;
import io.merapi.internal.algorithms.Loops;
import io.merapi.internal.algorithms.PrefixSum;
import io.merapi.internal.algorithms.RadixSort;
import io.merapi.internal.algorithms.Reduction;
import io.merapi.internal.algorithms.Search;

/** The operations of {@link Parallel} on one device, from {@link Parallel#on}. Immutable, and holds no resources. */
public final class ParallelRunner {
    private final Device device;

    ParallelRunner(Device device) {
        this.device = requireNonNull(device, "device");
    }

    /** See {@link Parallel#forEach(int, Parallel.Body)}. */
    public Execution forEach(int n, Body body) {
        return Loops.line(device, Range.of(n), requireNonNull(body, "body"));
    }

    /** See {@link Parallel#forEach(int, int, Parallel.Body2D)}. */
    public Execution forEach(int width, int height, Body2D body) {
        return Loops.rectangle(device, Range.of(width, height), requireNonNull(body, "body"));
    }

    /** See {@link Parallel#forEach(int, int, int, Parallel.Body3D)}. */
    public Execution forEach(int width, int height, int depth, Body3D body) {
        return Loops.box(device, Range.of(width, height, depth), requireNonNull(body, "body"));
    }

    /** See {@link Parallel#forEach(Range, Parallel.ItemBody)}. */
    public Execution forEach(Range range, ItemBody body) {
        return Loops.items(device, range, requireNonNull(body, "body"));
    }

    /** See {@link Parallel#sumInt}. */
    public int sumInt(int n, IntTerm term) {
        return foldInts(n, 0, term, Integer::sum);
    }

    /** See {@link Parallel#sumLong}. */
    public long sumLong(int n, LongTerm term) {
        return foldLongs(n, 0, term, Long::sum);
    }

    /** See {@link Parallel#sumFloat}. */
    public float sumFloat(int n, FloatTerm term) {
        return foldFloats(n, 0, term, Float::sum);
    }

    /** See {@link Parallel#sumDouble}. */
    public double sumDouble(int n, DoubleTerm term) {
        return foldDoubles(n, 0, term, Double::sum);
    }

    /** See {@link Parallel#minInt}. */
    public int minInt(int n, IntTerm term) {
        return foldInts(n, Integer.MAX_VALUE, term, Math::min);
    }

    /** See {@link Parallel#minLong}. */
    public long minLong(int n, LongTerm term) {
        return foldLongs(n, Long.MAX_VALUE, term, Math::min);
    }

    /** See {@link Parallel#minFloat}. */
    public float minFloat(int n, FloatTerm term) {
        return foldFloats(n, Float.POSITIVE_INFINITY, term, Math::min);
    }

    /** See {@link Parallel#minDouble}. */
    public double minDouble(int n, DoubleTerm term) {
        return foldDoubles(n, Double.POSITIVE_INFINITY, term, Math::min);
    }

    /** See {@link Parallel#maxInt}. */
    public int maxInt(int n, IntTerm term) {
        return foldInts(n, Integer.MIN_VALUE, term, Math::max);
    }

    /** See {@link Parallel#maxLong}. */
    public long maxLong(int n, LongTerm term) {
        return foldLongs(n, Long.MIN_VALUE, term, Math::max);
    }

    /** See {@link Parallel#maxFloat}. */
    public float maxFloat(int n, FloatTerm term) {
        return foldFloats(n, Float.NEGATIVE_INFINITY, term, Math::max);
    }

    /** See {@link Parallel#maxDouble}. */
    public double maxDouble(int n, DoubleTerm term) {
        return foldDoubles(n, Double.NEGATIVE_INFINITY, term, Math::max);
    }

    /** See {@link Parallel#argMinInt}. */
    public int argMinInt(int n, IntTerm term) {
        return Search.argMinInt(device, size(n), requireNonNull(term, "term"));
    }

    /** See {@link Parallel#argMinLong}. */
    public int argMinLong(int n, LongTerm term) {
        return Search.argMinLong(device, size(n), requireNonNull(term, "term"));
    }

    /** See {@link Parallel#argMinFloat}. */
    public int argMinFloat(int n, FloatTerm term) {
        return Search.argMinFloat(device, size(n), requireNonNull(term, "term"));
    }

    /** See {@link Parallel#argMinDouble}. */
    public int argMinDouble(int n, DoubleTerm term) {
        return Search.argMinDouble(device, size(n), requireNonNull(term, "term"));
    }

    /** See {@link Parallel#argMaxInt}. */
    public int argMaxInt(int n, IntTerm term) {
        return Search.argMaxInt(device, size(n), requireNonNull(term, "term"));
    }

    /** See {@link Parallel#argMaxLong}. */
    public int argMaxLong(int n, LongTerm term) {
        return Search.argMaxLong(device, size(n), requireNonNull(term, "term"));
    }

    /** See {@link Parallel#argMaxFloat}. */
    public int argMaxFloat(int n, FloatTerm term) {
        return Search.argMaxFloat(device, size(n), requireNonNull(term, "term"));
    }

    /** See {@link Parallel#argMaxDouble}. */
    public int argMaxDouble(int n, DoubleTerm term) {
        return Search.argMaxDouble(device, size(n), requireNonNull(term, "term"));
    }

    /** See {@link Parallel#count}. */
    public int count(int n, Condition condition) {
        return Filter.count(device, size(n), requireNonNull(condition, "condition"));
    }

    /** See {@link Parallel#reduceInt}. */
    public int reduceInt(int n, int identity, IntTerm term, IntOperator operator) {
        return Reduction.CUSTOM.ofInts(device, size(n), identity, requireNonNull(term, "term"),
                requireNonNull(operator, "operator"));
    }

    /** See {@link Parallel#reduceLong}. */
    public long reduceLong(int n, long identity, LongTerm term, LongOperator operator) {
        return Reduction.CUSTOM.ofLongs(device, size(n), identity, requireNonNull(term, "term"),
                requireNonNull(operator, "operator"));
    }

    /** See {@link Parallel#reduceFloat}. */
    public float reduceFloat(int n, float identity, FloatTerm term, FloatOperator operator) {
        return Reduction.CUSTOM.ofFloats(device, size(n), identity, requireNonNull(term, "term"),
                requireNonNull(operator, "operator"));
    }

    /** See {@link Parallel#reduceDouble}. */
    public double reduceDouble(int n, double identity, DoubleTerm term, DoubleOperator operator) {
        return Reduction.CUSTOM.ofDoubles(device, size(n), identity, requireNonNull(term, "term"),
                requireNonNull(operator, "operator"));
    }

    /** See {@link Parallel#prefixSum(int[])}. */
    public Execution prefixSum(int[] array) {
        return PrefixSum.of(device, requireNonNull(array, "array"));
    }

    /** See {@link Parallel#prefixSum(long[])}. */
    public Execution prefixSum(long[] array) {
        return PrefixSum.of(device, requireNonNull(array, "array"));
    }

    /** See {@link Parallel#prefixSum(float[])}. */
    public Execution prefixSum(float[] array) {
        return PrefixSum.of(device, requireNonNull(array, "array"));
    }

    /** See {@link Parallel#prefixSum(double[])}. */
    public Execution prefixSum(double[] array) {
        return PrefixSum.of(device, requireNonNull(array, "array"));
    }

    /** See {@link Parallel#filter}. */
    public int[] filter(int n, Condition condition) {
        return Filter.indices(device, size(n), requireNonNull(condition, "condition"));
    }

    /** See {@link Parallel#sort(int[])}. */
    public Execution sort(int[] keys) {
        return RadixSort.sort(device, requireNonNull(keys, "keys"), null);
    }

    /** See {@link Parallel#sort(long[])}. */
    public Execution sort(long[] keys) {
        return RadixSort.sort(device, requireNonNull(keys, "keys"), null);
    }

    /** See {@link Parallel#sort(float[])}. */
    public Execution sort(float[] keys) {
        return RadixSort.sort(device, requireNonNull(keys, "keys"), null);
    }

    /** See {@link Parallel#sort(double[])}. */
    public Execution sort(double[] keys) {
        return RadixSort.sort(device, requireNonNull(keys, "keys"), null);
    }

    /** See {@link Parallel#sort(int[], int[])}. */
    public Execution sort(int[] keys, int[] values) {
        return RadixSort.sort(device, requireNonNull(keys, "keys"), requireNonNull(values, "values"));
    }

    /** See {@link Parallel#sort(long[], int[])}. */
    public Execution sort(long[] keys, int[] values) {
        return RadixSort.sort(device, requireNonNull(keys, "keys"), requireNonNull(values, "values"));
    }

    /** See {@link Parallel#sort(float[], int[])}. */
    public Execution sort(float[] keys, int[] values) {
        return RadixSort.sort(device, requireNonNull(keys, "keys"), requireNonNull(values, "values"));
    }

    /** See {@link Parallel#sort(double[], int[])}. */
    public Execution sort(double[] keys, int[] values) {
        return RadixSort.sort(device, requireNonNull(keys, "keys"), requireNonNull(values, "values"));
    }

    private int foldInts(int n, int identity, IntTerm term, IntOperator operator) {
        return Reduction.BUILT_IN.ofInts(device, size(n), identity, requireNonNull(term, "term"), operator);
    }

    private long foldLongs(int n, long identity, LongTerm term, LongOperator operator) {
        return Reduction.BUILT_IN.ofLongs(device, size(n), identity, requireNonNull(term, "term"), operator);
    }

    private float foldFloats(int n, float identity, FloatTerm term, FloatOperator operator) {
        return Reduction.BUILT_IN.ofFloats(device, size(n), identity, requireNonNull(term, "term"), operator);
    }

    private double foldDoubles(int n, double identity, DoubleTerm term, DoubleOperator operator) {
        return Reduction.BUILT_IN.ofDoubles(device, size(n), identity, requireNonNull(term, "term"), operator);
    }

    private static int size(int n) {
        if (n < 0) {
            throw new IllegalArgumentException("n is " + n + "; a size cannot be negative");
        }
        return n;
    }
}
