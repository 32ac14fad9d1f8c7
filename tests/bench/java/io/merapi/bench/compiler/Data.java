package io.merapi.bench.compiler;

import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/** The checking of outputs. */
final class Data {
    private Data() {
    }

    static void inParallel(int count, IntConsumer body) {
        IntStream.range(0, count).parallel().forEach(body);
    }

    /** Takes the result of Arrays.mismatch, which compares floats bit for bit. */
    static void requireSame(String who, int mismatch) {
        if (mismatch >= 0) {
            throw new IllegalStateException(who + " differs from plain Java at element " + mismatch);
        }
    }
}
