package io.merapi.bench.workloads;

import com.aparapi.Kernel;
import java.util.List;

/** A 5 x 5 filter over an image, with its edges clamped. */
final class Convolution extends Workload {
    private static final int SAMPLES = 1 << 20;

    private final Body body;

    static final class Body extends Kernel {
        final int n;
        final float[] image, weights, filtered;

        Body(int n) {
            this.n = n;
            image = new float[n * n];
            weights = new float[25];
            filtered = new float[n * n];
        }

        @Override
        public void run() {
            at(getGlobalId(0), getGlobalId(1));
        }

        void at(int x, int y) {
            filtered[y * n + x] = weightedSum(x, y);
        }

        float weightedSum(int x, int y) {
            float sum = 0;
            for (int v = 0; v < 5; v++) {
                for (int u = 0; u < 5; u++) {
                    int row = min(max(y + v - 2, 0), n - 1);
                    int column = min(max(x + u - 2, 0), n - 1);
                    sum += weights[v * 5 + u] * image[row * n + column];
                }
            }
            return sum;
        }
    }

    Convolution(int n) {
        body = new Body(n);
        randomize(body.image, 1);
        randomize(body.weights, 2);
    }

    @Override
    public Kernel kernel() {
        return body;
    }

    @Override
    public Grid grid() {
        return Grid.square(body.n);
    }

    @Override
    public List<Operand> operands() {
        return List.of(Operand.in(body.image, 0), Operand.in(body.weights, 0), Operand.out(body.filtered, body.n));
    }

    @Override
    public int size() {
        return body.n;
    }

    @Override
    public String openCl() {
        return """
                kernel void run(global const float *restrict image, global const float *restrict weights,
                                global float *restrict filtered, int n) {
                    int x = get_global_id(0), y = get_global_id(1);
                    float sum = 0;
                    for (int v = 0; v < 5; v++)
                        for (int u = 0; u < 5; u++) {
                            int row = min(max(y + v - 2, 0), n - 1), column = min(max(x + u - 2, 0), n - 1);
                            sum += weights[v * 5 + u] * image[row * n + column];
                        }
                    filtered[y * n + x] = sum;
                }""";
    }

    @Override
    public void runAsStream() {
        items(body.n).forEach(y -> {
            for (int x = 0; x < body.n; x++) {
                body.at(x, y);
            }
        });
    }

    @Override
    public void reset() {
        spoil(body.filtered);
    }

    @Override
    public void check(boolean exactFloats) {
        requireWritten(body.filtered);
        forSample(body.filtered.length, SAMPLES, i ->
                requireClose(i, body.weightedSum(i % body.n, i / body.n), body.filtered[i], exactFloats ? 0 : 2e-5f));
    }
}
