package io.merapi.bench.workloads;

import java.util.List;

/** The data and the check of a product of square matrices. */
abstract class Product extends Workload {
    private static final int SAMPLES = 8192;

    final int n;
    final float[] a, b, c;

    Product(int n) {
        this.n = n;
        a = randomize(new float[n * n], 1);
        b = randomize(new float[n * n], 2);
        c = new float[n * n];
    }

    @Override
    public List<Operand> operands() {
        return List.of(Operand.in(a, n), Operand.in(b, 0), Operand.out(c, n));
    }

    @Override
    public int size() {
        return n;
    }

    @Override
    public void reset() {
        spoil(c);
    }

    @Override
    public void check(boolean exactFloats) {
        requireWritten(c);
        forSample(c.length, SAMPLES, i -> {
            float sum = 0;
            for (int k = 0; k < n; k++) {
                sum += noise(1, i / n * n + k) * noise(2, k * n + i % n);
            }
            requireClose(i, sum, c[i], exactFloats ? 0 : sum * 1e-5f);
        });
    }
}
