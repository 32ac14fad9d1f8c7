package io.merapi.bench.workloads;

import com.aparapi.Kernel;
import java.util.List;

/** 200 launches of a five-point stencil, back and forth between two grids that stay on the device. */
final class Jacobi extends Workload {
    private static final int STEPS = 200;
    /** The check covers two corners and the middle, in squares of this side. */
    private static final int PATCH = 64;

    private final Body body;

    static final class Body extends Kernel {
        final int n;
        final float[] even, odd;
        int parity;

        Body(int n) {
            this.n = n;
            even = new float[n * n];
            odd = new float[n * n];
        }

        @Override
        public void run() {
            at(getGlobalId(0), getGlobalId(1));
        }

        void at(int x, int y) {
            if (x > 0 && y > 0 && x < n - 1 && y < n - 1) {
                int i = y * n + x;
                if (parity == 0) {
                    odd[i] = .25f * (even[i - 1] + even[i + 1] + even[i - n] + even[i + n]);
                } else {
                    even[i] = .25f * (odd[i - 1] + odd[i + 1] + odd[i - n] + odd[i + n]);
                }
            }
        }
    }

    Jacobi(int n) {
        body = new Body(n);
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
        return List.of(Operand.inOut(body.even, 0), Operand.in(body.odd, 0));
    }

    @Override
    public int size() {
        return body.n;
    }

    @Override
    public int steps() {
        return STEPS;
    }

    @Override
    public void beginStep(int step) {
        body.parity = step % 2;
    }

    @Override
    public String openCl() {
        return """
                kernel void run(global const float *restrict from, global float *restrict to, int n) {
                    int x = get_global_id(0), y = get_global_id(1), i = y * n + x;
                    if (x > 0 && y > 0 && x < n - 1 && y < n - 1)
                        to[i] = .25f * (from[i - 1] + from[i + 1] + from[i - n] + from[i + n]);
                }""";
    }

    @Override
    public void runAsStream() {
        for (int step = 0; step < STEPS; step++) {
            beginStep(step);
            items(body.n).forEach(y -> {
                for (int x = 0; x < body.n; x++) {
                    body.at(x, y);
                }
            });
        }
    }

    @Override
    public void reset() {
        randomize(body.even, 1);
        randomize(body.odd, 1);
    }

    /** Far from the edge, so many steps leave every value near the mean, which few of the first values are. */
    @Override
    public void check(boolean exactFloats) {
        int n = body.n;
        forAll(n * n, i -> {
            if (Math.min(Math.min(i % n, n - 1 - i % n), Math.min(i / n, n - 1 - i / n)) > 32) {
                requireClose(i, .5f, body.even[i], .15f);
            }
        });
        int side = Math.min(PATCH, n);
        forAll(3, k -> checkPatch(k * (n - side) / 2, side));
    }

    /** A value depends only on those within STEPS of it. Nothing here can fuse, so it is exact in both modes. */
    private void checkPatch(int corner, int side) {
        int from = Math.max(0, corner - STEPS);
        int width = Math.min(body.n, corner + side + STEPS) - from;
        Body plain = new Body(width);
        for (int i = 0; i < width * width; i++) {
            plain.even[i] = noise(1, (from + i / width) * body.n + from + i % width);
            plain.odd[i] = plain.even[i];
        }
        for (int step = 0; step < STEPS; step++) {
            plain.parity = step % 2;
            for (int y = 0; y < width; y++) {
                for (int x = 0; x < width; x++) {
                    plain.at(x, y);
                }
            }
        }
        for (int y = corner; y < corner + side; y++) {
            for (int x = corner; x < corner + side; x++) {
                requireClose(y * body.n + x, plain.even[(y - from) * width + x - from], body.even[y * body.n + x], 0);
            }
        }
    }
}
