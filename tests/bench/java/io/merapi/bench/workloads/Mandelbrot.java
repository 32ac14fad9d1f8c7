package io.merapi.bench.workloads;

import com.aparapi.Kernel;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/** Uneven work and a large output. An odd side gives a range that no usual group divides. */
final class Mandelbrot extends Workload {
    private static final int SAMPLES = 65_536;
    /** Rounding changes the count of points near the set's edge, which are a few in a thousand. */
    private static final double CHAOTIC_SHARE = .01;

    private final Body body;

    static final class Body extends Kernel {
        final int n;
        final int[] counts;

        Body(int n) {
            this.n = n;
            counts = new int[n * n];
        }

        @Override
        public void run() {
            int i = getGlobalId();
            counts[i] = escapeTime(i);
        }

        int escapeTime(int i) {
            float cx = (i % n) * 3f / n - 2;
            float cy = (i / n) * 3f / n - 1.5f;
            float x = 0;
            float y = 0;
            int turns = 0;
            while (turns < 1000 && x * x + y * y < 4) {
                float next = x * x - y * y + cx;
                y = 2 * x * y + cy;
                x = next;
                turns++;
            }
            return turns;
        }
    }

    Mandelbrot(int n) {
        body = new Body(n);
    }

    @Override
    public Kernel kernel() {
        return body;
    }

    @Override
    public Grid grid() {
        return Grid.line(body.counts.length, body.n % 2 == 0 ? Grid.Groups.FREE : Grid.Groups.DEFAULT);
    }

    @Override
    public List<Operand> operands() {
        return List.of(Operand.out(body.counts, 1));
    }

    @Override
    public int size() {
        return body.n;
    }

    @Override
    public String openCl() {
        return """
                kernel void run(global int *counts, int n) {
                    int i = get_global_id(0), turns = 0;
                    if (i >= n * n)
                        return;
                    float cx = (i % n) * 3.f / n - 2, cy = (i / n) * 3.f / n - 1.5f, x = 0, y = 0;
                    for (; turns < 1000 && x * x + y * y < 4; turns++) {
                        float next = x * x - y * y + cx;
                        y = 2 * x * y + cy;
                        x = next;
                    }
                    counts[i] = turns;
                }""";
    }

    @Override
    public void runAsStream() {
        items(body.counts.length).forEach(i -> body.counts[i] = body.escapeTime(i));
    }

    @Override
    public void reset() {
        forAll(body.counts.length, i -> body.counts[i] = -1);
    }

    @Override
    public void check(boolean exactFloats) {
        int[] counts = body.counts;
        forAll(counts.length, i -> requireClose(i, Math.max(1, Math.min(1000, counts[i])), counts[i], 0));
        AtomicInteger leeway = new AtomicInteger(
                exactFloats ? 0 : (int) (CHAOTIC_SHARE * Math.min(SAMPLES, counts.length)));
        forSample(counts.length, SAMPLES, i -> {
            int expected = body.escapeTime(i);
            if (expected != counts[i] && leeway.decrementAndGet() < 0) {
                requireClose(i, expected, counts[i], 0);
            }
        });
    }
}
