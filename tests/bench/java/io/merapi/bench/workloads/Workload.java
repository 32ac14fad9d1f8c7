package io.merapi.bench.workloads;

import com.aparapi.Kernel;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/** One problem with its data: as a kernel for Merapi and Aparapi alike, as OpenCL C, and as a parallel stream. */
public abstract class Workload {
    /** Returns the one kernel that works on the operands. */
    public abstract Kernel kernel();

    public abstract Grid grid();

    public abstract List<Operand> operands();

    /**
     * Returns the same algorithm without checks, as a kernel {@code run} that takes the operands and the int
     * {@link #size}. {@code EXP} and {@code LOG} stand for functions in the precision of the float mode.
     */
    public abstract String openCl();

    public abstract int size();

    public abstract void runAsStream();

    /** Restores the inputs that a run changes, and fills the outputs with values that no run gives. */
    public abstract void reset();

    /** Throws IllegalStateException unless the outputs are those of one run since {@link #reset}. */
    public abstract void check(boolean exactFloats);

    /** Returns the launches of one run. By hand, the first two operands change places after each. */
    public int steps() {
        return 1;
    }

    public void beginStep(int step) {
    }

    static IntStream items(int count) {
        return IntStream.range(0, count).parallel();
    }

    /** For set-up and checks, where it keeps the code of streams free of profiles that would slow the timed one. */
    static void forAll(int count, IntConsumer body) {
        int chunks = Math.min(count, 256);
        IntStream.range(0, chunks).boxed().toList().parallelStream().forEach(chunk -> {
            int end = (int) ((chunk + 1L) * count / chunks);
            for (int i = (int) ((long) chunk * count / chunks); i < end; i++) {
                body.accept(i);
            }
        });
    }

    /** A random value that anyone can compute again, so that checks need no copy of an input. */
    static int hash(int seed, int i) {
        int h = (i + seed * 0x632BE5AB) * 0x9E3779B9;
        h = (h ^ h >>> 15) * 0x85EBCA6B;
        return (h ^ h >>> 13) * 0xC2B2AE35 >>> 8;
    }

    /** From 0 up to 1. */
    static float noise(int seed, int i) {
        return hash(seed, i) * 0x1p-24f;
    }

    static float[] randomize(float[] values, int seed) {
        forAll(values.length, i -> values[i] = noise(seed, i));
        return values;
    }

    static void spoil(float[] output) {
        forAll(output.length, i -> output[i] = Float.NaN);
    }

    static void requireClose(int index, float expected, float actual, float tolerance) {
        if (!(Math.abs(expected - actual) <= tolerance)) {
            throw new IllegalStateException("wrong result: " + actual + " for " + expected + " at element " + index);
        }
    }

    static void requireWritten(float[] output) {
        forAll(output.length, i -> {
            if (!Float.isFinite(output[i])) {
                throw new IllegalStateException("wrong result: " + output[i] + " at element " + i);
            }
        });
    }

    /** Visits the first and last index, and one at random from each of that many equal parts. */
    static void forSample(int count, int samples, IntConsumer body) {
        int stride = Math.max(1, count / samples);
        body.accept(0);
        body.accept(count - 1);
        forAll(count / stride, part -> body.accept(part * stride + hash(9, part) % stride));
    }
}
