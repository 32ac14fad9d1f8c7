package io.merapi;

import java.io.Serializable;
import java.util.function.Consumer;
import java.util.function.DoubleBinaryOperator;
import java.util.function.IntBinaryOperator;
import java.util.function.IntConsumer;
import java.util.function.IntPredicate;
import java.util.function.IntToDoubleFunction;
import java.util.function.IntToLongFunction;
import java.util.function.IntUnaryOperator;
import java.util.function.LongBinaryOperator;

/**
 * Parallel loops, reductions and sorting on {@link Device#best()}, or with {@link #on} on another device.
 *
 * <pre>{@code
 * Parallel.forEach(n, i -> sum[i] = a[i] + b[i]);
 * double dot = Parallel.sumDouble(n, i -> a[i] * b[i]);
 * }</pre>
 *
 * <p>A lambda is a {@link Kernel} whose arguments are what it captures, and the same rules hold: it is called once for
 * each index, on any thread and in no fixed order; what it throws is thrown to the caller; and if the device cannot run
 * it, the thread pool does. Arrays that {@link Device#keep} holds stay where they are.
 *
 * <p>Reductions combine their terms in one <b>fixed order</b>: each run of eight from left to right, then the results
 * of the runs in the same way, until one is left. A floating-point sum of the same terms is therefore the same, bit for
 * bit, in every run and on every device.
 *
 * <p>Every method throws {@link IllegalArgumentException} for a negative size, {@link NullPointerException} for null,
 * and {@link DeviceException} as {@link Kernel#execute(Device, Range)} does.
 */
public final class Parallel {
    private Parallel() {
    }

    /** Returns these operations on the given device. */
    public static ParallelRunner on(Device device) {
        return new ParallelRunner(device);
    }

    /**
     * Calls the body for each index from 0 up to {@code n}, in no fixed order, and returns when the results are in the
     * Java heap.
     */
    public static Execution forEach(int n, Body body) {
        return best().forEach(n, body);
    }

    /** Calls the body for each (x, y). A GPU is fastest if neighbouring x use neighbouring elements. */
    public static Execution forEach(int width, int height, Body2D body) {
        return best().forEach(width, height, body);
    }

    /** Calls the body for each (x, y, z). */
    public static Execution forEach(int width, int height, int depth, Body3D body) {
        return best().forEach(width, height, depth, body);
    }

    /** Calls the body for each item of a range. The item gives its group, barriers and local arrays. */
    public static Execution forEach(Range range, ItemBody body) {
        return best().forEach(range, body);
    }

    /** Returns the sum of the terms from 0 up to {@code n}, which wraps on overflow. */
    public static int sumInt(int n, IntTerm term) {
        return best().sumInt(n, term);
    }

    /** Returns the sum of the terms from 0 up to {@code n}, which wraps on overflow. */
    public static long sumLong(int n, LongTerm term) {
        return best().sumLong(n, term);
    }

    /** Returns the sum of the terms from 0 up to {@code n}, added in the fixed order. */
    public static float sumFloat(int n, FloatTerm term) {
        return best().sumFloat(n, term);
    }

    /** Returns the sum of the terms from 0 up to {@code n}, added in the fixed order. */
    public static double sumDouble(int n, DoubleTerm term) {
        return best().sumDouble(n, term);
    }

    /** Returns the least term, or {@code Integer.MAX_VALUE} if {@code n} is 0. */
    public static int minInt(int n, IntTerm term) {
        return best().minInt(n, term);
    }

    /** Returns the least term, or {@code Long.MAX_VALUE} if {@code n} is 0. */
    public static long minLong(int n, LongTerm term) {
        return best().minLong(n, term);
    }

    /** Returns the least term by {@code Math.min}, or positive infinity if {@code n} is 0. */
    public static float minFloat(int n, FloatTerm term) {
        return best().minFloat(n, term);
    }

    /** Returns the least term by {@code Math.min}, or positive infinity if {@code n} is 0. */
    public static double minDouble(int n, DoubleTerm term) {
        return best().minDouble(n, term);
    }

    /** Returns the greatest term, or {@code Integer.MIN_VALUE} if {@code n} is 0. */
    public static int maxInt(int n, IntTerm term) {
        return best().maxInt(n, term);
    }

    /** Returns the greatest term, or {@code Long.MIN_VALUE} if {@code n} is 0. */
    public static long maxLong(int n, LongTerm term) {
        return best().maxLong(n, term);
    }

    /** Returns the greatest term by {@code Math.max}, or negative infinity if {@code n} is 0. */
    public static float maxFloat(int n, FloatTerm term) {
        return best().maxFloat(n, term);
    }

    /** Returns the greatest term by {@code Math.max}, or negative infinity if {@code n} is 0. */
    public static double maxDouble(int n, DoubleTerm term) {
        return best().maxDouble(n, term);
    }

    /** Returns the first index whose term is {@link #minInt}, or -1 if {@code n} is 0. */
    public static int argMinInt(int n, IntTerm term) {
        return best().argMinInt(n, term);
    }

    /** Returns the first index whose term is {@link #minLong}, or -1 if {@code n} is 0. */
    public static int argMinLong(int n, LongTerm term) {
        return best().argMinLong(n, term);
    }

    /** Returns the first index whose term is {@link #minFloat}, even if that is NaN, or -1 if {@code n} is 0. */
    public static int argMinFloat(int n, FloatTerm term) {
        return best().argMinFloat(n, term);
    }

    /** Returns the first index whose term is {@link #minDouble}, even if that is NaN, or -1 if {@code n} is 0. */
    public static int argMinDouble(int n, DoubleTerm term) {
        return best().argMinDouble(n, term);
    }

    /** Returns the first index whose term is {@link #maxInt}, or -1 if {@code n} is 0. */
    public static int argMaxInt(int n, IntTerm term) {
        return best().argMaxInt(n, term);
    }

    /** Returns the first index whose term is {@link #maxLong}, or -1 if {@code n} is 0. */
    public static int argMaxLong(int n, LongTerm term) {
        return best().argMaxLong(n, term);
    }

    /** Returns the first index whose term is {@link #maxFloat}, even if that is NaN, or -1 if {@code n} is 0. */
    public static int argMaxFloat(int n, FloatTerm term) {
        return best().argMaxFloat(n, term);
    }

    /** Returns the first index whose term is {@link #maxDouble}, even if that is NaN, or -1 if {@code n} is 0. */
    public static int argMaxDouble(int n, DoubleTerm term) {
        return best().argMaxDouble(n, term);
    }

    /** Returns how many indices from 0 up to {@code n} meet the condition. */
    public static int count(int n, Condition condition) {
        return best().count(n, condition);
    }

    /**
     * Combines the terms from 0 up to {@code n} in the fixed order. The operator must be associative and free of side
     * effects, but need not be commutative.
     *
     * @param identity what the operator leaves any value unchanged with, on either side; it is used any number of
     *     times, and is the result if {@code n} is 0
     */
    public static int reduceInt(int n, int identity, IntTerm term, IntOperator operator) {
        return best().reduceInt(n, identity, term, operator);
    }

    /** As {@link #reduceInt}, for {@code long}. */
    public static long reduceLong(int n, long identity, LongTerm term, LongOperator operator) {
        return best().reduceLong(n, identity, term, operator);
    }

    /** As {@link #reduceInt}, for {@code float}. */
    public static float reduceFloat(int n, float identity, FloatTerm term, FloatOperator operator) {
        return best().reduceFloat(n, identity, term, operator);
    }

    /** As {@link #reduceInt}, for {@code double}. */
    public static double reduceDouble(int n, double identity, DoubleTerm term, DoubleOperator operator) {
        return best().reduceDouble(n, identity, term, operator);
    }

    /** Replaces each element with the sum of all up to and including it, which wraps on overflow. */
    public static Execution prefixSum(int[] array) {
        return best().prefixSum(array);
    }

    /** Replaces each element with the sum of all up to and including it, which wraps on overflow. */
    public static Execution prefixSum(long[] array) {
        return best().prefixSum(array);
    }

    /** Replaces each element with the sum of all up to and including it, added in a fixed order. */
    public static Execution prefixSum(float[] array) {
        return best().prefixSum(array);
    }

    /** Replaces each element with the sum of all up to and including it, added in a fixed order. */
    public static Execution prefixSum(double[] array) {
        return best().prefixSum(array);
    }

    /**
     * Returns the indices from 0 up to {@code n} that meet the condition, in ascending order. The condition must be
     * free of side effects.
     */
    public static int[] filter(int n, Condition condition) {
        return best().filter(n, condition);
    }

    /** Sorts into ascending order. */
    public static Execution sort(int[] keys) {
        return best().sort(keys);
    }

    /** Sorts into ascending order. */
    public static Execution sort(long[] keys) {
        return best().sort(keys);
    }

    /** Sorts into the order of {@code Arrays.sort}: -0.0 comes before 0.0, and NaN comes last. */
    public static Execution sort(float[] keys) {
        return best().sort(keys);
    }

    /** Sorts into the order of {@code Arrays.sort}: -0.0 comes before 0.0, and NaN comes last. */
    public static Execution sort(double[] keys) {
        return best().sort(keys);
    }

    /**
     * Sorts the keys as {@link #sort(int[])} does, and moves each value with its key. Equal keys keep their order.
     *
     * @throws IllegalArgumentException if the lengths differ, or both are the same array
     */
    public static Execution sort(int[] keys, int[] values) {
        return best().sort(keys, values);
    }

    /**
     * Sorts the keys as {@link #sort(long[])} does, and moves each value with its key. Equal keys keep their order.
     *
     * @throws IllegalArgumentException if the lengths differ
     */
    public static Execution sort(long[] keys, int[] values) {
        return best().sort(keys, values);
    }

    /**
     * Sorts the keys as {@link #sort(float[])} does, and moves each value with its key. Equal keys keep their order.
     *
     * @throws IllegalArgumentException if the lengths differ
     */
    public static Execution sort(float[] keys, int[] values) {
        return best().sort(keys, values);
    }

    /**
     * Sorts the keys as {@link #sort(double[])} does, and moves each value with its key. Equal keys keep their order.
     *
     * @throws IllegalArgumentException if the lengths differ
     */
    public static Execution sort(double[] keys, int[] values) {
        return best().sort(keys, values);
    }

    private static ParallelRunner best() {
        return on(Device.best());
    }

    /** The work for one index. */
    @FunctionalInterface
    public interface Body extends IntConsumer, Serializable {
    }

    /** The work for one place in a rectangle. */
    @FunctionalInterface
    public interface Body2D extends Serializable {
        /** Does the work. */
        void accept(int x, int y);
    }

    /** The work for one place in a box. */
    @FunctionalInterface
    public interface Body3D extends Serializable {
        /** Does the work. */
        void accept(int x, int y, int z);
    }

    /** The work of one item, which may use its group. */
    @FunctionalInterface
    public interface ItemBody extends Consumer<WorkItem>, Serializable {
    }

    /** A test of an index. */
    @FunctionalInterface
    public interface Condition extends IntPredicate, Serializable {
    }

    /** An {@code int} for each index. */
    @FunctionalInterface
    public interface IntTerm extends IntUnaryOperator, Serializable {
    }

    /** A {@code long} for each index. */
    @FunctionalInterface
    public interface LongTerm extends IntToLongFunction, Serializable {
    }

    /** A {@code float} for each index. */
    @FunctionalInterface
    public interface FloatTerm extends Serializable {
        /** Returns the term at that index. */
        float applyAsFloat(int index);
    }

    /** A {@code double} for each index. */
    @FunctionalInterface
    public interface DoubleTerm extends IntToDoubleFunction, Serializable {
    }

    /** An associative operator on {@code int}. */
    @FunctionalInterface
    public interface IntOperator extends IntBinaryOperator, Serializable {
    }

    /** An associative operator on {@code long}. */
    @FunctionalInterface
    public interface LongOperator extends LongBinaryOperator, Serializable {
    }

    /** An operator on {@code float} that is associative but for rounding. */
    @FunctionalInterface
    public interface FloatOperator extends Serializable {
        /** Combines a value with one from later indices. */
        float applyAsFloat(float left, float right);
    }

    /** An operator on {@code double} that is associative but for rounding. */
    @FunctionalInterface
    public interface DoubleOperator extends DoubleBinaryOperator, Serializable {
    }
}
