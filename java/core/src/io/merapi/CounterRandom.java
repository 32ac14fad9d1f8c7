package io.merapi;

import java.util.random.RandomGenerator;

/**
 * Random numbers for kernels. Each item makes its own generator, which costs nothing, and gets the same numbers on
 * every device and in plain Java.
 *
 * <pre>{@code
 * Parallel.forEach(n, i -> noise[i] = new CounterRandom(seed, i).nextFloat());
 * }</pre>
 *
 * <p>It is Philox4x32-10. The key is the seed, and the counter is a 64-bit block number followed by the stream, each
 * with its low word first. A block gives four ints. Streams do not overlap, so neighbouring numbers serve well.
 *
 * <p>The methods declared here will always give the same numbers; the inherited ones depend on the JDK. An instance is
 * not thread-safe, so items must not share one. It is not for cryptography.
 */
public final class CounterRandom implements RandomGenerator {
    private static final int ROUNDS = 10;
    private static final long MULTIPLIER_0 = 0xD2511F53L;
    private static final long MULTIPLIER_1 = 0xCD9E8D57L;
    private static final int KEY_STEP_0 = 0x9E3779B9;
    private static final int KEY_STEP_1 = 0xBB67AE85;
    private static final double LN_2 = 0.6931471805599453;
    private static final long SQRT_HALF_BITS = 0x3FE6A09E667F3BCDL;

    private final long seed;
    private final long stream;
    private long position;
    private boolean hasBlock;
    private int word0;
    private int word1;
    private int word2;
    private int word3;

    /** Starts at the beginning of a stream, which is usually the item's index. */
    public CounterRandom(long seed, long stream) {
        this(seed, stream, 0);
    }

    /** Starts as if {@link #nextInt()} had been called {@code position} times, which is taken as unsigned. */
    public CounterRandom(long seed, long stream, long position) {
        this.seed = seed;
        this.stream = stream;
        this.position = position;
    }

    /** Returns the stream's next word. */
    @Override
    public int nextInt() {
        int word = (int) position & 3;
        if (word == 0 || !hasBlock) {
            makeBlock(position >>> 2);
        }
        position++;
        return word == 0 ? word0 : word == 1 ? word1 : word == 2 ? word2 : word3;
    }

    /**
     * Returns each value from 0 up to the bound with equal chance. It takes one word, or rarely more.
     *
     * @throws IllegalArgumentException if the bound is not positive
     */
    @Override
    public int nextInt(int bound) {
        if (bound <= 0) {
            throw new IllegalArgumentException("the bound is " + bound + "; it must be positive");
        }
        while (true) {
            long scaled = Integer.toUnsignedLong(nextInt()) * bound;
            long fraction = scaled & 0xFFFFFFFFL;
            // The few fractions that would make some results likelier are drawn again.
            if (fraction >= bound || fraction >= (1L << 32) % bound) {
                return (int) (scaled >>> 32);
            }
        }
    }

    /** Returns two words, the first as the high half. */
    @Override
    public long nextLong() {
        long high = nextInt();
        return high << 32 | Integer.toUnsignedLong(nextInt());
    }

    /** Returns the top bit of a word. */
    @Override
    public boolean nextBoolean() {
        return nextInt() < 0;
    }

    /** Returns a value from 0 up to 1, made of the top 24 bits of a word. */
    @Override
    public float nextFloat() {
        return (nextInt() >>> 8) * 0x1p-24f;
    }

    /** Returns a value from 0 up to 1, made of the top 53 bits of {@link #nextLong()}. */
    @Override
    public double nextDouble() {
        return (nextLong() >>> 11) * 0x1p-53;
    }

    /** Returns a normal value of mean 0 and deviation 1, by the polar method. The number of words it takes varies. */
    @Override
    public double nextGaussian() {
        while (true) {
            double x = nextLong() * 0x1p-63;
            double y = nextLong() * 0x1p-63;
            double square = x * x + y * y;
            if (square < 1 && square > 0) {
                return x * Math.sqrt(-2 * log(square) / square);
            }
        }
    }

    /**
     * Returns {@link #nextGaussian()}, scaled and shifted.
     *
     * @throws IllegalArgumentException if the deviation is negative
     */
    @Override
    public double nextGaussian(double mean, double deviation) {
        if (deviation < 0) {
            throw new IllegalArgumentException("the deviation is " + deviation + "; it cannot be negative");
        }
        return mean + deviation * nextGaussian();
    }

    /** Returns an exponential value of mean 1. It takes two words. */
    @Override
    public double nextExponential() {
        return 0 - log(1 - nextDouble());
    }

    private void makeBlock(long block) {
        int a = (int) block;
        int b = (int) (block >>> 32);
        int c = (int) stream;
        int d = (int) (stream >>> 32);
        for (int round = 0; round < ROUNDS; round++) {
            long first = MULTIPLIER_0 * Integer.toUnsignedLong(a);
            long second = MULTIPLIER_1 * Integer.toUnsignedLong(c);
            a = (int) (second >>> 32) ^ b ^ (int) seed + round * KEY_STEP_0;
            b = (int) second;
            c = (int) (first >>> 32) ^ d ^ (int) (seed >>> 32) + round * KEY_STEP_1;
            d = (int) first;
        }
        word0 = a;
        word1 = b;
        word2 = c;
        word3 = d;
        hasBlock = true;
    }

    /** For a positive normal number. Unlike Math.log it rounds alike on all devices, being plain arithmetic. */
    private static double log(double value) {
        long bits = Double.doubleToRawLongBits(value);
        long exponent = bits - SQRT_HALF_BITS >> 52;
        double nearOne = Double.longBitsToDouble(bits - (exponent << 52));
        double ratio = (nearOne - 1) / (nearOne + 1);
        double square = ratio * ratio;
        // The series of 2 atanh(ratio).
        double tail = 1.0 / 13 + square * (1.0 / 15 + square * (1.0 / 17 + square * (1.0 / 19)));
        double middle = 1.0 / 7 + square * (1.0 / 9 + square * (1.0 / 11 + square * tail));
        return exponent * LN_2 + 2 * ratio * (1 + square * (1.0 / 3 + square * (1.0 / 5 + square * middle)));
    }
}
