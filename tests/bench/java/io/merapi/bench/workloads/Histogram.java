package io.merapi.bench.workloads;

import com.aparapi.Kernel;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicIntegerArray;

/** Counts values into bins with atomics. */
final class Histogram extends Workload {
    private static final int BINS = 4096;

    private final Body body;

    static final class Body extends Kernel {
        final int[] values, bins;

        Body(int n) {
            values = new int[n];
            bins = new int[BINS];
        }

        @Override
        public void run() {
            atomicAdd(bins, values[getGlobalId()] & BINS - 1, 1);
        }
    }

    Histogram(int n) {
        body = new Body(n);
        forAll(n, i -> body.values[i] = hash(1, i));
    }

    @Override
    public Kernel kernel() {
        return body;
    }

    @Override
    public Grid grid() {
        return Grid.line(size());
    }

    @Override
    public List<Operand> operands() {
        return List.of(Operand.in(body.values, 1), Operand.inOut(body.bins, 0));
    }

    @Override
    public int size() {
        return body.values.length;
    }

    @Override
    public String openCl() {
        return """
                kernel void run(global const int *restrict values, global int *restrict bins, int n) {
                    atomic_add(bins + (values[get_global_id(0)] & %d), 1);
                }""".formatted(BINS - 1);
    }

    @Override
    public void runAsStream() {
        AtomicIntegerArray bins = new AtomicIntegerArray(body.bins);
        items(size()).forEach(i -> bins.getAndAdd(body.values[i] & BINS - 1, 1));
        Arrays.setAll(body.bins, bins::get);
    }

    @Override
    public void reset() {
        Arrays.fill(body.bins, 0);
    }

    @Override
    public void check(boolean exactFloats) {
        int[] expected = new int[BINS];
        for (int i = 0; i < size(); i++) {
            expected[hash(1, i) % BINS]++;
        }
        forAll(BINS, bin -> requireClose(bin, expected[bin], body.bins[bin], 0));
    }
}
