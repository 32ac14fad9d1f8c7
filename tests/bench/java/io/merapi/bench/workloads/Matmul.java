package io.merapi.bench.workloads;

import com.aparapi.Kernel;

/** The plain matrix product, whose inner loop is little but two array accesses. */
final class Matmul extends Product {
    private final Body body = new Body(n, a, b, c);

    static final class Body extends Kernel {
        final int n;
        final float[] a, b, c;

        Body(int n, float[] a, float[] b, float[] c) {
            this.n = n;
            this.a = a;
            this.b = b;
            this.c = c;
        }

        @Override
        public void run() {
            at(getGlobalId(0), getGlobalId(1));
        }

        void at(int x, int y) {
            float sum = 0;
            for (int k = 0; k < n; k++) {
                sum += a[y * n + k] * b[k * n + x];
            }
            c[y * n + x] = sum;
        }
    }

    Matmul(int n) {
        super(n);
    }

    @Override
    public Kernel kernel() {
        return body;
    }

    @Override
    public Grid grid() {
        return Grid.square(n);
    }

    @Override
    public String openCl() {
        return """
                kernel void run(global const float *restrict a, global const float *restrict b,
                                global float *restrict c, int n) {
                    int x = get_global_id(0), y = get_global_id(1);
                    float sum = 0;
                    for (int k = 0; k < n; k++)
                        sum += a[y * n + k] * b[k * n + x];
                    c[y * n + x] = sum;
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
}
